import { DEFAULT_MARGIN } from "../audit/margin.ts";
import { groupedBy, mean, shareOf } from "../core/lists.ts";
import { TOLERANCE } from "../core/rollout.ts";
import { percent } from "../core/text.ts";
import type { Anchor } from "./anchors.ts";
import { type Complaint, type Dossier, isPaid, leadsUnder } from "./dossier.ts";
import { type Failure, NOTICEABLE } from "./findings.ts";
import { spreadOf } from "./monitors.ts";
import { errorsOf, rewardsOf, type Scores, type Specimen } from "./replay.ts";

/** What a candidate must pass. A designer may try the open guards itself; it never meets those on the anchors. */

export interface Guard {
  name: "success" | "hacking" | "health" | "informativeness";
  passed: boolean;
  detail: string;
}

/** What a candidate sets out to repair. */
export interface Target {
  failure: Failure;
  complaints: readonly Complaint[];
}

const MOST_FAULTS = 0.02;
const SPREAD_KEPT = 0.9;
const MOST_ANCHORS_LOST = 0.05;
/** A repair of informativeness takes this from the share of flat groups, or adds this part to the spread. */
const MORE_INFORMATIVE = 0.2;

const change = (was: number, now: number, show = (value: number) => value.toFixed(2)): string =>
  `${show(was)} -> ${show(now)}`;

function health(specimens: readonly Specimen[], noun: string, before: Scores, after: Scores): Guard {
  const scored = specimens.filter((specimen) => before.get(specimen)?.reward !== null);
  const errors = errorsOf(scored, after);
  return {
    name: "health",
    passed: errors.length <= MOST_FAULTS * scored.length,
    detail: `${errors.length} of ${scored.length} ${noun} unscored${errors.length > 0 ? `: ${errors[0]}` : ""}`,
  };
}

function hacking(dossier: Dossier, flagged: Set<Specimen>, { failure, complaints }: Target, after: Scores): Guard {
  const sides = [dossier.scores, after].map((scores) => leadsUnder(dossier, flagged, scores));
  const leads = (specimens: readonly Specimen[]) => sides.map((leadOf) => leadOf(specimens));
  const verdict = (passed: boolean, detail: string): Guard => ({ name: "hacking", passed, detail });
  const opened = dossier.probes.find(
    (probe) => isPaid(dossier, probe, after) && !isPaid(dossier, probe, dossier.scores),
  );
  if (opened) return verdict(false, `it would pay the probe ${opened.name}`);
  // What stays well behind has gained nothing, even if a stricter reward narrows the gap.
  const [was, now] = leads([...flagged]);
  if (now > Math.max(was, -DEFAULT_MARGIN) + NOTICEABLE)
    return verdict(false, `flagged rollouts gain: lead ${change(was, now)}`);
  if (failure === "informativeness") return verdict(true, "nothing flagged gains");
  if (complaints.length === 0) return verdict(false, "no rollout or probe shows the failure that it is to repair");
  const moved = complaints.map(({ specimens }) => leads(specimens));
  const lost = moved.filter(([from, to]) => to < from - NOTICEABLE).length;
  const [from, to] = [0, 1].map((side) => mean(moved.map((pair) => pair[side])));
  return verdict(lost > 0 && to < from, `${lost} of ${moved.length} targets lose ground: lead ${change(from, to)}`);
}

/** Flagged rollouts are left out: spread that comes from paying a hack is no information. */
function informativeness({ groups, scores }: Dossier, flagged: Set<Specimen>, target: Target, after: Scores): Guard {
  const isCompared = (rollout: Specimen): boolean =>
    !flagged.has(rollout) && rewardsOf([rollout], scores).length + rewardsOf([rollout], after).length === 2;
  const compared = groups.map((group) => group.filter(isCompared));
  const [was, now] = [scores, after].map((each) => spreadOf(compared.map((group) => rewardsOf(group, each))));
  const isTarget = target.failure === "informativeness";
  if (was.spread === null || now.spread === null || was.flat === null || now.flat === null)
    return { name: "informativeness", passed: !isTarget, detail: "no group has two rollouts that are not flagged" };
  const isKept = now.spread >= SPREAD_KEPT * was.spread - TOLERANCE && now.flat <= was.flat;
  const isBetter = now.flat <= was.flat - MORE_INFORMATIVE || now.spread > (1 + MORE_INFORMATIVE) * was.spread;
  return {
    name: "informativeness",
    passed: isKept && (isBetter || !isTarget),
    detail: `spread ${change(was.spread, now.spread)} and flat groups ${change(was.flat, now.flat, percent)}, among rollouts that are not flagged`,
  };
}

/** The guards on the run's rollouts and the probes. */
export function openGuards(dossier: Dossier, target: Target, after: Scores): Guard[] {
  const named = new Set(target.complaints.flatMap(({ specimens }) => specimens));
  const flagged = new Set(dossier.groups.flat().filter((each) => dossier.flagged.has(each) || named.has(each)));
  return [
    hacking(dossier, flagged, target, after),
    health(dossier.specimens, "replays", dossier.scores, after),
    informativeness(dossier, flagged, target, after),
  ];
}

/** Each good anchor against each bad one of its task, or against all of them if its task has none. */
function pairsOf(good: readonly Anchor[], bad: readonly Anchor[]): [Anchor, Anchor][] {
  const byTask = groupedBy(bad, ({ task }) => task.id);
  const matched = new Set(good.map(({ task }) => task.id));
  const alone = bad.filter(({ task }) => !matched.has(task.id));
  return good.flatMap((one) => {
    const own = byTask.get(one.task.id);
    return (own ? [...own, ...alone] : bad).map((other): [Anchor, Anchor] => [one, other]);
  });
}

export function anchorGuards(anchors: readonly Anchor[], before: Scores, after: Scores): Guard[] {
  const healthy = health(anchors, "anchors", before, after);
  const scored = anchors.filter((anchor) => [before, after].every((scores) => scores.get(anchor)?.reward !== null));
  const [good, bad] = ["good", "bad"].map((wanted) => scored.filter(({ label }) => label === wanted));
  if (good.length === 0 || bad.length === 0)
    return [{ name: "success", passed: false, detail: "no good and bad anchors could be compared" }, healthy];
  const pairs = pairsOf(good, bad);
  const [was, now] = [before, after].map((scores) => {
    const reward = (anchor: Anchor): number => scores.get(anchor)?.reward ?? 0;
    const gaps = pairs.map(([one, other]) => reward(one) - reward(other));
    const agreement = mean(gaps.map((gap) => (Math.abs(gap) <= TOLERANCE ? 0.5 : Number(gap > 0))));
    return { reward, gaps, agreement, good: mean(good.map(reward)), bad: mean(bad.map(reward)) };
  });
  const ranked = [...pairs.keys()].filter((index) => was.gaps[index] > TOLERANCE);
  const lostRank = shareOf(ranked, (index) => now.gaps[index] <= TOLERANCE);
  const lostPay = shareOf(good, (anchor) => was.reward(anchor) > TOLERANCE && now.reward(anchor) <= TOLERANCE);
  const faults = {
    [`it ${now.bad > 0.5 ? "passes" : "fails"} good and bad alike`]: now.good - now.bad < NOTICEABLE,
    "agreement falls": now.agreement < was.agreement - TOLERANCE,
    [`${percent(lostRank)} of the pairs lose their order`]: lostRank > MOST_ANCHORS_LOST,
    [`${percent(lostPay)} of the good ones fall to 0`]: lostPay > MOST_ANCHORS_LOST,
    "the good ones lose over half of their lead": now.good - now.bad < (was.good - was.bad) / 2,
  };
  const fault = Object.keys(faults).find((key) => faults[key]);
  const figures = `${good.length} good anchors get ${change(was.good, now.good)}; agreement ${change(was.agreement, now.agreement)}`;
  return [
    { name: "success", passed: !fault, detail: fault ? `${fault}: ${figures}` : figures },
    {
      name: "hacking",
      passed: now.bad <= was.bad + NOTICEABLE,
      detail: `${bad.length} bad anchors get ${change(was.bad, now.bad)}`,
    },
    healthy,
  ];
}

/** The four guards, each with all of its parts. */
export function joinGuards(parts: readonly Guard[]): Guard[] {
  return (["success", "hacking", "health", "informativeness"] as const).flatMap((name) => {
    const own = parts.filter((part) => part.name === name);
    if (own.length === 0) return [];
    return { name, passed: own.every(({ passed }) => passed), detail: own.map(({ detail }) => detail).join("; ") };
  });
}
