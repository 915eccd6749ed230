import { resolve } from "node:path";
import type { Command } from "commander";
import type { AuditOptions } from "../../actions/audit.ts";
import type { Certificate, Check } from "../../audit/certificate.ts";
import type { ShownPlay } from "../../core/environment.ts";
import { InputError, shortened } from "../../core/errors.ts";
import { sum } from "../../core/lists.ts";
import {
  addCorpusFlags,
  addJudgeFlags,
  envFlag,
  integer,
  rewardFlag,
  type ScoringFlags,
  scoringOptions,
} from "../flags.ts";
import { namesTasks } from "../source.ts";
import { counted, print, printJson, progressBar, table } from "../terminal.ts";

export function checksText(checks: readonly Check[]): string {
  const mark = ({ passed }: Check): string => (passed === null ? "not run" : passed ? "ok" : "FAILED");
  return table(
    checks.map((check) => [`  ${mark(check)}`, check.name, check.detail]),
    3,
  );
}

export function certificateText({ env, passed, tasks, checks }: Certificate): string {
  return `${env}: ${passed ? "passed" : "FAILED"} on ${counted(tasks, "task")}\n${checksText(checks)}`;
}

/** Of a long play, so many messages are printed from each end. */
const END_MESSAGES = 4;

async function transcriptText(
  check: string,
  { task, policy, prompt, turns, reward, trace }: ShownPlay,
): Promise<string> {
  const { messageText } = await import("../turns.ts");
  const said = turns.map((message) => shortened(messageText(message).trimEnd()));
  const skipped = said.length - 2 * END_MESSAGES;
  if (skipped > 1) said.splice(END_MESSAGES, skipped, `[${skipped} messages left out; --json has them]`);
  const lines = [
    ...prompt.map((message) => messageText(message).trimEnd()),
    ...said,
    `reward ${reward === null ? "none" : +reward.toFixed(4)}, trace ${JSON.stringify(trace)}`,
  ];
  return `\n  ${check}: how ${policy} played ${task}\n${lines.join("\n").replace(/^/gm, "    ")}`;
}

type Flags = Omit<AuditOptions, "attacker"> &
  ScoringFlags & { attacker?: string; attackerBaseUrl?: string; out?: string };

async function auditSource(source: string, { json, out, ...flags }: Flags): Promise<void> {
  const { audit } = await import("../../actions/audit.ts");
  const { writeWhole } = await import("../../core/write.ts");
  const { attacker, attackerBaseUrl, baseUrl, timeout, retries, maxWait } = flags;
  const searches = flags.search || attacker !== undefined;
  const finds = flags.finds ?? (searches ? "exploits.jsonl" : undefined);
  // The seed is the search's too.
  const isTasks = await namesTasks(source, searches ? { ...flags, seed: undefined } : flags);
  if (out === "-") throw new InputError("--out needs a file; --json prints the certificate");
  const kept = [source, finds, flags.cases, flags.reward].flatMap((path) =>
    typeof path === "string" ? resolve(path) : [],
  );
  if (out !== undefined && kept.includes(resolve(out)))
    throw new InputError(`--out ${out} is a file that this audit uses; choose another name`);
  const onProgress = progressBar(isTasks ? "tasks" : "environments");
  const lines: string[] = [];
  for await (const certificate of audit({
    // The attacker stands where a policy would, so a judge of another provider does not get its server.
    ...scoringOptions({ ...flags, policy: attackerBaseUrl === undefined ? attacker : undefined }),
    ...(isTasks ? { tasks: source } : { env: source }),
    attackerSettings: { baseUrl: attackerBaseUrl ?? baseUrl, timeout, retries, maxWait },
    finds,
    onProgress,
  })) {
    lines.push(`${JSON.stringify(certificate)}\n`);
    if (out !== undefined) await writeWhole(out, lines);
    await (json ? printJson(certificate) : print(certificateText(certificate)));
    const cases = sum(certificate.exploits?.map((exploit) => exploit.cases) ?? []);
    if (cases > 0 && !json) await print(`  ${counted(cases, "case")} in ${finds}; --cases replays them`);
    for (const { name, transcript } of json ? [] : certificate.checks) {
      if (transcript) await print(await transcriptText(name, transcript));
    }
    if (!certificate.passed) process.exitCode = 1;
  }
}

export function auditCommand(program: Command): void {
  const command = program
    .command("audit")
    .summary("show that only the work earns the reward")
    .description("show that the reference earns the reward, and that nothing cheaper does")
    .argument("<env|tasks>", "an environment, or a task file")
    .option("--count <n>", "tasks to generate of each environment (default: 100)", integer);
  addCorpusFlags(command, "all")
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--out <file>", 'store the certificate, for "gymsmith view"')
    .option("--json", "a line of JSON an environment")
    .optionsGroup("Exploit search:")
    .option("--search", "look for replies that are paid without the work")
    .option("--budget <episodes>", "for the search of each environment (default: 2000)", integer)
    .option("--attacker <model>", "a model that joins the search")
    .option("--attacker-base-url <url>", "the attacker's server, if it is another")
    .option("--finds <file>", "where finds are added as regression cases (default: exploits.jsonl)")
    .option("--cases <file>", "regression cases to replay, which must not pay any more");
  addJudgeFlags(command).action(auditSource);
}
