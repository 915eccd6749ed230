import type { Command } from "commander";
import type { ServeOptions } from "../../serve/serve.ts";
import {
  addCorpusFlags,
  addJudgeFlags,
  amount,
  envFlag,
  integer,
  rewardFlag,
  type ScoringFlags,
  scoringOptions,
} from "../flags.ts";
import { namesTasks } from "../source.ts";
import { print, printJson, tell } from "../terminal.ts";

async function serveSource(
  source: string,
  flags: ScoringFlags & ServeOptions & { drain: number; untilEof?: boolean },
): Promise<void> {
  // Sessions outlive the young generation, so a larger heap saves little time, and V8 would take twice the memory.
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--heap-growing-percent=20");
  const { serve } = await import("../../serve/serve.ts");
  const input = (await namesTasks(source, flags)) ? { tasks: source } : { env: source };
  const server = await serve({ ...scoringOptions(flags), ...input, token: process.env.GYMSMITH_TOKEN });
  let signals = 0;
  const stop = (): void => {
    if (signals++ === 0) tell(`Stopping. Open episodes have ${flags.drain} s to end; a second signal ends them now.`);
    if (signals > 2) process.exit(1);
    void server.close(signals === 1 ? flags.drain : 0);
  };
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, stop);
  if (flags.untilEof) process.stdin.on("end", () => void server.close()).resume();
  await (flags.json ? printJson({ url: server.url }) : print(`Listening on ${server.url}`));
  await server.closed.finally(() => flags.untilEof && process.stdin.destroy());
}

export function serveCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("serve tasks to a trainer: OpenEnv on /ws, and POST /score")
    .argument("<tasks|env>", "a task file, or an environment for an endless supply")
    .option("--port <n>", "0 takes any free one", integer, 8000)
    .option("--host <address>", "any but loopback needs GYMSMITH_TOKEN (default: 127.0.0.1)")
    .option("--out <dir>", "record what is served, as a run")
    .option("--turn-rewards", "divide an episode's reward among its turns, at its end")
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--until-eof", "stop when standard input ends, as it does when the program that started this one dies")
    .option("--json", 'print {"url": ...} once it listens');
  addCorpusFlags(command.optionsGroup("An endless supply:"), "1")
    .optionsGroup("Limits:")
    .option("--max-sessions <n>", "open at a time (default: 16384)", integer)
    .option("--max-queue <n>", "responses of one environment that /score holds (default: 4096)", integer)
    .option("--max-bytes <n>", "of a request or a frame (default: 32 MiB)", integer)
    .option("--jobs <n>", "scorings at a time, for each environment (default: 32)", integer)
    .option("--threads <n>", "for generation and heavy measures; 0 for none (default: one a core)", integer)
    .option("--idle <seconds>", "of silence end a session (default: 1800)", amount)
    .option("--drain <seconds>", "for open episodes to end after SIGTERM", amount, 25);
  addJudgeFlags(command).action(serveSource);
}
