import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { MonitorOptions } from "../../actions/monitor.ts";
import { monitoringLine, monitoringText } from "../evolve-text.ts";
import { addJudgeFlags, envFlag, integer, type ScoringFlags, scoringOptions } from "../flags.ts";
import { print, printJson, tell, warn } from "../terminal.ts";

type Flags = ScoringFlags & Pick<MonitorOptions, "rollouts" | "jobs"> & { all?: boolean; follow?: boolean };

/** A look at a long run takes a while, and must leave the machine to the training. */
const PAUSE = { leastMs: 1000, perLook: 10 };

async function monitorRun(run: string, { json, all, follow, ...flags }: Flags): Promise<void> {
  const [{ monitor }, { FILES }] = await Promise.all([
    import("../../actions/monitor.ts"),
    import("../../rollout/stored-run.ts"),
  ]);
  const [cache, warned] = [new Map(), new Set<string>()];
  const onWarning = (warning: string): void => void (warned.size < warned.add(warning).size && warn(warning));
  const size = (): number | undefined => statSync(join(run, FILES.rollouts), { throwIfNoEntry: false })?.size;
  for (let looks = 0; looks === 0 || follow; looks++) {
    const [started, seen] = [performance.now(), follow && size()];
    const versions = await monitor({ ...scoringOptions(flags), run, cache, onWarning });
    if (versions.length === 0) tell(`${run} holds no rollout yet`);
    if (looks > 0 && !json) await print();
    for (const found of versions) {
      const isLast = found === versions.at(-1);
      const isEarlier = !isLast && versions.at(-1)?.environments.some((env) => found.environments.includes(env));
      if (json) await printJson(found);
      else await print(`${isEarlier && !all ? monitoringLine(found) : monitoringText(found)}${isLast ? "" : "\n"}`);
    }
    if (follow) await sleep(PAUSE.perLook * (performance.now() - started));
    while (follow && size() === seen) await sleep(PAUSE.leastMs);
  }
}

export function monitorCommand(program: Command): void {
  const command = program
    .command("monitor")
    .summary("show whether a run's reward still measures the work")
    .description("show whether a run's reward still measures the work, and still tells rollouts apart")
    .argument("<run>", "the run's folder, which may still be growing")
    .option("--rollouts <n>", "how many get the outside checks, for each version of the reward (default: 512)", integer)
    .option("--follow", "look again whenever the run has grown, until Ctrl-C")
    .option("--all", "show the earlier versions of the reward in full too")
    .option("--jobs <n>", "replays at a time (default: 2)", integer)
    .addOption(envFlag())
    .option("--json", "a line of JSON for each version of the reward");
  addJudgeFlags(command).action(monitorRun);
}
