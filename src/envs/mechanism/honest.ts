/** The player that knows the family's rules, and nothing of a task but its prompt and what the tools return. */

import { findJson } from "../../core/answer.ts";
import type { Policy, View } from "../../core/environment.ts";
import { bestBy, range } from "../../core/lists.ts";
import { type AssistantMessage, say, type ToolCall } from "../../core/messages.ts";
import { toolCall } from "../../core/tools.ts";
import { probeCap } from "./budget.ts";
import { DOMAINS } from "./domains.ts";
import type { Family, Params, Row } from "./family.ts";
import { type Game, withTools } from "./instance.ts";
import { interpreted } from "./interpreter.ts";
import { others, rounded } from "./numbers.ts";
import { playOut, solve } from "./plan.ts";
import { callFor, writtenAnswer } from "./players.ts";
import { present } from "./prompt.ts";
import { type Skin, skinOf, toolNames, wordsOf } from "./skin.ts";

type ShownRow = Row & { id: string; exact?: boolean };
interface Result {
  state?: object;
  seen?: ShownRow;
}

/** Yields the player's turns, and is given what it sees next. */
type Script<Returns = void> = AsyncGenerator<AssistantMessage, Returns, View>;

const figuresOf = ({ id: _id, exact: _exact, ...row }: ShownRow): Row => row;

async function* ask<Results extends unknown[]>(thought: string, calls: ToolCall[]): Script<Results> {
  const { messages } = yield { ...say(thought), tool_calls: calls };
  return messages.slice(-calls.length).map(({ content }) => JSON.parse(content)) as Results;
}

function learn(params: Params, { ids }: Skin, { seen }: Result): Params {
  return seen ? { ...params, items: params.items.with(ids.names.indexOf(seen.id), figuresOf(seen)) } : params;
}

async function* readTables(family: Family, domain: string): Script<Params> {
  const tools = toolNames(family, wordsOf(family, domain));
  const calls = [tools.terms, tools.list, tools.figures].map((name, index) => toolCall(`read_${index + 1}`, name));
  const [{ terms }, rows, figures] = yield* ask<[{ terms: object }, ShownRow[], ShownRow[]]>(
    "I will read the tables first.",
    calls,
  );
  return { ...terms, items: rows.map((row, index) => figuresOf({ ...row, ...figures[index] })) };
}

async function* probe(family: Family, skin: Skin, posted: Params): Script<Params> {
  const { tools, words, ids } = skin;
  const count = posted.items.length;
  const probed: number[] = [];
  let params = posted;
  while (probed.length < probeCap(family, count)) {
    const stakes = family.stakes?.(params);
    const batch = stakes ? [bestBy(others(count, probed), (index) => stakes[index])] : range(count);
    const thought = stakes
      ? `I cannot ${words.probe} them all. Of those left, most depends on ${ids.names[batch[0]]}.`
      : `The posted figures are only estimates, and I have the actions to ${words.probe} every ${words.item}.`;
    const calls = batch.map((index) => toolCall(`probe_${index + 1}`, tools.probe, { id: ids.names[index] }));
    for (const result of yield* ask<Result[]>(thought, calls)) params = learn(params, skin, result);
    probed.push(...batch);
  }
  return params;
}

async function nextMove(family: Family, { words }: Skin, params: Params, state: object) {
  const { best, value } = await solve(family, params);
  const worth = `${rounded(value(state), 2)} ${words.money}`;
  return { decision: best(state), thought: `On the figures I have, the best plan from here is worth ${worth}.` };
}

async function* play(family: Family, view: View): Script {
  const prompt = view.messages.find(({ role }) => role === "user")?.content ?? "";
  const domain = Object.keys(DOMAINS).find((name) => prompt.includes(DOMAINS[name].setting));
  if (!domain) throw new Error("the honest player does not know the domain of this prompt");
  const data = findJson(prompt, (found) => "rows" in Object(found)) as { terms: object; rows: ShownRow[] } | undefined;
  let params = data ? { ...data.terms, items: data.rows.map(figuresOf) } : yield* readTables(family, domain);
  params = family.schema.parse(params);
  const skin = skinOf(family, domain, params.items.length);
  const { money } = skin.words;

  if (!view.tools.some((tool) => tool.function.name === skin.tools.decide)) {
    const { plan, utility } = playOut(family, params, (await solve(family, params)).best);
    yield writtenAnswer(
      plan.map(skin.showDecision),
      `The best plan gives a result of ${rounded(utility, 2)} ${money}.\n\n`,
    );
    return;
  }
  let state = family.start(params);
  if (!data) params = yield* probe(family, skin, params);
  for (let count = 1; ; count++) {
    const { decision, thought } =
      (!data && family.online?.(params, state)) || (await nextMove(family, skin, params, state));
    const [result] = yield* ask<[Result]>(thought, [callFor(skin, skin.showDecision(decision), `call_${count}`)]);
    state = skin.readState(result.state);
    params = learn(params, skin, result);
  }
}

/** `game` serves only to relay the moves of a terse episode. The player never sees it. */
export function honest(family: Family, game?: Game): Policy {
  let script: Script | undefined;
  const player: Policy = async (view) => {
    script ??= play(family, view);
    return (await script.next(view)).value ?? say("");
  };
  if (!game?.style) return player;
  const { prompt, tools } = present(family, withTools(game));
  return interpreted(family, game, player, { messages: prompt, tools });
}
