import type { RunResult } from "../actions/run.ts";
import { counted, print, printJson, tell } from "./terminal.ts";

export const resumable = (out: string): string =>
  `interrupted. ${out} holds every rollout that had ended; the same command resumes.`;

/** Says how far a run's folder has come, and sets the exit status. */
export async function printOutcome(result: RunResult, out: string, isJson = false): Promise<void> {
  const { total, scored, unscored, waiting, error, next } = result;
  if (isJson) await printJson({ run: out, ...result });
  else
    await print(
      `${scored} of ${counted(total, "rollout")} scored in ${out}.${scored > 0 ? ` Next: gymsmith report ${out}` : ""}`,
    );
  if (result.groups && !isJson) await print(`The policy's groups and the critic's are in ${result.groups}.`);
  if (unscored > 0) tell(`${unscored} unscored; the same command tries them again. The last cause: ${error}`);
  if (waiting > 0 && next) tell(next);
  if (scored < total) process.exitCode = 1;
}
