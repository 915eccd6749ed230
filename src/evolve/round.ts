import { InputError } from "../core/errors.ts";
import { mean } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import type { RewardGraph } from "../core/reward.ts";
import { checkInteger, parseAt } from "../core/schema.ts";
import { createScorer } from "../reward/scorer.ts";
import { type Anchor, checkAnchors, defaultAnchors, needReference } from "./anchors.ts";
import { type Candidate, passes } from "./candidate.ts";
import { checkMeasureNames } from "./checks.ts";
import { type Designed, design } from "./designer.ts";
import { compileDossier, type Dossier, type DossierOptions, openComplaints } from "./dossier.ts";
import { diffGraphs } from "./edits.ts";
import { beatsReference, type Finding } from "./findings.ts";
import { anchorGuards, type Guard, joinGuards } from "./guards.ts";
import { type Memory, memorySchema, nextRound, remember, type Trial } from "./memory.ts";
import { errorsOf, Replay, rewardsOf, type Specimen } from "./replay.ts";
import { search } from "./search.ts";
import { canBeatReference, meanScore, sampleTasks } from "./watch.ts";

/** One round: diagnose, propose, replay, guard. */

export interface RoundOptions extends DossierOptions {
  /** The default is `defaultAnchors`, for these groups. Give the same ones to every round of a training run. */
  anchors?: readonly Anchor[];
  /** Without one, the designer is a search. */
  designer?: Model;
  memory?: Memory;
}

export interface CandidateRecord extends Trial {
  diff: string[];
  guards: Guard[];
  /** The mean reward of each target, of the reference and of the run, before and after. */
  effects: { of: string; before: number; after: number }[];
}

export interface RoundRecord {
  round: number;
  designer: string;
  /** "failed": a judge or the designer could not be had, so nothing was decided. */
  outcome: "changed" | "unchanged" | "failed";
  error?: string;
  /** The reward's versions. */
  from: string;
  to: string;
  /** What the reference gets under each, where a judge is paid. */
  reference?: Record<string, number | undefined>;
  rollouts: number;
  probes: number;
  /** Graphs that were replayed. */
  tried: number;
  /** The faults that are proved, and what else the monitors found. */
  complaints: Finding[];
  hints: Finding[];
  /** How many of the faults the graph that now stands still has. */
  left: number;
  candidates: CandidateRecord[];
}

export interface Round {
  /** The graph that now stands. */
  graph: RewardGraph;
  record: RoundRecord;
  memory: Memory;
}

/** With more unscored, what is left may be no fair sample. */
const MOST_UNSCORED = 0.1;

function outage(specimens: readonly Specimen[], noun: string, errors: string[]): string | undefined {
  if (errors.length <= MOST_UNSCORED * specimens.length) return undefined;
  return `${errors.length} of ${specimens.length} ${noun} are unscored under the current reward: ${errors[0]}`;
}

function checkOptions({ env, groups, anchors, holdOut, trust, tasks = 1, jobs = 1 }: RoundOptions): void {
  checkInteger("--tasks", tasks, 1, 1000);
  checkInteger("--jobs", jobs, 1, 100_000);
  checkMeasureNames([env], { holdOut, trust });
  if (!groups.some(({ rollouts }) => rollouts.some(({ ending }) => ending !== "fault")))
    throw new InputError(`there is no rollout of ${env.name} that was played to its end`);
  if (anchors) checkAnchors(anchors);
  else needReference(env);
}

/** A candidate that could not be scored may be offered again. */
function outcomeOf(guards: readonly Guard[]): Trial["outcome"] {
  if (passes(guards)) return "accepted";
  return guards.some(({ name, passed }) => name === "health" && !passed) ? "unscored" : "rejected";
}

function recordOf(dossier: Dossier, candidate: Candidate, guards: Guard[]): CandidateRecord {
  const { failure, reason, edits, version, graph, scores, complaints } = candidate;
  const parts = [
    ...complaints.map(({ probe, check, specimens }) => ({
      of: probe ? `probe ${probe.name}` : `rollouts that ${check ? `fail ${check}` : "the designer flagged"}`,
      specimens,
    })),
    { of: "the reference", specimens: dossier.references },
    { of: "all rollouts", specimens: dossier.groups.flat() },
  ];
  const effects = parts.flatMap(({ of, specimens }) => {
    const [before, after] = [dossier.scores, scores].map((each) => mean(rewardsOf(specimens, each)));
    return Number.isFinite(before + after) ? { of, before, after } : [];
  });
  const outcome = outcomeOf(guards);
  const open = candidate.guards.filter(({ passed }) => !passed).map(({ name, detail }) => `${name}: ${detail}`);
  const why = outcome === "accepted" ? undefined : open.join("; ") || "the anchors refused it";
  const diff = diffGraphs(dossier.graph, graph);
  return { failure, reason, edits, version, outcome, why, diff, guards: joinGuards(guards), effects };
}

/** Takes the first candidate that passes. The anchors have a replay of their own, which no designer is handed. */
async function choose(options: RoundOptions, dossier: Dossier, candidates: Candidate[]) {
  const records: CandidateRecord[] = [];
  if (candidates.length === 0) return { records };
  const like = [...sampleTasks(options), ...options.groups.map(({ task }) => task)];
  const anchors = options.anchors ?? (await defaultAnchors({ ...options, like, count: options.tasks }));
  const replay = new Replay(options);
  const [good, bad] = ["good", "bad"].map((wanted) => anchors.filter(({ label }) => label === wanted));
  replay.contrast(good, bad);
  const before = await replay.score(anchors, dossier.graph);
  const error = outage(anchors, "anchors", errorsOf(anchors, before));
  if (error) return { records, error };
  for (const candidate of candidates) {
    const guards = [
      ...candidate.guards,
      ...anchorGuards(anchors, before, await replay.score(anchors, candidate.graph)),
    ];
    records.push(recordOf(dossier, candidate, guards));
    if (passes(guards)) return { records, chosen: candidate };
  }
  return { records };
}

/** The same options give the same round, as far as the judge and the designer give the same replies. */
export async function evolveRound(options: RoundOptions): Promise<Round> {
  checkOptions(options);
  const { env, graph = env.reward, judge, designer } = options;
  const memory = parseAt("the memory", memorySchema, options.memory ?? { rounds: [] });
  const scorer = createScorer(env, { reward: graph, judge });
  const dossier = await compileDossier(options, scorer);
  const round = nextRound(memory);

  const unscored = outage(dossier.specimens, "replays", errorsOf(dossier.specimens, dossier.scores));
  let designed: Designed & { tried?: number } = { candidates: [], invalid: [] };
  if (!unscored)
    designed = designer
      ? await design(dossier, memory, designer, options.seed)
      : { invalid: [], ...(await search(dossier, memory)) };
  const { records, chosen, error: onAnchors } = await choose(options, dossier, designed.candidates);
  const error = unscored ?? onAnchors ?? (designed.error && `the designer gave no proposal: ${designed.error}`);

  const invalid = designed.invalid.map(
    ({ edits, error: why }): CandidateRecord => ({
      reason: "",
      edits,
      outcome: "invalid",
      why,
      diff: [],
      guards: [],
      effects: [],
    }),
  );
  const complaints = dossier.complaints.map(({ specimens: _, probe: __, needsLibrary: ___, ...finding }) => finding);
  const reference = Object.fromEntries(
    [{ ...scorer, scores: dossier.scores }, ...(chosen ? [chosen] : [])]
      .filter((each) => canBeatReference(env, each.graph))
      .map(({ version, scores }) => [version, meanScore(dossier.references, scores)]),
  );
  // Apart from the dossier's findings, since no designer may act on it.
  const seen = [
    ...dossier.monitoring.findings,
    beatsReference(dossier.observed, reference[scorer.version]) ?? [],
  ].flat();
  const record: RoundRecord = {
    round,
    designer: designer?.name ?? "search",
    outcome: chosen ? "changed" : error ? "failed" : "unchanged",
    error,
    from: scorer.version,
    to: chosen?.version ?? scorer.version,
    reference,
    rollouts: dossier.groups.flat().length,
    probes: dossier.probes.length,
    tried: designed.tried ?? designed.candidates.length,
    complaints,
    hints: seen.filter(({ detail }) => !complaints.some((known) => known.detail === detail)),
    left: chosen ? openComplaints(dossier, chosen.scores).length : complaints.length,
    candidates: [...invalid, ...records],
  };
  // The schema drops the guards' figures, which tell of the anchors.
  const learnt = remember(memory, {
    round,
    found: complaints.slice(0, 5).map(({ detail }) => detail),
    tried: record.candidates,
  });
  const plain = <T>(value: T): T => JSON.parse(JSON.stringify(value));
  return { graph: plain(chosen?.graph ?? graph), record: plain(record), memory: plain(memorySchema.parse(learnt)) };
}
