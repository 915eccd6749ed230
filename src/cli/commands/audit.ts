import type { Command } from "commander";
import type { AuditOptions } from "../../actions/audit.ts";
import type { Certificate, Check } from "../../audit/certificate.ts";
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

async function auditSource(source: string, { json, ...flags }: AuditOptions & ScoringFlags): Promise<void> {
  const { audit } = await import("../../actions/audit.ts");
  const isTasks = await namesTasks(source, flags);
  const onProgress = progressBar(isTasks ? "tasks" : "environments");
  for await (const certificate of audit({
    ...scoringOptions(flags),
    ...(isTasks ? { tasks: source } : { env: source }),
    onProgress,
  })) {
    await (json ? printJson(certificate) : print(certificateText(certificate)));
    if (!certificate.passed) process.exitCode = 1;
  }
}

export function auditCommand(program: Command): void {
  const command = program
    .command("audit")
    .description("show that the reference earns the reward, and that nothing cheaper does")
    .argument("<env|tasks>", "an environment, or a task file")
    .option("--count <n>", "tasks to generate of each environment (default: 100)", integer);
  addCorpusFlags(command, "all")
    .addOption(rewardFlag())
    .addOption(envFlag())
    .option("--json", "a line of JSON an environment");
  addJudgeFlags(command).action(auditSource);
}
