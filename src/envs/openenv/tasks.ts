import { isMainThread } from "node:worker_threads";
import type { Draw, TaskContent } from "../../core/environment.ts";
import { RejectedDraw } from "../../core/errors.ts";
import type { Tool } from "../../core/messages.ts";
import { type Rules, rulesOf, type Secret } from "./rules.ts";
import type { Game, Server } from "./server.ts";
import { Refusal } from "./session.ts";
import { actionTool, listedTools, messagesSchema, observationText, openingOf } from "./view.ts";

/** Each split has so many seeds of its own. Both fit the 32 signed bits that some simulators take. */
export const SEEDS = 2 ** 30;

/** Undefined for a server with a plain action. Its schema may not say, but this session is only for looking. */
async function mcpTools(game: Game, action: Record<string, unknown>): Promise<Tool[] | undefined> {
  const required = Array.isArray(action.required) ? action.required : [];
  if (!required.every((field) => field === "type" || field === "tool_name")) return undefined;
  try {
    return listedTools(await game.step('{"type":"list_tools"}'));
  } catch (error) {
    if (error instanceof Refusal && !required.includes("tool_name")) return undefined;
    throw error;
  }
}

const SEEDS_COMPARED = 8;
const compared = new WeakSet<Server>();

/** Most servers ignore the seed, and would fill a file with copies of one task. */
async function warnIfAlike(server: Server, rules: Rules): Promise<void> {
  if (!isMainThread || compared.has(server)) return;
  compared.add(server);
  const openings = new Set<string>();
  for (let seed = 1; seed <= SEEDS_COMPARED; seed++)
    if (openings.add(await server.opening(rules, seed)).size > 1) return;
  process.emitWarning(
    `${SEEDS_COMPARED} seeds begin alike on ${server.url}. Unless it hides what a seed changes, every task is the ` +
      "same one, in both splits. Some servers heed the seed only with further arguments: --set reset=JSON.",
  );
}

/** A task is a seed, with what the server shows for it. */
export async function makeTask(server: Server, { rng, split, options }: Draw): Promise<TaskContent<Secret>> {
  const rules = rulesOf(options);
  const seed = rng.int(0, SEEDS - 1) + (split === "eval" ? SEEDS : 0);
  const { summary, action } = await server.describe();
  await warnIfAlike(server, rules);
  const game = await server.begin(rules, seed);
  try {
    if (game.first.done) throw new RejectedDraw("the episode is over as soon as it is reset");
    const secret = { seed, opening: openingOf(game.first, rules), rules };
    const instructions = options.instructions === undefined ? [] : [`${options.instructions}`];
    const given = messagesSchema.safeParse(game.first.observation).data;
    if (given && ["message", "finish"].every((type) => JSON.stringify(action).includes(`"const":"${type}"`))) {
      const prompt = [...instructions.map((content) => ({ role: "system" as const, content })), ...given.messages];
      return { prompt, tools: given.tools, secret: { form: "messages", ...secret } };
    }
    const listed = await mcpTools(game, action);
    const manner =
      `The next message is the first observation. Each tool call is one step, and you have at most ${rules.steps}. ` +
      "Only tool calls reach the environment, and a reply without one gives up the rest of the episode.";
    return {
      prompt: [
        { role: "system", content: [summary, ...instructions, manner].join("\n\n") },
        { role: "user", content: observationText(game.first.observation, rules) },
      ],
      tools: listed ?? [actionTool(action)],
      secret: { form: listed ? "tools" : "action", ...secret },
    };
  } finally {
    await game.close();
  }
}
