import { findJson } from "../core/answer.ts";
import type { Environment } from "../core/environment.ts";
import { ContextLimitError, InputError, messageOf, NoVerdictError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { addUsage, type Usage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import type { AskJudge, Ended, RewardGraph } from "../core/reward.ts";
import { type Evaluation, evaluateGraph } from "./evaluate.ts";
import { checkGraph, paysJudge, rewardVersion, usesJudge, withoutJudges } from "./graph.ts";
import { LIBRARY_REVISION, libraryNode } from "./library/index.ts";

export interface ScorerOptions {
  /** In place of the environment's own graph. */
  reward?: RewardGraph;
  judge?: Model;
}

export interface Scorer {
  /** As it is evaluated: without a judge, the measured terms alone. */
  graph: RewardGraph;
  version: string;
  /** Judge nodes that would have moved the reward were left out. */
  lacksJudge: boolean;
  /** The reward compares the samples of a task, so each episode must be given their `group`. */
  needsGroup: boolean;
  /** What the judge spends is added to `usage`. */
  score(ended: Ended, usage: Usage, signal?: AbortSignal): Promise<Evaluation>;
}

const JUDGE_TRIES = 3;

/** Asks until the reply holds a verdict. What the judge spends is added to `usage`. */
export function asking(judge: Model, usage: Usage, signal: AbortSignal | undefined): AskJudge {
  return async ({ messages, images, schema, read }) => {
    let problem = "";
    for (let attempt = 0; attempt < JUDGE_TRIES; attempt++) {
      const reply = await judge
        .complete({ messages, images, tools: [], schema, key: `judge ${attempt}`, signal })
        .catch((error) => {
          throw error instanceof ContextLimitError
            ? new Error(`the judge's window is too small: ${error.message}`, { cause: error })
            : error;
        });
      addUsage(usage, reply.usage);
      try {
        return read(findJson(reply.content));
      } catch (error) {
        problem = reply.truncated ? "its token limit cut it off" : messageOf(error);
      }
    }
    throw new NoVerdictError(`the judge gave no verdict in ${JUDGE_TRIES} tries: ${problem}`);
  };
}

export function createScorer(env: Environment, { reward, judge }: ScorerOptions = {}): Scorer {
  const own = { revision: env.reward.revision, ...(reward ?? env.reward) };
  const whole = checkGraph(own, env, `the reward of ${env.name}`);
  const graph = judge || !usesJudge(whole) ? whole : withoutJudges(whole);
  if (!graph) throw new InputError(`the reward of ${env.name} cannot be made without a judge; give --judge MODEL`);
  const noJudge: AskJudge = () => {
    throw new InputError(`the reward of ${env.name}: a measure that asks the judge needs a node of type "judge"`);
  };
  const fromLibrary = Object.values(graph.nodes).flatMap(
    (node) => ("measure" in node && libraryNode(env, node.measure)) || [],
  );
  const version = rewardVersion(graph, judge?.name);
  return {
    graph,
    version: fromLibrary.length > 0 ? shortHash([version, LIBRARY_REVISION]) : version,
    lacksJudge: graph !== whole && paysJudge(whole),
    needsGroup: fromLibrary.some((node) => node.needsGroup),
    score: ({ task, evidence, messages, peers }, usage, signal) =>
      evaluateGraph(graph, ({ type, measure, params = {} }) => {
        const ask = judge && type === "judge" ? asking(judge, usage, signal) : noJudge;
        const input = { task, evidence, messages, peers, params, judge: ask };
        return libraryNode(env, measure)?.measure(input) ?? env.measures[measure](input);
      }),
  };
}
