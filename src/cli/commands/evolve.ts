import { type Command, Option } from "commander";
import type { EvolveOptions } from "../../actions/evolve.ts";
import type { RewardVersion } from "../../actions/reward-history.ts";
import type { Sampling } from "../../models/settings.ts";
import { evolutionText } from "../evolve-text.ts";
import { addJudgeFlags, envFlag, integer, jsonObject, type ScoringFlags, scoringOptions } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { print, printJson } from "../terminal.ts";

type Flags = ScoringFlags &
  Sampling &
  Omit<EvolveOptions, "run" | "designer"> & { designer?: string; versions?: boolean; rollback?: number };

function versionText({ number, version, file, isStanding, record }: RewardVersion): string {
  const made = record?.candidates.find(({ outcome }) => outcome === "accepted");
  const head = `${isStanding ? "*" : " "} ${number}  ${version}  ${file}`;
  return [made ? `${head}  round ${record?.round}: ${made.reason}` : head, ...(made?.diff ?? [])].join("\n      ");
}

async function evolveRun(run: string, flags: Flags): Promise<void> {
  const { json, only, rollback, designer } = flags;
  const { evolve, rewardVersions, rollBack } = await import("../../actions/evolve.ts");
  if (flags.versions || rollback !== undefined) {
    const versions = await (rollback === undefined
      ? rewardVersions({ run, only })
      : rollBack({ run, only, to: rollback }));
    for (const version of versions) await (json ? printJson(version) : print(versionText(version)));
    return;
  }
  const signal = stopOnInterrupt("interrupted. What was measured is kept; the same command goes on from there.");
  // The seed is the round's, and some providers refuse one.
  const designerSettings = { ...flags, seed: undefined };
  let gap = "";
  for await (const found of evolve({
    ...flags,
    ...scoringOptions({ ...flags, policy: designer }),
    run,
    designerSettings,
    signal,
  })) {
    await (json ? printJson(found) : print(`${gap}${evolutionText(found)}`));
    gap = "\n";
    const isOpen = found.outcome === "unchanged" && found.complaints.length > 0;
    if (found.outcome === "failed" || isOpen) process.exitCode = 1;
  }
}

const names = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(",")];

export function evolveCommand(program: Command): void {
  const command = program
    .command("evolve")
    .summary("find what is wrong with a run's reward, and repair it")
    .description("find what is wrong with a run's reward, and repair it under four guards")
    .argument("<run>", "the run's folder, where the versions are kept too")
    .option("--reward <file>", "the graph to start from (default: the version that stands, or the run's)")
    .option("--only <env>", "one of the run's environments")
    .option("--rollouts <n>", "how many of the latest are replayed (default: 256)", integer)
    .option("--tasks <n>", "tasks for the probes, and as many others for the anchors (default: 6)", integer)
    .option("--hold-out <measures>", "measures that the designer neither sees nor pays for", names)
    .option("--trust <measures>", "library measures whose findings count as proof", names)
    .option("--seed <n>", "chooses the tasks of the probes and the anchors (default: 0)", integer)
    .option("--jobs <n>", "replays at a time (default: 2)", integer)
    .addOption(envFlag())
    .option("--json", "a line of JSON for each environment's round, or for each version")
    .optionsGroup("Versions:")
    .option("--versions", "list them, and change nothing")
    .addOption(new Option("--rollback <n>", "make version n stand again").argParser(integer).conflicts("versions"))
    .optionsGroup("Anchors:")
    .option("--anchors <file>", 'responses labelled "good" or "bad" (default: the reference, and cheats)')
    .option("--anchor-tasks <file>", "their tasks, where the run lacks them")
    .option("--cases <file>", "finds of the exploit search, as further bad anchors")
    .optionsGroup("Designer:")
    .option("--designer <model>", "openai:MODEL, anthropic:MODEL or files:DIR (default: a search, with no model)")
    .option("--max-tokens <n>", "for one reply", integer)
    .addOption(new Option("--tools <form>", '"text" is for servers that drop tools').choices(["native", "text"]))
    .option("--extra <json>", "further fields for its requests", jsonObject);
  addJudgeFlags(command).action(evolveRun);
}
