import type { Command } from "commander";
import type { CheckServerOptions, ServerReport } from "../../actions/check-server.ts";
import { quote } from "../../core/errors.ts";
import type { ServerCheck } from "../../divergence/verdict.ts";
import { addConnectionFlags, amount, integer, jsonObject } from "../flags.ts";
import { print, printJson, progressBar, table, warn } from "../terminal.ts";

const MARKS = { passed: "ok", failed: "FAILED", undecided: "UNDECIDED", "not run": "not run" };

function rowsOf({ name, verdict, detail, difference }: ServerCheck): string[][] {
  const head = [`  ${MARKS[verdict]}`, name, detail];
  if (!difference) return [head];
  const { unit, position, after, expected, got, gap, cause } = difference;
  const place = `first differing ${unit}: no. ${position}${after ? `, after ${quote(after, 200)}` : ""}`;
  const apart = gap === null ? "" : `, ${gap.toFixed(2)} nats apart`;
  return [head, ["", "", `${place}: ${quote(got)} for ${quote(expected)}${apart} (cause: ${cause})`]];
}

function reportText({ model, seed, passed, checks }: ServerReport): string {
  const run = checks.filter(({ verdict }) => verdict !== "not run").length;
  const outcome = passed ? `passed ${run} of ${checks.length} checks` : passed === false ? "FAILED" : "no verdict";
  return `${model}: ${outcome} (seed ${seed})\n${table(checks.flatMap(rowsOf), 3)}`;
}

async function check({ json, ...flags }: CheckServerOptions & { json?: boolean }): Promise<void> {
  const { checkServer } = await import("../../actions/check-server.ts");
  const report = await checkServer({ ...flags, onWarning: warn, onProgress: progressBar("pairs") });
  await (json ? printJson(report) : print(reportText(report)));
  if (report.checks.some(({ verdict }) => verdict === "failed" || verdict === "undecided")) process.exitCode = 1;
}

export function checkServerCommand(program: Command): void {
  const command = program
    .command("check-server")
    .summary("test whether a server changes what the model says")
    .description("test whether a server's prefix cache, drafts or quantisation change what the model says")
    .requiredOption("--model <model>", "its name on an OpenAI-compatible server, with or without openai:")
    .option("--count <n>", "prompts for each check of the cache; --against takes 4 times as many (default: 8)", integer)
    .option("--words <n>", "in the longest prompt (default: 1000)", integer)
    .option("--max-tokens <n>", "for one reply (default: 48)", integer)
    .option("--tolerance <nats>", "the most that rounding may move a log-probability (default: 1)", amount)
    .option("--seed <n>", "repeats the prompts of an earlier run (default: new ones)", integer)
    .option("--extra <json>", "further fields for each request", jsonObject)
    .option("--json", "print JSON")
    .optionsGroup("Comparison:")
    .option("--against <url>", "a server to trust: it decodes plainly, or holds the original model")
    .option("--against-model <model>", "the model there (default: --model)")
    .option("--quantized", "--model is a quantised copy of that one")
    .option("--max-kl <nats>", "how far the copy may be from it, for each token (default: 0.05)", amount);
  addConnectionFlags(command).action(check);
}
