import type { Command } from "commander";
import { InputError } from "../../core/errors.ts";
import type { Rollout } from "../../core/rollout.ts";
import { addJudgeFlags, envFlag, integer, rewardFlag, type ScoringFlags, scoringOptions } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { printOutcome, resumable } from "../outcome.ts";
import { refuseEnvironment } from "../source.ts";
import { print, printJson, progressBar, tell } from "../terminal.ts";

function describe(rollout: Rollout): string {
  const causes = Object.values(rollout.notes).flatMap(({ cause }) => cause ?? []);
  const outcome = rollout.status === "scored" ? [rollout.reward.toFixed(3), ...causes] : ["unscored", rollout.error];
  return [rollout.task, rollout.sample, ...outcome].join("  ");
}

async function scoreResponses(
  source: string,
  responses: string | undefined,
  flags: ScoringFlags & { out?: string; jobs?: number },
): Promise<void> {
  await refuseEnvironment(source);
  const { out, jobs, json } = flags;
  const signal = stopOnInterrupt(out && resumable(out));
  const { score, scoreToRun } = await import("../../actions/score.ts");
  const { isRun } = await import("../../rollout/stored-run.ts");
  if (responses === undefined && !isRun(source))
    throw new InputError(`${source} is no run's folder; give a run, or a task file and then a file of responses`);
  const input = responses === undefined ? { run: source } : { tasks: source, responses };
  const options = { ...scoringOptions(flags), ...input, jobs, signal, onProgress: progressBar("responses") };
  if (out !== undefined) {
    const result = await scoreToRun({ ...options, out });
    return printOutcome(result, out, json);
  }
  let scored = 0;
  let unscored = 0;
  let paid = 0;
  for await (const rollout of score(options)) {
    await (json ? printJson(rollout) : print(describe(rollout)));
    if (rollout.reward === null) unscored++;
    else [scored, paid] = [scored + 1, paid + rollout.reward];
  }
  const summary = `${scored} scored${scored > 0 ? `, with a mean of ${(paid / scored).toFixed(3)}` : ""}; ${unscored} unscored.`;
  if (!json) await print(summary);
  else if (unscored > 0) tell(summary);
  if (unscored > 0) process.exitCode = 1;
}

export function scoreCommand(program: Command): void {
  const command = program
    .command("score")
    .summary("score responses from elsewhere, or a stored run again")
    .description("score responses from elsewhere, or a stored run again, without calling its model")
    .argument("<tasks|run>", "a task file, or a run's folder")
    .argument("[responses]", '{"task", "response"} or {"task", "messages"} a line; "-" is standard input')
    .option("--out <dir>", "store the rollouts as a run, for report, and print only the counts")
    .option("--jobs <n>", "responses at a time (default: 8)", integer)
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--json", "a rollout a line, in order");
  addJudgeFlags(command).action(scoreResponses);
}
