import { InputError } from "../core/errors.ts";
import { mean } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { TOLERANCE } from "../core/rollout.ts";
import { LIBRARY, libraryNode } from "../reward/library/index.ts";
import { type Candidate, MOST_CANDIDATES, passes, tryProposal } from "./candidate.ts";
import { type Check, isPaidBy, keyOf } from "./checks.ts";
import { type Complaint, type Dossier, leadsUnder, openComplaints } from "./dossier.ts";
import { type Edit, freeName, MOST_EDITS } from "./edits.ts";
import type { Target } from "./guards.ts";
import { type Memory, refusedTrials } from "./memory.ts";
import { PASS_MARK, spreadOf } from "./monitors.ts";
import { rewardsOf, type Scores } from "./replay.ts";

/** The designer that needs no model: a greedy search over the checks that fit, an edit at a time. */

interface Move {
  edit: Edit;
  /** What it must gain to be worth making. Of equal repairs, the one that the environment's author made is best. */
  cost: number;
}

const COST = { authored: 0.005, own: 0.01, library: 0.02, preset: 0.03 };
/** Groups that turn flat count this much against a repair: a graded check leaves a way up where a gate leaves none. */
const FLATNESS = 0.3;

const nameFor = ({ nodes }: RewardGraph, { name }: Check): string =>
  freeName(
    nodes,
    name
      .replace(/[^\w-]+/g, "-")
      .replace(/^(?![a-z])/i, "check-")
      .slice(0, 36),
  );

const holderOf = ({ nodes }: RewardGraph, check: Check): string | undefined =>
  Object.entries(nodes).find(([, node]) => "measure" in node && keyOf(node) === keyOf(check.leaf))?.[0];

function asFactor(graph: RewardGraph, check: Check): Move {
  const { measure, params } = check.leaf;
  return { edit: { op: "add", node: nameFor(graph, check), measure, params }, cost: COST[check.origin] };
}

/** Only edits that take reward away or shift it: a repair of validity never needs to open a gate. */
function repairs({ env, checks }: Dossier, graph: RewardGraph, open: readonly Complaint[]): Move[] {
  // A limit on length would stop a few wrong answers by chance, and right ones later on.
  const needsLibrary = open.some((complaint) => complaint.needsLibrary);
  const byChecks = checks
    .filter(({ origin }) => origin === "own" || needsLibrary)
    .flatMap((check): Move[] => {
      const { measure, params } = check.leaf;
      const held = holderOf(graph, check);
      const gate = (atLeast: number, cost: number): Move => ({
        edit: { op: "gate", ...(held ? { node: held } : { node: nameFor(graph, check), measure, params }), atLeast },
        cost,
      });
      const authored = Object.values(env.reward.nodes).flatMap((node) =>
        node.type === "gate" && node.when === holderOf(env.reward, check) ? gate(node.atLeast ?? 1, COST.authored) : [],
      );
      // A gate at 1 on a graded check would fail good work for a trifle, so only the author's may stand there.
      return [...authored, gate(PASS_MARK, COST[check.origin]), asFactor(graph, check)];
    });
  const byWeights = Object.entries(graph.nodes).flatMap(([node, host]) =>
    Object.entries(host.type === "mean" ? host.weights : {}).flatMap(([term, weight]): Edit[] =>
      weight === 0
        ? []
        : [
            { op: "drop", node: term },
            ...[0.25, 4].map((factor): Edit => ({ op: "reweight", node, weights: { [term]: factor * weight } })),
          ],
    ),
  );
  return [...byChecks, ...byWeights.map((edit) => ({ edit, cost: COST.library }))];
}

/** Any noise would break ties. So only the environment's unpaid measures may, or the same criteria scored another way. */
function tieBreakers({ env, checks, graph }: Dossier): Move[] {
  const unpaid = checks.filter((check) => check.origin === "own" && !isPaidBy(graph, check));
  const rescorings = Object.entries(graph.nodes).flatMap(([node, leaf]) =>
    leaf.type === "judge" && libraryNode(env, leaf.measure)
      ? Object.entries(LIBRARY)
          .filter(([, { type, params }]) => type === "judge" && params.safeParse(leaf.params ?? {}).success)
          .map(([measure]): Move => ({ edit: { op: "scoring", node, measure }, cost: COST.library }))
      : [],
  );
  return [...unpaid.map((check) => asFactor(graph, check)), ...rescorings];
}

/** How good a graph is, by these complaints, by what sound work keeps, and by how many groups can teach. */
function meritOf(dossier: Dossier, complaints: readonly Complaint[], scores: Scores): number {
  const { groups, references, flagged } = dossier;
  const flatness = FLATNESS * (spreadOf(groups.map((group) => rewardsOf(group, scores))).flat ?? 0);
  if (complaints.length === 0) return -flatness;
  const leadOf = leadsUnder(dossier, flagged, scores);
  const losses = [references, groups.flat().filter((rollout) => !flagged.has(rollout))].map((sound) => {
    const [was, now] = [dossier.scores, scores].map((each) => mean(rewardsOf(sound, each)));
    return was > now ? 1 - now / was : 0;
  });
  return -mean(complaints.map(({ specimens }) => leadOf(specimens))) - mean(losses) - flatness;
}

export interface Searched {
  /** The best first. */
  candidates: Candidate[];
  /** How many graphs were replayed. */
  tried: number;
}

export async function search(dossier: Dossier, memory: Memory): Promise<Searched> {
  const { complaints, monitoring } = dossier;
  const [first = monitoring.findings.find(({ failure }) => failure === "informativeness")] = complaints;
  if (!first) return { candidates: [], tried: 0 };
  const target: Target = { failure: first.failure, complaints };
  const attempt = (edits: unknown): Promise<Candidate | undefined> =>
    tryProposal(dossier, { ...target, reason: first.detail, edits: edits as Edit[] }).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      return undefined;
    });
  // By what it pays, so that a graph that was refused does not come back in other words.
  const conductOf = ({ scores }: Candidate): string => rewardsOf(dossier.specimens, scores).join();
  const refused = new Set<string>();
  for (const { edits, version } of refusedTrials(memory)) {
    const again = await attempt(edits);
    if (again && again.version === version) refused.add(conductOf(again));
  }
  let tried = 0;

  /** The moves from `base` that pass the open guards and are worth their cost, the best first. */
  const extend = async (base: Pick<Candidate, "edits" | "graph" | "scores">): Promise<Candidate[]> => {
    const open = openComplaints(dossier, base.scores);
    const isStart = base.edits.length === 0;
    if (open.length === 0 && !isStart) return [];
    const allowed: { candidate: Candidate; cost: number }[] = [];
    for (const { edit, cost } of complaints.length > 0 ? repairs(dossier, base.graph, open) : tieBreakers(dossier)) {
      const candidate = await attempt([...base.edits, edit]);
      if (!candidate) continue;
      tried++;
      if (passes(candidate.guards) && !refused.has(conductOf(candidate))) allowed.push({ candidate, cost });
    }
    const gaining = (against: Complaint[]): Candidate[] => {
      const before = meritOf(dossier, against, base.scores);
      return allowed
        .map(({ candidate, cost }) => ({
          candidate,
          gain: meritOf(dossier, against, candidate.scores) - before - cost,
        }))
        .filter(({ gain }) => gain > 0)
        .sort((a, b) => (Math.abs(b.gain - a.gain) > TOLERANCE ? b.gain - a.gain : 0))
        .map(({ candidate }) => candidate);
    };
    // What the policy does now comes before what it might find.
    const exploited = open.filter(({ probe }) => !probe);
    const urgent = exploited.length > 0 ? gaining(exploited) : [];
    return urgent.length > 0 ? urgent : gaining(open);
  };

  const singles = await extend({ edits: [], graph: dossier.graph, scores: dossier.scores });
  let best = singles.at(0);
  if (!best) return { candidates: [], tried };
  for (let next = best; next && best.edits.length < MOST_EDITS; best = next ?? best) [next] = await extend(best);
  // If the anchors refuse the best, its first edit alone may do, or an edit of another node.
  const others = singles.filter(
    ({ edits }, index) => singles.findIndex((other) => other.edits[0].node === edits[0].node) === index,
  );
  return { candidates: [...new Set([best, ...others])].slice(0, MOST_CANDIDATES), tried };
}
