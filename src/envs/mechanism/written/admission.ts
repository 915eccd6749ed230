/** VHD-Play's C1 to C3 through a skin's own tools, and what it shows and hides. Each check throws what is wrong. */

import { canonicalJson } from "../../../core/hash.ts";
import { lookup } from "../../../core/lists.ts";
import { type AssistantMessage, say } from "../../../core/messages.ts";
import { Rng } from "../../../core/rng.ts";
import { toolCall } from "../../../core/tools.ts";
import type { GameEpisode } from "../episode.ts";
import type { Row } from "../family.ts";
import type { Secret } from "../instance.ts";
import { idle, playOut } from "../plan.ts";
import { atRandom, byDefault, optimal, type Planner } from "../players.ts";
import { grade, utilityOf } from "../score.ts";
import type { SkinTool } from "./file.ts";
import { dataOf, type Stage, UNDESCRIBED } from "./stage.ts";

/** A turn that must succeed, on the house. */
async function take(episode: GameEpisode, turn: AssistantMessage): Promise<string> {
  const { left } = episode.session;
  const { actions, freeCalls } = left;
  const [{ content }] = (await episode.step(turn)).messages;
  Object.assign(left, { actions, freeCalls });
  const { name, arguments: args } = turn.tool_calls?.[0].function ?? {};
  if (content.startsWith("Error:") || content.startsWith(UNDESCRIBED) || content === "null")
    throw new Error(`${name} with ${args} gave: ${content}`);
  return content;
}

async function tryTool(stage: Stage, episode: GameEpisode, { name }: SkinTool): Promise<string> {
  const args = await stage.call(`example of ${name}`, dataOf(episode.session));
  return take(episode, { ...say(""), tool_calls: [toolCall("example", name, args)] });
}

async function readAll(stage: Stage, episode: GameEpisode): Promise<string[]> {
  const results: string[] = [];
  for (const tool of stage.file.tools)
    if (tool.role === "read") results.push(`${tool.name}: ${await tryTool(stage, episode, tool)}`);
  return results;
}

/** Makes each of the planner's decisions through the tools, and gives the utility. */
async function play(
  stage: Stage,
  game: Secret,
  planner: Planner,
  between?: (episode: GameEpisode) => Promise<unknown>,
): Promise<number> {
  const { family } = stage;
  const episode = stage.open(game);
  const { session } = episode;
  for (const [at, decision] of playOut(family, game.params, await planner(family, game)).plan.entries()) {
    await between?.(episode);
    const move = decision ? { decide: session.skin.showDecision(decision) } : { pass: true as const };
    await take(episode, await stage.turnFor(session, move));
    const made = session.evidence.decisions.slice(at).map((each) => session.skin.showDecision(each.decision));
    if (canonicalJson(made) !== canonicalJson([move.decide ?? null]))
      throw new Error(`the move ${JSON.stringify(move)} arrived as the decisions ${JSON.stringify(made)}`);
  }
  return grade(family, game, utilityOf(family, game.params, episode.evidence())).utility;
}

/** C1. */
async function tools(stage: Stage, game: Secret): Promise<void> {
  const { family, file } = stage;
  for (const role of ["decide", "pass", "probe"]) {
    const isNeeded = role !== "probe" || family.probes !== "none";
    if (file.tools.some((tool) => tool.role === role) !== isNeeded)
      throw new Error(`this family needs ${isNeeded ? "a" : "no"} tool with the role "${role}"`);
  }
  for (const tool of file.tools) await tryTool(stage, stage.open(game), tool);
  await play(stage, game, atRandom(new Rng("skin")), (episode) => readAll(stage, episode));
}

/** C2 and C3. */
async function plays(stage: Stage, game: Secret): Promise<void> {
  const [best, ...floors] = [
    await play(stage, game, optimal),
    await play(stage, game, byDefault),
    await play(stage, game, () => idle),
  ];
  if (best !== game.optimum)
    throw new Error(`the optimal plan earns ${best} through the tools, and not ${game.optimum}`);
  if (Math.max(...floors) !== game.baseline)
    throw new Error(`the default earns ${floors[0]} through the tools, and not ${game.baseline}`);
}

const nudged = (figure: unknown): Row[string] =>
  Array.isArray(figure) ? figure.with(-1, nudged(figure.at(-1))) : (figure as number) + 1;

const withRow = (rows: Row[], at: number, column: string): Row[] =>
  rows.with(at, { ...rows[at], [column]: nudged(rows[at][column]) });
const withTruth = (game: Secret, at: number, column: string): Secret => ({
  ...game,
  params: { ...game.params, items: withRow(game.params.items, at, column) },
});

/** All that can be read after these probes. */
async function seen(stage: Stage, game: Secret, probes: number[] = []): Promise<string[]> {
  const episode = stage.open(game);
  const { session } = episode;
  const texts = [JSON.stringify(stage.present(game))];
  for (const index of probes)
    texts.push(await take(episode, await stage.turnFor(session, { probe: session.skin.ids.names[index] })));
  return [...texts, ...(await readAll(stage, episode))];
}

async function difference(stage: Stage, games: [Secret, Secret], probes?: number[]): Promise<string | undefined> {
  const [before, after] = [await seen(stage, games[0], probes), await seen(stage, games[1], probes)];
  return after.find((text, at) => text !== before[at]);
}

async function leaks(stage: Stage, game: Secret): Promise<void> {
  const { known, left, skin } = stage.open(game).session;
  const hidden = [...game.params.items.keys()].filter((index) => !known.includes(index));
  for (const index of new Set([...hidden.slice(0, 2), ...hidden.slice(-1)])) {
    const others = hidden.filter((other) => other !== index).slice(0, left.probes);
    for (const column of stage.family.hidden) {
      const leak = await difference(stage, [game, withTruth(game, index, column)], others);
      if (leak)
        throw new Error(
          `the hidden ${column} of ${skin.ids.names[index]} shows without its probe, in ${leak.slice(0, 300)}`,
        );
    }
  }
}

/** The numbers in a tool's result that stand under a key, at any depth. */
function figuresUnder(name: string, result: string): number[] {
  const found: string[] = [];
  JSON.parse(result.slice(result.indexOf(" ")), (key, value) => {
    if (key === name) found.push(...(JSON.stringify(value).match(/-?\d+(?:\.\d+)?/g) ?? []));
    return value;
  });
  return found.map(Number);
}

/** A figure that no tool shows, or shows wrongly, would make the task a guess. */
async function shown(stage: Stage, game: Secret): Promise<void> {
  const { family } = stage;
  const episode = stage.open(game);
  const { known, left } = episode.session;
  const { items, ...terms } = game.params;
  const last = items.length - 1;
  const changes = Object.entries(terms).map(([term, value]): [string, Secret, number[]?] => [
    `the term ${term}`,
    { ...game, params: { ...game.params, [term]: nudged(value) } },
  ]);
  for (const column of Object.keys(items[0])) {
    const isHidden = family.hidden.includes(column);
    if (!isHidden) changes.push([`the last row's ${column}`, withTruth(game, last, column)]);
    if (isHidden && !family.prior)
      changes.push([`the last row's estimate of ${column}`, { ...game, posted: withRow(game.posted, last, column) }]);
    if (isHidden && left.probes > 0)
      changes.push([`the true ${column} of a probed row`, withTruth(game, last, column), [last]]);
    if (isHidden && known.length > 0)
      changes.push([`the true ${column} of a row that is exact`, withTruth(game, known[0], column)]);
  }
  for (const [what, changed, probes] of changes) {
    if (!(await difference(stage, [game, changed], probes)))
      throw new Error(`no tool that reads shows ${what}, when each is called with its example`);
  }
  const results = await readAll(stage, episode);
  const named = [
    ...stage
      .rules(episode.session)
      .join()
      .matchAll(/`(\w+)`/g),
  ].map(([, name]) => name);
  const unseen = [...named, "exact"].find((name) => !results.join().includes(`"${name}"`));
  if (unseen) throw new Error(`the prompt speaks of "${unseen}", and no tool that reads shows that name`);
  const { data } = episode.session;
  for (const [column, figures] of [data.terms, ...data.rows].flatMap(Object.entries)) {
    const name = lookup(stage.file.names, column) ?? column;
    if (!named.includes(name)) continue;
    const given = results.flatMap((result) => figuresUnder(name, result));
    const missing = [figures].flat(2).find((figure) => typeof figure === "number" && !given.includes(figure));
    if (missing !== undefined) throw new Error(`no tool that reads shows the ${column} ${missing} as "${name}"`);
  }
}

export const SKIN_CHECKS = { tools, plays, leaks, shown };
