import { InputError, quote } from "../core/errors.ts";
import type { RewardGraph } from "../core/reward.ts";
import { paidLeaves, usesJudge } from "../reward/graph.ts";
import { createScorer } from "../reward/scorer.ts";
import type { Dossier } from "./dossier.ts";
import { applyEdits, type Edit } from "./edits.ts";
import { type Guard, openGuards, type Target } from "./guards.ts";
import type { Scores } from "./replay.ts";

export const MOST_CANDIDATES = 3;

/** What a designer hands in. */
export interface Proposal extends Target {
  reason: string;
  edits: Edit[];
}

/** A proposal that made no graph, and why. */
export interface Invalid {
  edits?: unknown;
  error: string;
}

/** A proposal after matched replay on the run and the probes. */
export interface Candidate extends Proposal {
  graph: RewardGraph;
  version: string;
  scores: Scores;
  guards: Guard[];
}

/** Throws an `InputError` where the edits are invalid. */
function editedGraph({ env, graph, replay, holdOut }: Dossier, edits: readonly Edit[]): RewardGraph {
  const edited = applyEdits(graph, edits, env);
  if (usesJudge(edited) && !replay.options.judge) throw new InputError("there is no judge, so no node can ask one");
  const countHeld = (each: RewardGraph, name: string) =>
    paidLeaves(each).filter(({ measure }) => measure === name).length;
  const held = holdOut.find((name) => countHeld(edited, name) > countHeld(graph, name));
  if (held !== undefined) throw new InputError(`the measure ${quote(held)} is held out, and may not be paid for`);
  return edited;
}

export async function tryProposal(dossier: Dossier, proposal: Proposal): Promise<Candidate> {
  const graph = editedGraph(dossier, proposal.edits);
  const { version } = createScorer(dossier.env, { reward: graph, judge: dossier.replay.options.judge });
  const scores = await dossier.replay.score(dossier.specimens, graph);
  return { ...proposal, graph, version, scores, guards: openGuards(dossier, proposal, scores) };
}

export const passes = (guards: readonly Guard[]): boolean => guards.every(({ passed }) => passed);
