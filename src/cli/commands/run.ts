import { type Command, Option } from "commander";
import type { RunOptions } from "../../actions/run.ts";
import { judgeConnection, type Sampling } from "../../models/settings.ts";
import {
  addJudgeFlags,
  amount,
  envFlag,
  integer,
  jsonObject,
  rewardFlag,
  type ScoringFlags,
  scoringOptions,
} from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { printOutcome, resumable } from "../outcome.ts";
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
    .description("play tasks with a policy and store the rollouts; the same command again resumes")
    .argument("<tasks>", "a task file")
    .requiredOption(
      "--policy <policy>",
      "openai:MODEL, anthropic:MODEL, files:DIR, checkpoint:DIR[@STAGE], reference, honest, idle, random or cheat:NAME",
    )
    .requiredOption("--out <dir>", "the run's folder")
    .option("--samples <k>", "rollouts a task (default: 1)", integer)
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
    .option("--critic-max-tokens <n>", "for one critique", integer)
    .optionsGroup("Sampling:")
    .option("--temperature <t>", "default: the server's", amount)
    .option("--top-p <p>", "default: the server's", amount)
    .option("--max-tokens <n>", "for one reply", integer)
    .option("--seed <n>", "each request gets a seed that is hashed from this one", integer)
    .addOption(
      new Option("--tools <form>", '"text" is for servers that drop tools (default: native)').choices([
        "native",
        "text",
      ]),
    )
    .option("--extra <json>", "further fields for each request", jsonObject);
  addJudgeFlags(command).action(runTasks);
}
