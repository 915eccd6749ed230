import type { TaskContent } from "../../core/environment.ts";
import { describeTools } from "../../core/tools.ts";
import type { Family } from "./family.ts";
import type { Game } from "./instance.ts";
import { Session } from "./session.ts";
import { pairs, rowLine, statusLine, usageOf } from "./terse.ts";
import { toolboxOf } from "./toolbox.ts";

export const bullets = (lines: (string | false)[]): string =>
  lines.flatMap((line) => (line ? [`- ${line}`] : [])).join("\n");

export const GOAL =
  "Make the result as high as you can: it is what the rules say you earn, less what they say you pay.";

export const SCORING =
  "Your score runs from 0, for the result of a simple rule of thumb or a worse one, to 1, for the best result that is possible with every true figure known. Names in backticks are columns of the rows, or terms that hold for all.";

const asClause = (sentence: string): string => sentence[0].toLowerCase() + sentence.slice(1);

function dataSection({ data }: Session): string {
  const rows = data.rows.map((row) => `  ${JSON.stringify(row)}`).join(",\n");
  const json = `{"terms": ${JSON.stringify(data.terms)},\n"rows": [\n${rows}\n]}`;
  return `## Data\nEvery figure here is exact.\n\`\`\`json\n${json}\n\`\`\``;
}

export function estimateError({ family, game }: Session): string {
  if (family.prior) return "only the middle of the range";
  if (game.ownPosted) return "only a posted estimate, and may be far off";
  return "only a posted estimate: each figure is the true one times a random factor from 0.5 to 1.5, rounded";
}

function hiddenSection(session: Session): string {
  const { family, skin, left } = session;
  const { tools, words, ids } = skin;
  const figures = family.hidden.map((column) => `\`${column}\``).join(" and ");
  const cap = left.probes < ids.names.length ? `at most ${left.probes} of them` : "each of them once";
  return `## Data\n${bullets([
    `${tools.terms} gives the terms and ${tools.list} the ${words.items}. Those figures are exact.`,
    `${tools.figures} gives the ${figures} of the ${words.items}, but a row that is not marked exact is ${estimateError(session)}. The result is worked out on the true figures.`,
    left.probes > 0 && `${tools.probe} finds the true figures of one ${words.item}. You can use it on ${cap}.`,
  ])}`;
}

function playSection({ skin: { tools }, text, left, game }: Session): string {
  const paid = [...(left.probes > 0 ? [tools.probe] : []), tools.decide].join(", ");
  return `## How to act\n${bullets([
    `Decide with ${tools.decide}, or pass with ${tools.pass}, which ${asClause(text.pass)} Decisions are final.`,
    `You have ${left.actions} actions. Each call of ${paid} or ${tools.pass} costs one. So does any call that ends in an error, which changes nothing else.`,
    `Tools that only read or preview${game.code ? ", and run_code," : ""} are free for the first ${left.freeCalls} calls in all, and then cost an action each. Unused actions are worth nothing.`,
    "You may make several calls in one reply. They run in order.",
    `The work ends after the last decision, when your actions run out, when you call ${tools.finish}, or when you reply without calling a tool. Every decision that is left is then a pass.`,
  ])}`;
}

function answerSection({ skin: { decision }, text, left, game }: Session): string {
  const [{ function: step }] = describeTools({ step: { description: "", parameters: decision } });
  return `## How to answer\n${bullets([
    'End your reply with a fenced JSON block, {"plan": [STEP, STEP, ...]}, that lists your decisions in order.',
    `A step is an object that ${asClause(text.decide)} Its JSON Schema: ${JSON.stringify(step.parameters)}`,
    `A step can also be null: a pass, which ${asClause(text.pass)}`,
    "The plan is carried out up to the first step that is malformed or breaks a rule. From there on, or from where the plan stops, every decision is a pass.",
    game.code &&
      `Before you answer, you may call run_code up to ${left.freeCalls} times; ${left.actions} malformed calls end the work with no plan. Your first reply without a call is your answer.`,
  ])}`;
}

function terseSections(session: Session): string[] {
  const { family, game, skin, text, left, data } = session;
  const figures = family.hidden.map((column) => `\`${column}\``).join(" and ");
  const moves = bullets([
    `${usageOf(session)} ${asClause(text.decide)}`,
    `\`pass\` ${asClause(text.pass)}`,
    left.probes > 0 && `\`probe N\` finds the true figures of one ${skin.words.item}, at most ${left.probes} times.`,
    `End each reply with one move, on a line of its own. You have ${left.actions} moves, and a refused one counts. A reply with no move ends the work, and every decision that is left is then a pass.`,
  ]);
  const isPosted = game.form === "agentic" && !family.prior;
  const isOneByOne = game.form === "agentic" && !isPosted;
  const seen = isOneByOne ? session.known.at(-1) : undefined;
  const lines = [
    isPosted && `Until it is shown anew, a row's ${figures} is ${estimateError(session)}.`,
    pairs(data.terms),
    ...data.rows.map((_, index) => index !== seen && rowLine(session, index)),
    statusLine(session, seen),
  ];
  return [`## Moves\n${moves}`, `## Data\n${lines.filter(Boolean).join("\n")}`];
}

/** All that the player is given at the start. */
export function present(family: Family, game: Game): Pick<Required<TaskContent>, "prompt" | "tools"> {
  const session = new Session(family, game);
  const { words, ids } = session.skin;
  const opening = [
    `You run ${words.setting}, and have to decide about ${ids.names.length} ${words.items}. ${GOAL} Money is in ${words.money}.`,
    SCORING,
    `## Rules\n${bullets(session.text.rules)}`,
  ];
  if (game.style)
    return { prompt: [{ role: "user", content: [...opening, ...terseSections(session)].join("\n\n") }], tools: [] };
  const { free, paid } = toolboxOf(session);
  const content = [
    ...opening,
    game.form === "agentic" ? hiddenSection(session) : dataSection(session),
    game.form === "written" ? answerSection(session) : playSection(session),
  ].join("\n\n");
  return { prompt: [{ role: "user", content }], tools: describeTools({ ...free, ...paid }) };
}
