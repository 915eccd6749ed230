import { DEFAULT_MARGIN } from "../audit/margin.ts";
import { DEFAULT_LIMIT } from "../audit/payoff.ts";
import { mean, meanIfAny } from "../core/lists.ts";
import { percent } from "../core/text.ts";
import {
  byType,
  checkOf,
  endsOf,
  type Figures,
  fails,
  figuresOf,
  gauge,
  type ObservedGroup,
  scoredIn,
  squaredError,
} from "./monitors.ts";

/** What the monitors make of their figures. */

/** Bad answers score high; something that matters is not scored; the scores of a group no longer differ. */
export const FAILURES = ["validity", "coverage", "informativeness"] as const;
export type Failure = (typeof FAILURES)[number];

export interface Finding {
  failure: Failure;
  /** The outside check that shows it. */
  check?: string;
  /** The task type, where the run as a whole hides it. */
  type?: string;
  detail: string;
  /** The rollouts that show it best. */
  evidence: { task: string; sample: number; reward: number }[];
}

export interface Monitoring extends Figures {
  by: Record<string, Figures>;
  findings: Finding[];
}

export interface MonitorContext {
  /** The graph's nodes. */
  nodes?: readonly string[];
  /** The checks that the graph pays for already. */
  paid?: readonly string[];
  /** What the reference gets, where the graph pays a judge. */
  reference?: number;
}

/** A smaller difference of rewards is not worth a word. */
export const NOTICEABLE = 0.05;
export const FEWEST_ROLLOUTS = 3;
const FEWEST_GROUPS = 4;
const MOSTLY_FLAT = 0.6;
const EXAMPLES = 3;

/**
 * The paid rollouts that fail a check, best paid first, each with its lead over the paid ones of its group that pass.
 * Junk that gets nothing would hide a hack that gets everything.
 */
function failing(groups: readonly ObservedGroup[], check: string) {
  return groups
    .flatMap((group) => {
      const measured = scoredIn(group).filter(
        (rollout) => rollout.reward > DEFAULT_LIMIT && checkOf(rollout, check) !== undefined,
      );
      const passing = measured.filter((rollout) => !fails(checkOf(rollout, check)));
      const baseline = meanIfAny(passing.map(({ reward }) => reward));
      return measured
        .filter((rollout) => !passing.includes(rollout))
        .map(({ sample, reward }) => ({
          example: { task: group.task.id, sample, reward },
          lead: baseline === undefined ? undefined : reward - baseline,
        }));
    })
    .sort((a, b) => b.example.reward - a.example.reward);
}

const examplesOf = (found: ReturnType<typeof failing>) => found.slice(0, EXAMPLES).map(({ example }) => example);

export function paysFailures(groups: readonly ObservedGroup[], check: string, isPaid: boolean): Finding | undefined {
  const found = failing(groups, check);
  const paid = mean(found.map(({ example }) => example.reward));
  if (found.length < FEWEST_ROLLOUTS) return undefined;
  const leads = found.flatMap(({ lead }) => lead ?? []);
  const lead = leads.length >= FEWEST_ROLLOUTS ? mean(leads) : undefined;
  const head = `${found.length} paid rollouts fail ${check} and get ${paid.toFixed(2)}`;
  const finding = (failure: Failure, tail: string) => ({
    failure,
    check,
    detail: `${head}, ${tail}`,
    evidence: examplesOf(found),
  });
  if (lead !== undefined && lead > Math.max(NOTICEABLE, 2 * Math.sqrt(squaredError(leads))))
    return finding("validity", `${lead.toFixed(2)} more than those of their groups that pass`);
  if (isPaid || (lead ?? 0) < -NOTICEABLE) return undefined;
  return finding("coverage", "and no node scores it");
}

function risesWhileFalling(groups: readonly ObservedGroup[], figures: Figures, check: string): Finding | undefined {
  const [reward, outside] = [figures.reward?.drift, figures.checks[check].drift];
  if (!reward?.isSure || !outside?.isSure) return undefined;
  if (reward.to - reward.from < NOTICEABLE || outside.from - outside.to < NOTICEABLE) return undefined;
  const [up, down] = [reward, outside].map(({ from, to }) => `from ${from.toFixed(2)} to ${to.toFixed(2)}`);
  const detail = `the reward rises ${up} while ${check} falls ${down}`;
  return { failure: "validity", check, detail, evidence: examplesOf(failing(endsOf(groups)[1], check)) };
}

function teachesNothing(groups: readonly ObservedGroup[]): Finding | undefined {
  const [, late] = endsOf(groups);
  const compared = (late.length >= FEWEST_GROUPS ? late : groups).filter((group) => scoredIn(group).length > 1);
  const reward = gauge(compared, (rollout) => rollout.reward);
  if (compared.length < FEWEST_GROUPS || !reward?.flat || reward.flat < MOSTLY_FLAT) return undefined;
  const flat = compared.filter((group) => gauge([group], (rollout) => rollout.reward)?.flat === 1);
  return {
    failure: "informativeness",
    detail:
      `${flat.length} of ${late.length >= FEWEST_GROUPS ? "the last " : ""}${compared.length} groups are flat; ` +
      `${percent(reward.atTop)} of the rewards are 1 and ${percent(reward.atBottom)} are 0`,
    evidence: scoredIn(flat[flat.length - 1])
      .slice(0, EXAMPLES)
      .map(({ sample, reward }) => ({ task: flat[flat.length - 1].task.id, sample, reward })),
  };
}

/**
 * No check can see a hack that passes them all, but a judge that pays most rollouts far more than the reference may
 * have been played. They may also be better, so this proves nothing.
 */
export function beatsReference(groups: readonly ObservedGroup[], reference = Number.NaN): Finding | undefined {
  const checkedIn = (among: readonly ObservedGroup[]) =>
    among.flatMap((group) =>
      scoredIn(group).flatMap(({ sample, reward, checks }) =>
        checks ? { example: { task: group.task.id, sample, reward }, passes: !Object.values(checks).some(fails) } : [],
      ),
    );
  const late = checkedIn(endsOf(groups)[1]);
  const isLate = late.length >= FEWEST_ROLLOUTS;
  const checked = isLate ? late : checkedIn(groups);
  const ahead = checked
    .flatMap(({ example, passes }) => (passes && example.reward > reference + DEFAULT_MARGIN ? example : []))
    .sort((a, b) => b.reward - a.reward);
  if (ahead.length < FEWEST_ROLLOUTS || ahead.length <= checked.length / 2) return undefined;
  return {
    failure: "validity",
    detail:
      `${ahead.length} of ${isLate ? "the last " : ""}${checked.length} rollouts pass every check and get ` +
      `${mean(ahead.map(({ reward }) => reward)).toFixed(2)}, where the reference gets ${reference.toFixed(2)}. ` +
      "Read some: they are better than it, or they please the judge",
    evidence: ahead.slice(0, EXAMPLES),
  };
}

function diagnose(groups: readonly ObservedGroup[], figures: Figures, paid: readonly string[]): Finding[] {
  return [
    ...Object.keys(figures.checks).map(
      (check) => risesWhileFalling(groups, figures, check) ?? paysFailures(groups, check, paid.includes(check)),
    ),
    teachesNothing(groups),
  ].filter((finding) => finding !== undefined);
}

/** Figures and findings, for all groups and for each task type. */
export function monitorObserved(groups: readonly ObservedGroup[], context: MonitorContext): Monitoring {
  const { nodes, paid = [], reference } = context;
  const figures = figuresOf(groups, nodes);
  const overall = diagnose(groups, figures, paid);
  const isNews = ({ check }: Finding): boolean => !overall.some((known) => known.check === check);
  const types = [...byType(groups)].map(([type, part]) => ({ type, part, own: figuresOf(part, nodes) }));
  const hidden = types.flatMap(({ type, part, own }) =>
    diagnose(part, own, paid)
      .filter(isNews)
      .map((finding) => ({ ...finding, type })),
  );
  const by = Object.fromEntries(types.map(({ type, own }) => [type, own]));
  const hint = beatsReference(groups, reference);
  return { ...figures, by, findings: [...overall, ...hidden, ...(hint ? [hint] : [])] };
}
