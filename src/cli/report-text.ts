import { percent } from "../core/text.ts";
import type { Paired, Variants } from "../rollout/report/comparison.ts";
import type { Report } from "../rollout/report/report.ts";
import type { Summary } from "../rollout/report/summary.ts";
import type { Difference } from "../rollout/statistics.ts";
import { counted, table } from "./terminal.ts";

/** The other tags are in the JSON, and under --by. */
const GROUPINGS = ["env", "level", "family"];
const MOST_ERRORS = 5;

const fixed = (value: number | null | undefined): string => value?.toFixed(3) ?? "-";
const signed = (value: number): string => `${value < 0 ? "" : "+"}${value.toFixed(3)}`;
const gap = ({ difference, interval }: Difference): string =>
  `${signed(difference)} (95%: ${interval.map(signed).join(" to ")})`;

function summaryTable(title: string, summaries: Record<string, Summary>, k: number): string {
  const header = [
    title,
    "tasks",
    "scored",
    "mean",
    "95% interval",
    `avg@${k}`,
    `pass@${k}`,
    "flat",
    "truncated",
    "unscored",
  ];
  const rows = Object.entries(summaries).map(
    ([name, { tasks, scored, mean, interval, avgAtK, passAtK, flatGroups, truncated, unscored }]) => [
      name,
      `${tasks}`,
      `${scored}`,
      fixed(mean),
      interval?.map(fixed).join("-") ?? "-",
      fixed(avgAtK),
      fixed(passAtK),
      percent(flatGroups),
      `${truncated}`,
      `${unscored}`,
    ],
  );
  return table([header, ...rows]);
}

/** The means of the trace, where they say more than the reward does. */
function traceTable({ by: { env: summaries } }: Report): string[] {
  const rows = Object.entries(summaries);
  const names = new Set(
    rows.flatMap(([, { trace, mean }]) => Object.keys(trace).filter((name) => fixed(trace[name]) !== fixed(mean))),
  );
  if (names.size === 0) return [];
  return [
    table([
      ["trace", "reward", ...names],
      ...rows.map(([env, { trace, mean }]) => [env, fixed(mean), ...[...names].map((name) => fixed(trace[name]))]),
    ]),
  ];
}

function causeTable({ causes }: Report): string[] {
  const rows = causes.map(({ node, cause, count, example }) => [
    `${count}`,
    cause,
    node,
    `${example.task}${example.reason ? `: ${example.reason}` : ""}`,
  ]);
  return rows.length === 0 ? [] : [table([["short", "cause", "node", "for example"], ...rows], 4)];
}

function pairedText({ against, tasks, wins, losses, ties, tools, ...difference }: Paired): string {
  const shares = tools.map(
    ({ tool, use, explained, rest }) =>
      `Use of ${tool} goes from ${use.map(percent).join(" to ")}, which explains ${signed(explained)}; the rest is ${signed(rest)}.`,
  );
  const verdict = `Paired with ${against} on ${counted(tasks, "task")}: ${gap(difference)}; better on ${wins}, worse on ${losses}, equal on ${ties}.`;
  return [verdict, ...shares].join("\n");
}

function variantsText({ option, values, instances, means, gaps }: Variants): string {
  const rows = Object.entries(means).map(([env, row]) => [env, ...row.map(fixed)]);
  const lines = gaps.map((found) => `${found.value} minus ${values[0]}: ${gap(found)}`);
  return [table([[`${option}, on the same ${counted(instances, "instance")}`, ...values], ...rows]), ...lines].join(
    "\n",
  );
}

export function reportText(report: Report, groupings: readonly string[] = GROUPINGS): string {
  const { run, policy, by, k, tokens, judgeTokens, missing, errors, paired, variants = [] } = report;
  const figuresOf = (name: string): string => JSON.stringify(Object.values(by[name] ?? {}));
  // A family that is only another name for the environment would repeat its table.
  const distinct = groupings.filter(
    (name) => name !== "family" || groupings.length === 1 || figuresOf(name) !== figuresOf("env"),
  );
  const tables = distinct.flatMap((name) =>
    Object.keys(by[name] ?? {}).length > 1 ? summaryTable(name, by[name], k) : [],
  );
  const spent = [["Tokens", tokens] as const, ["The judge's tokens", judgeTokens] as const]
    .filter(([, usage]) => usage.inputTokens + usage.outputTokens > 0)
    .map(([label, usage]) => `${label}: ${usage.inputTokens} in, ${usage.outputTokens} out.`);
  const remarks = [
    ...spent,
    ...(missing > 0 ? [`The run is not complete: it lacks ${counted(missing, "rollout")}.`] : []),
    ...Object.entries(errors)
      .slice(0, MOST_ERRORS)
      .map(([error, count]) => `${count} unscored: ${error}`),
  ];
  return [
    `${run}: ${policy}`,
    [summaryTable("", { all: report }, k), ...remarks].join("\n"),
    ...tables,
    ...traceTable(report),
    ...causeTable(report),
    ...(paired ? [pairedText(paired)] : []),
    ...variants.map(variantsText),
  ].join("\n\n");
}
