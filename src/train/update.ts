/** One GRPO update of one model. Every term of the objective is folded into a weight on each sampled token. */

import { mean, meanIfAny, sum } from "../core/lists.ts";
import type { Adam, Example, Loss } from "../models/learner/calls.ts";
import type { Dialogue } from "../models/learner/dialogue.ts";
import type { Learner } from "../models/learner/learner.ts";
import type { RlStage, Stage } from "./recipe.ts";

export interface Credited {
  dialogue: Dialogue;
  /** One a turn. */
  advantages: number[];
}

export interface Update {
  loss?: number;
  gradNorm?: number;
  /** To the reference, in nats a token. */
  kl?: number;
  /** The mean distance between a token's log-probability when sampled and when trained. */
  samplerGap?: number;
}

/** `step` counts from 1. */
export function adamAt(stage: Stage, step: number, steps: number, peak = stage.learningRate): Adam {
  const { warmup, decay, betas, weightDecay, maxGradNorm } = stage;
  const falling = decay === "linear" ? (steps - step + 1) / (steps - warmup) : 1;
  const learningRate = peak * (step <= warmup ? step / warmup : falling);
  return { learningRate, beta1: betas[0], beta2: betas[1], weightDecay, maxGradNorm };
}

/** Without a penalty the KL is only logged, from one group in so many. */
const KL_SAMPLING = 4;

type Objective = Pick<RlStage, "kl" | "clip" | "average" | "temperature" | "epochs">;

export async function update(learner: Learner, groups: Credited[][], stage: Objective, adam: Adam): Promise<Update> {
  const tokensOf = ({ dialogue }: Credited): number => sum(dialogue.sequences.map(({ targets }) => targets.length));
  const rollouts = groups.flat().filter((rollout) => tokensOf(rollout) > 0);
  if (rollouts.length === 0) return {};
  const tokens = sum(rollouts.map(tokensOf));

  const measured = groups.filter((_, index) => stage.kl > 0 || index % KL_SAMPLING === 0);
  const compared = measured.flat().flatMap(({ dialogue }) => dialogue.sequences);
  const bare = compared.map(({ ids, group, targets }) => ({ ids, group, targets }));
  const reference = await learner.call("reference", bare, stage.temperature);
  const logRatios = new Map(
    compared.map((sequence, index) => [sequence, sequence.logprobs.map((own, at) => reference[index][at] - own)]),
  );
  const divergences = [...logRatios.values()].flat().map((ratio) => Math.expm1(ratio) - ratio);
  const kl = meanIfAny(divergences);

  const examples = rollouts
    .flatMap((rollout) => {
      const scale = stage.average === "tokens" ? tokens : rollouts.length * tokensOf(rollout);
      return rollout.dialogue.sequences.map((sequence): Example => {
        const { turns, ...rest } = sequence;
        // The gradient of GRPO's estimate of the KL, exp(x) - x - 1, is that of an advantage of exp(x) - 1.
        const pull = (at: number): number => (stage.kl > 0 ? Math.expm1(logRatios.get(sequence)?.[at] ?? 0) : 0);
        return { ...rest, weights: turns.map((turn, at) => (rollout.advantages[turn] + stage.kl * pull(at)) / scale) };
      });
    })
    .filter(({ weights }) => weights.some((weight) => weight !== 0));
  // Momentum alone must not move the weights.
  if (examples.length === 0) return { kl };

  const [down, up = down] = [stage.clip].flat();
  const loss: Loss = { name: "ppo", low: 1 - down, high: 1 + up, temperature: stage.temperature };
  let first: Update | undefined;
  for (let epoch = 0; epoch < stage.epochs; epoch++) {
    const trained = await learner.call("backward", examples, loss);
    const gradNorm = (await learner.call("step", adam)) ?? undefined;
    const gaps = examples.flatMap(({ logprobs }, index) =>
      logprobs.map((own, at) => own - trained.logprobs[index][at]),
    );
    first ??= { loss: trained.loss, gradNorm, kl, samplerGap: mean(gaps.map(Math.abs)) };
  }
  return first as Update;
}
