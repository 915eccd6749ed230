import type { Command } from "commander";
import { InputError } from "../../core/errors.ts";
import { addJudgeFlags, envFlag, integer, rewardFlag, type ScoringFlags, scoringOptions } from "../flags.ts";
import { refuseEnvironment } from "../source.ts";
import { print, printJson, tell } from "../terminal.ts";

type Flags = ScoringFlags & { task?: string; out?: string; port?: number; host?: string };

async function serveTask(tasks: string, flags: Flags): Promise<void> {
  await refuseEnvironment(tasks);
  const { task, port, host, json } = flags;
  if (port === undefined && host !== undefined) throw new InputError("--host needs --port");
  if (port === undefined && tasks === "-") throw new InputError("standard input is the agent's; give a task file");
  const { serveMcp } = await import("../../serve/mcp.ts");
  const out = flags.out ?? `runs/mcp${task === undefined ? "" : `-${task.replace(/[^\w.-]+/g, "-")}`}`;
  const server = await serveMcp({ ...scoringOptions(flags), tasks, out, token: process.env.GYMSMITH_TOKEN });
  let signals = 0;
  const stop = (): void => void (signals++ < 2 ? server.close() : process.exit(1));
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, stop);
  if (server.url) await (json ? printJson({ url: server.url }) : print(`Listening on ${server.url}`));
  else {
    // The agent's host may die at any time, and the episode must still be scored and recorded.
    process.on("SIGHUP", () => void server.close());
    process.stdout.removeAllListeners("error").on("error", () => void server.close());
    process.stderr.on("error", () => {});
  }

  const rollout = await server.ended;
  if (!rollout) return;
  if (rollout.status === "unscored") process.exitCode = 1;
  // Over stdio, the agent's host has both of our outputs.
  if (!server.url) return tell(`The episode is recorded in ${out}.`);
  if (json) return printJson(rollout);
  const outcome = rollout.status === "scored" ? `Reward: ${+rollout.reward.toFixed(4)}` : `Unscored: ${rollout.error}`;
  await print(`${outcome} (${rollout.ending}). It is recorded in ${out}.`);
}

export function mcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("let an MCP agent play one task, and record the episode")
    .argument("<tasks>", "a task file")
    .option("--task <id>", "default: the first")
    .option("--out <dir>", "the run that takes the episode (default: runs/mcp-ID)")
    .option("--port <n>", "serve streamable HTTP on /mcp, in place of stdio; 0 takes any free one", integer)
    .option("--host <address>", "any but loopback needs GYMSMITH_TOKEN (default: 127.0.0.1)")
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--json", 'with --port: print {"url": ...} once it listens, and the rollout at the end');
  addJudgeFlags(command).action(serveTask);
}
