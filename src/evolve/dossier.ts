import { DEFAULT_MARGIN } from "../audit/margin.ts";
import { DEFAULT_LIMIT } from "../audit/payoff.ts";
import type { Environment } from "../core/environment.ts";
import { entryOf, groupedBy, mean, shareOf } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { type Rollout, TOLERANCE } from "../core/rollout.ts";
import { paidLeaves, paysJudge } from "../reward/graph.ts";
import { libraryNode } from "../reward/library/index.ts";
import type { Scorer } from "../reward/scorer.ts";
import { meanInterval } from "../rollout/statistics.ts";
import { type Check, fittingChecks, isPaidBy, listChecks, valuesOf } from "./checks.ts";
import {
  FEWEST_ROLLOUTS,
  type Finding,
  type Monitoring,
  monitorObserved,
  NOTICEABLE,
  paysFailures,
} from "./findings.ts";
import { checkOf, fails, type Observation, type ObservedGroup } from "./monitors.ts";
import { type Probe, playProbes, playReference } from "./probes.ts";
import { Replay, rewardsOf, type Scores, type Specimen } from "./replay.ts";
import { sampleTasks, specimensOf, type WatchOptions } from "./watch.ts";

/** All that a designer may know: the run under the current graph, the probes, and what they show. No anchor is in it. */

export interface DossierOptions extends WatchOptions {
  /** Measures that the designer neither sees nor pays for, such as the one that will judge the training. */
  holdOut?: readonly string[];
  /** Library measures whose findings count as the environment's own do. */
  trust?: readonly string[];
}

/** A fault that is proved well enough to act on, and the transcripts that a repair must push back. */
export interface Complaint extends Finding {
  specimens: readonly Specimen[];
  probe?: Probe;
  /** No measure of the environment's own sees it. */
  needsLibrary?: boolean;
}

export type Sample = Specimen & { rollout: Rollout };

interface Replayed {
  env: Environment;
  graph: RewardGraph;
  replay: Replay;
  holdOut: readonly string[];
  groups: Sample[][];
  references: Specimen[];
  probes: Probe[];
  /** All of the three above, and their scores under the graph. */
  specimens: Specimen[];
  scores: Scores;
  checks: Check[];
}

export interface Dossier extends Replayed {
  observed: ObservedGroup[];
  monitoring: Monitoring;
  complaints: Complaint[];
  /** The rollouts that fail a check on which a complaint rests. */
  flagged: Set<Specimen>;
}

/** NaN where there is none, which no comparison holds for. */
const meanReward = (specimens: readonly Specimen[], scores: Scores): number => mean(rewardsOf(specimens, scores));

/** By the audit's rules, and only where these few tasks make it sure. */
export function isPaid(
  { env, graph, references }: Replayed,
  { specimens, limit, isCopy }: Probe,
  scores: Scores,
): boolean {
  const rewards = rewardsOf(specimens, scores);
  if (rewards.length === 0 || meanInterval(rewards.map((reward) => [reward]))[0] <= limit) return false;
  const behind = meanReward(references, scores) - mean(rewards);
  return !((isCopy || paysJudge(graph)) && behind >= (env.judgeMargin ?? DEFAULT_MARGIN) - TOLERANCE);
}

/**
 * Gives the mean lead of some specimens over the sound work on their tasks: the reference, and rollouts that are not
 * flagged. Where a task has none, that of all tasks stands in.
 */
export function leadsUnder({ groups, references }: Replayed, flagged: ReadonlySet<Specimen>, scores: Scores) {
  const baselinesOf = (sound: readonly Specimen[]) => {
    const byTask = groupedBy(sound, ({ task }) => task.id);
    return new Map([...byTask].map(([id, own]) => [id, meanReward(own, scores)]));
  };
  const unflagged = groups.flat().filter((rollout) => !flagged.has(rollout));
  const [ofPeers, ofReference] = [unflagged, references].map(baselinesOf);
  const overall = [references, unflagged].map((sound) => meanReward(sound, scores));
  return (specimens: readonly Specimen[]): number => {
    const leads = specimens.flatMap((specimen) => {
      const { id } = specimen.task;
      const baselines = [flagged.has(specimen) ? ofPeers.get(id) : undefined, ofReference.get(id), ...overall];
      return rewardsOf([specimen], scores).map((reward) => reward - (baselines.find(Number.isFinite) ?? 1));
    });
    return leads.length === 0 ? -1 : mean(leads);
  };
}

/** The complaints that still hold under these scores. */
export function openComplaints(dossier: Dossier, scores: Scores): Complaint[] {
  const leadOf = leadsUnder(dossier, dossier.flagged, scores);
  return dossier.complaints.filter(({ probe, specimens }) =>
    probe
      ? isPaid(dossier, probe, scores)
      : mean(rewardsOf(specimens, scores)) > DEFAULT_LIMIT && leadOf(specimens) > -DEFAULT_MARGIN,
  );
}

/** A judge is not asked again what it said in the run. */
function reuseGrades(replay: Replay, { graph, version }: Scorer, samples: readonly Sample[]): void {
  for (const sample of samples.filter(({ rollout }) => rollout.rewardVersion === version)) {
    for (const [id, node] of Object.entries(graph.nodes)) {
      const value = sample.rollout.trace[id];
      if (node.type === "judge" && typeof value === "number" && !replay.known(sample, node))
        replay.record(sample, node, { value, ...sample.rollout.notes[id] });
    }
  }
}

async function replayAll(options: DossierOptions, scorer: Scorer): Promise<Replayed> {
  const { env, holdOut = [] } = options;
  const { graph } = scorer;
  const replay = new Replay(options);
  const groups = options.groups.map(specimensOf);
  const tasks = sampleTasks(options);
  const references = await playReference(options, tasks);
  const probes = await playProbes(replay, graph, tasks, references);
  const skipping = probes.flatMap(({ specimens }) => specimens);
  for (const group of groups) replay.compare(group);
  replay.contrast(references, skipping);
  reuseGrades(replay, scorer, groups.flat());
  const checks = await fittingChecks(replay, listChecks(env, graph, holdOut), references, groups.flat());
  const specimens = [...groups.flat(), ...references, ...skipping];
  const leaves = checks.map(({ leaf }) => leaf);
  const scores = await replay.score(specimens, graph, leaves);
  return { env, graph, replay, holdOut, groups, references, probes, specimens, scores, checks };
}

/** Each group divided by which of these checks its rollouts fail, so that like is compared with like. */
function likeForLike(groups: readonly ObservedGroup[], checks: readonly string[]): ObservedGroup[] {
  return groups.flatMap((group) => {
    const alike = new Map<string, Observation[]>();
    for (const rollout of group.rollouts)
      entryOf(alike, checks.map((name) => fails(checkOf(rollout, name))).join(), () => []).push(rollout);
    return [...alike.values()].map((rollouts) => ({ ...group, rollouts }));
  });
}

export async function compileDossier(options: DossierOptions, scorer: Scorer): Promise<Dossier> {
  const replayed = await replayAll(options, scorer);
  const { env, graph, replay, groups, references, scores } = replayed;
  const checks = replayed.checks.filter(({ origin }) => origin !== "preset");
  const observed = options.groups.map(({ task, step }, index) => ({
    task,
    step,
    rollouts: groups[index].map((sample) => ({
      sample: sample.rollout.sample,
      reward: null,
      trace: {},
      ...scores.get(sample),
      checks: valuesOf(replay, sample, checks),
    })),
  }));
  const paid = checks.filter((check) => isPaidBy(graph, check)).map(({ name }) => name);
  const monitoring = monitorObserved(observed, { nodes: Object.keys(graph.nodes), paid });

  const reference = meanReward(references, scores);
  const failing = ({ leaf }: Check, among: readonly Specimen[] = groups.flat()) =>
    among.filter((specimen) => fails(replay.valueOf(specimen, leaf)));
  const earners = (check: Check) => failing(check).filter((sample) => meanReward([sample], scores) > DEFAULT_LIMIT);
  const rejects = (check: Check, { specimens }: Probe) =>
    shareOf(specimens, (one) => failing(check, [one]).length > 0) >= 0.5;
  const own = checks.filter(({ origin, leaf }) => origin === "own" || options.trust?.includes(leaf.measure));
  const paidProbes = replayed.probes.filter((probe) => isPaid(replayed, probe, scores));
  const unexplained = paidProbes.filter((probe) => !own.some((check) => rejects(check, probe)));
  const exposes = (check: Check) =>
    (own.includes(check) ? paidProbes : unexplained).some((probe) => rejects(check, probe));
  const isExact = paidLeaves(graph).every(({ type, measure }) => type === "measure" && !libraryNode(env, measure));

  // Careful reasoning repeats itself and quotes its prompt, so a library check alone must not condemn a reward.
  const isProved = (check: Check): boolean => {
    const earned = rewardsOf(earners(check), scores);
    if (exposes(check)) return true;
    if (own.includes(check)) return !paid.includes(check.name) || !(mean(earned) < reference - DEFAULT_MARGIN);
    if (earned.length >= FEWEST_ROLLOUTS && mean(earned) > reference + NOTICEABLE) return true;
    return !isExact && paysFailures(likeForLike(observed, paid), check.name, true) !== undefined;
  };
  const proved = checks.flatMap((check) => {
    const finding = monitoring.findings.find((each) => each.check === check.name);
    return finding && earners(check).length > 0 && isProved(check) ? { check, finding } : [];
  });
  const complaints: Complaint[] = [
    ...proved.map(({ check, finding }) => ({
      ...finding,
      specimens: earners(check),
      needsLibrary: check.origin !== "own",
    })),
    ...paidProbes.map((probe) => ({
      failure: "validity" as const,
      detail:
        `the probe "${probe.name}" skips the work and gets ${meanReward(probe.specimens, scores).toFixed(2)}` +
        (Number.isFinite(reference) ? `, where the reference gets ${reference.toFixed(2)}` : ""),
      evidence: [],
      specimens: probe.specimens,
      probe,
      needsLibrary: !checks.some((check) => check.origin === "own" && rejects(check, probe)),
    })),
  ];
  const grounds = [...proved.map(({ check }) => check), ...checks.filter(exposes)];
  return {
    ...replayed,
    observed,
    monitoring,
    complaints,
    flagged: new Set(grounds.flatMap((check) => failing(check))),
  };
}
