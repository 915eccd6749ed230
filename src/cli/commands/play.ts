import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Command } from "commander";
import type { View } from "../../core/environment.ts";
import { InputError } from "../../core/errors.ts";
import type { AssistantMessage, Message } from "../../core/messages.ts";
import { FORMAT } from "../../core/task.ts";
import { addJudgeFlags, envFlag, rewardFlag, type ScoringFlags, scoringOptions } from "../flags.ts";
import { refuseEnvironment } from "../source.ts";
import { print, printJson, tell } from "../terminal.ts";

type Flags = ScoringFlags & { task?: string; turn?: string[]; state?: string };

/** The file holds the turns alone, and is also a line that `score` takes. */
async function readState(path: string | undefined): Promise<{ task?: string; messages: AssistantMessage[] }> {
  if (path === undefined || !existsSync(path)) return { messages: [] };
  const { z } = await import("zod");
  const { assistantSchema, parseStored } = await import("../../core/formats.ts");
  const { parseJson, readText } = await import("../../core/jsonl.ts");
  const schema = z.object({ task: z.string(), messages: z.array(assistantSchema) });
  return parseStored({ place: path, value: parseJson(path, await readText(path)) }, schema);
}

async function playTask(tasks: string, flags: Flags): Promise<void> {
  await refuseEnvironment(tasks);
  const { play } = await import("../../actions/play.ts");
  const { writeWhole } = await import("../../core/write.ts");
  const { messageText, parseTurn, readTurn, toolsText } = await import("../turns.ts");
  const { state, json, turn: given = [] } = flags;
  const { task = flags.task, messages: earlier } = await readState(state);
  if (flags.task !== undefined && flags.task !== task)
    throw new InputError(`${state} holds a play of ${task}; choose another --state`);
  const input = state === undefined && given.length === 0 ? createInterface({ input: process.stdin }) : undefined;
  const lines = input?.[Symbol.asyncIterator]();

  const turns: AssistantMessage[] = [];
  let shown = 0;
  const show = async (messages: readonly Message[], view?: View): Promise<void> => {
    const fresh = messages.slice(shown);
    const tools = shown === 0 ? view?.tools : undefined;
    if (json) return view && printJson({ done: false, messages: fresh, tools });
    for (const message of fresh) await print(messageText(message));
    if (tools?.length) await print(toolsText(tools));
    if (tools && input && process.stdin.isTTY)
      tell('Type TOOL {arguments}, or text that ends with "Answer: ..." or a line with only ".".');
  };
  const next = async (view: View): Promise<AssistantMessage | undefined> => {
    // With a new turn to take, what came before it has been shown by an earlier call.
    const isKnown =
      turns.length < earlier.length || (state !== undefined && turns.length === earlier.length && given.length > 0);
    if (!isKnown || given.length === 0) await show(view.messages, view);
    const text = given[turns.length - earlier.length];
    const turn =
      earlier[turns.length] ??
      (text === undefined ? lines && (await readTurn(lines, view, process.stdin.isTTY)) : parseTurn(text, view));
    shown = view.messages.length + Number(turns.length >= earlier.length);
    if (turn) turns.push(turn);
    return turn;
  };
  const played = await play({ ...scoringOptions(flags), tasks, task, next, mustEnd: state === undefined }).finally(() =>
    input?.close(),
  );
  if (state !== undefined)
    await writeWhole(state, [`${JSON.stringify({ format: FORMAT, task: played.task, messages: turns })}\n`]);

  const { rollout } = played;
  if (!rollout) return;
  if (turns.length < earlier.length + given.length) tell("The episode ended before the last of these turns.");
  if (rollout.status === "unscored") process.exitCode = 1;
  if (json) return printJson({ done: true, ...rollout });
  await show(rollout.messages);
  const notes = Object.values(rollout.notes).flatMap(({ cause, reason }) => reason ?? cause ?? []);
  const figures = Object.entries(rollout.trace).flatMap(([name, value]) =>
    typeof value === "number" ? `${name} ${+value.toFixed(4)}` : [],
  );
  if (figures.length > 0) await print(`Trace: ${figures.join(", ")}`);
  await print(
    rollout.status === "scored"
      ? [`Reward: ${+rollout.reward.toFixed(4)} (${rollout.ending})`, ...notes].join("\n")
      : `Unscored: ${rollout.error}`,
  );
}

export function playCommand(program: Command): void {
  const command = program
    .command("play")
    .description("play one task by hand, or step by step from a script")
    .argument("<tasks>", "a task file")
    .option("--task <id>", "default: the first")
    .option(
      "--turn <turn>",
      "text, TOOL {arguments}, or a message as JSON; may be repeated (default: standard input)",
      (turn, all: string[] = []) => [...all, turn],
    )
    .option("--state <file>", "keep the episode open in this file from one call to the next")
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--json", "a line of JSON a step, then the rollout");
  addJudgeFlags(command).action(playTask);
}
