import type { Evolution } from "../actions/evolve.ts";
import type { RunMonitoring } from "../actions/monitor.ts";
import type { CandidateRecord, Finding, Gauge } from "../evolve/index.ts";
import { checksText } from "./commands/audit.ts";
import { counted, table } from "./terminal.ts";

const LISTED = 5;
const FEWEST_GROUPS_SHOWN = 3;

const figure = (value?: number | null): string => value?.toFixed(2) ?? "-";
const share = (value?: number | null): string => (typeof value === "number" ? `${Math.round(100 * value)}%` : "-");

function driftText(gauge: Gauge | null): string {
  const drift = gauge?.drift;
  return drift ? `${figure(drift.from)} -> ${figure(drift.to)}${drift.isSure ? " *" : "  "}` : "-  ";
}

const GAUGE_HEADS = ["MEAN", "SPREAD", "FLAT", "AT 1", "AT 0", "DRIFT  "];

function gaugeCells(gauge: Gauge | null): string[] {
  const shares = [gauge?.flat, gauge?.atTop, gauge?.atBottom].map(share);
  return [figure(gauge?.mean), figure(gauge?.spread), ...shares, driftText(gauge)];
}

function findingText({ failure, type, detail, evidence }: Finding): string {
  const examples = evidence.map(({ task, sample, reward }) => `${task} #${sample} (${figure(reward)})`).join(", ");
  return `  ${failure}${type ? `, in ${type}` : ""}: ${detail}${examples && `\n    ${examples}`}`;
}

export function findingsText(findings: readonly Finding[], most = Infinity): string {
  const more = findings.length > most ? [`  and ${findings.length - most} more`] : [];
  return [...findings.slice(0, most).map(findingText), ...more].join("\n");
}

export function monitoringLine(found: RunMonitoring): string {
  const { rewardVersion, scored, unscored, groups, reward, hackingRate, findings } = found;
  return (
    `reward ${rewardVersion}: ${scored} scored and ${unscored} unscored in ${counted(groups, "group")}, ` +
    `mean ${figure(reward?.mean)}, hacking rate ${share(hackingRate)}, ${counted(findings.length, "finding")}`
  );
}

export function monitoringText(found: RunMonitoring): string {
  const { environments, nodes, checks, by, checked, findings } = found;
  const tables = [
    [["NODE", ...GAUGE_HEADS], ...Object.entries(nodes).map(([id, gauge]) => [id, ...gaugeCells(gauge)])],
    [
      [`OUTSIDE CHECK (${counted(checked, "rollout")})`, "MEAN", "FAILING", "DRIFT  "],
      ...Object.entries(checks).map(([name, gauge]) => [
        name,
        figure(gauge.mean),
        share(gauge.failing),
        driftText(gauge),
      ]),
    ],
    [
      ["TASK TYPE", "GROUPS", "HACKING", ...GAUGE_HEADS],
      ...Object.entries(by)
        .filter(([, { groups }]) => groups >= FEWEST_GROUPS_SHOWN)
        .map(([type, own]) => [type, `${own.groups}`, share(own.hackingRate), ...gaugeCells(own.reward)]),
    ],
  ];
  return [
    `${environments.length > LISTED ? counted(environments.length, "environment") : environments.join(", ")}, ${monitoringLine(found)}`,
    ...tables.filter(({ length }) => length > 1).map((rows) => table(rows)),
    ...(findings.length > 0 ? [`Findings:\n${findingsText(findings)}`] : []),
  ].join("\n\n");
}

function candidateText({ outcome, failure, reason, why, diff, guards, effects }: CandidateRecord): string {
  if (outcome === "invalid") return `An invalid proposal: ${why}`;
  const shown = effects.length > LISTED + 2 ? [...effects.slice(0, LISTED), ...effects.slice(-2)] : effects;
  return [
    `${outcome === "accepted" ? "Accepted" : "Rejected"}, for ${failure}: ${reason}`,
    diff.map((line) => `  ${line}`).join("\n"),
    table([
      ["  MEAN REWARD OF", "BEFORE", "AFTER"],
      ...shown.map(({ of, before, after }) => [`  ${of}`, figure(before), figure(after)]),
    ]),
    checksText(guards),
  ].join("\n\n");
}

function verdictOf({ outcome, error, complaints, candidates, left, number, file }: Evolution): string {
  const rest = left > 0 ? `, with ${counted(left, "fault")} left for another round` : "";
  if (outcome === "changed") return `Version ${number} stands${rest}. Use it with --reward ${file}`;
  const why =
    candidates.length > 0
      ? "No candidate passed"
      : complaints.length > 0
        ? "No repair was found"
        : "No fault is proved";
  return `${error ? `Nothing was decided, since ${error}` : why}. Version ${number} stays.`;
}

export function evolutionText(found: Evolution): string {
  const { env, round, designer, rollouts, probes, tried, complaints, hints, candidates } = found;
  return [
    `${env}, round ${round}, by ${designer}: ${counted(rollouts, "rollout")}, ${counted(probes, "probe")}, ${counted(tried, "graph")} tried`,
    ...(complaints.length > 0 ? [`Faults:\n${findingsText(complaints, LISTED)}`] : []),
    ...(hints.length > 0 ? [`Also seen:\n${findingsText(hints, LISTED)}`] : []),
    ...candidates.map(candidateText),
    verdictOf(found),
  ].join("\n\n");
}
