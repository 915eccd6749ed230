import type { Command } from "commander";
import type { CourseReport } from "../../../course/dataset/suite.ts";
import { print, printJson, table, tell, write } from "../../terminal.ts";

const library = () => import("../../../course/dataset/suite.ts");

async function writeSuite({ out }: { out?: string }): Promise<void> {
  const lines: string[] = [];
  for await (const task of (await library()).courseSuite()) lines.push(`${JSON.stringify(task)}\n`);
  if (!out || out === "-") return write(lines.join(""));
  await (await import("../../../core/write.ts")).writeWhole(out, lines);
  tell(`Wrote ${lines.length} tasks to ${out}. Next: gymsmith run ${out} --policy openai:MODEL --out DIR`);
}

function reportText({ run, policy, isSuite, kinds }: CourseReport): string {
  const rows = Object.entries(kinds).map(([name, { tasks, scored, mean, interval, dead, malformed, unscored }]) => [
    name === "slides" || name === "pages" ? name : `  ${name}`,
    `${tasks}`,
    `${scored}`,
    mean?.toFixed(3) ?? "-",
    interval?.map((end) => end.toFixed(3)).join("-") ?? "-",
    name === "slides" ? "-" : `${dead}`,
    `${malformed}`,
    `${unscored}`,
  ]);
  const header = ["", "tasks", "scored", "mean", "95% interval", "dead", "malformed", "unscored"];
  return `${run}: ${policy}, on ${isSuite ? "the suite" : "other tasks than the suite"}\n\n${table([header, ...rows])}`;
}

export function suiteCommands(course: Command): void {
  course
    .command("suite")
    .description("write the fixed evaluation suite, 120 slide briefs and 500 page briefs, as a task file")
    .option("--out <file>", "default: standard output")
    .option("--json", "changes nothing: tasks are always JSON")
    .action(writeSuite);
  course
    .command("report")
    .description("summarise runs of slides and pages by kind, with the count of dead pages")
    .argument("<dir...>", "the runs' folders")
    .option("--json", "a line of JSON a run")
    .action(async (runs: string[], { json }: { json?: boolean }) => {
      for (const [index, run] of runs.entries()) {
        const report = await (await library()).courseReport(run);
        await (json ? printJson(report) : print(`${index > 0 ? "\n" : ""}${reportText(report)}`));
      }
    });
}
