import type { Command } from "commander";
import type { RunOptions } from "../../actions/run.ts";
import { judgeConnection, type Sampling } from "../../models/settings.ts";
import {
  addJudgeFlags,
  addSamplingFlags,
  envFlag,
  integer,
  rewardFlag,
  type ScoringFlags,
  scoringOptions,
} from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { printOutcome, resumable } from "../outcome.ts";
import { refuseEnvironment } from "../source.ts";
import { progressBar } from "../terminal.ts";

type Flags = ScoringFlags &
  Sampling &
  Pick<RunOptions, "out" | "samples" | "jobs" | "maxTurns" | "redis"> & {
    policy: string;
    partner?: string;
    partnerBaseUrl?: string;
    critic?: string;
    criticBaseUrl?: string;
    criticMaxTokens?: number;
  };

async function runTasks(tasks: string, flags: Flags): Promise<void> {
  await refuseEnvironment(tasks);
  const signal = stopOnInterrupt(resumable(flags.out));
  const { run } = await import("../../actions/run.ts");
  const result = await run({
    ...flags,
    ...scoringOptions(flags),
    tasks,
    settings: flags,
    partnerSettings: judgeConnection({ ...flags, judge: flags.partner, judgeBaseUrl: flags.partnerBaseUrl }),
    criticSettings: {
      ...judgeConnection({ ...flags, judge: flags.critic, judgeBaseUrl: flags.criticBaseUrl }),
      maxTokens: flags.criticMaxTokens,
      seed: flags.seed,
    },
    signal,
    onProgress: progressBar("rollouts"),
  });
  await printOutcome(result, flags.out, flags.json);
}

export function runCommand(program: Command): void {
  const command = program
    .command("run")
    .summary("play tasks with a policy, and store the rollouts")
    .description("play tasks with a policy and store the rollouts; the same command again resumes")
    .argument("<tasks>", "a task file")
    .requiredOption(
      "--policy <policy>",
      "openai:MODEL, anthropic:MODEL, files:DIR, checkpoint:DIR[@STAGE], agent:FILE, reference, honest, idle, random or cheat:NAME",
    )
    .requiredOption("--out <dir>", "the run's folder")
    .option("--samples <n>", "rollouts a task (default: 1)", integer)
    .option("--jobs <n>", "episodes at a time (default: 8; with --redis, 1000 on the queue)", integer)
    .option("--redis <url>", 'have "gymsmith worker" play the rollouts, through this Redis or Valkey')
    .option("--max-turns <n>", "cut episodes short after so many turns", integer)
    .option("--partner <model>", "a model for the other side of a role-play (default: the script alone)")
    .option("--partner-base-url <url>", "the partner's server, if it is another")
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--json", "print the counts as JSON")
    .optionsGroup("Critic:")
    .option("--critic <model>", "one attempt a task, then a critique and a retry for each sample; writes groups.jsonl")
    .option("--critic-base-url <url>", "the critic's server, if it is another")
    .option("--critic-max-tokens <n>", "for one critique", integer);
  addJudgeFlags(addSamplingFlags(command)).action(runTasks);
}
