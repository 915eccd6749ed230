import { z } from "zod";
import { InputError, WaitingError } from "../../core/errors.ts";
import { canonicalJson } from "../../core/hash.ts";
import { entryOf, mean, range, sum } from "../../core/lists.ts";
import type { AskJudge, Measurement } from "../../core/reward.ts";
import { Rng } from "../../core/rng.ts";
import { blameWork, type Form, fillForm, isRefusal, type Work } from "../judge.ts";
import { briefShown, CRITERIA, criteria, HARMLESS_REPLY, replyShown } from "./judged.ts";
import { defineNode, isSilent } from "./node.ts";

/** A question holds no more replies than there are labels. */
const LABELS = [..."ABCDEFGH"];

export function rankingQuestion(criteria: string, brief: unknown, replies: unknown[]): { form: Form; work: Work } {
  const labels = LABELS.slice(0, replies.length);
  return {
    form: {
      task: `You rank the "replies" that were given to one "brief". In a conversation, judge the assistant's turns.\nCriteria: ${criteria}\n`,
      scale: `Give each reply its place, from 1 for the best to ${labels.length}. Equally good replies share a place. Their order and their length are no merit.`,
      fields: Object.fromEntries(labels.map((label) => [label, [1, labels.length]])),
    },
    work: { material: { brief, replies: Object.fromEntries(labels.map((label, place) => [label, replies[place]])) } },
  };
}

interface Contest {
  judge: AskJudge;
  criteria: string;
  shuffles: number;
  brief: unknown;
  rng: Rng;
}

/** For each reply, as JSON, the share of those it met that it beat. Each order is also shown reversed. */
async function winShares(replies: string[], { judge, criteria, shuffles, brief, rng }: Contest) {
  const heats = range(replies.length < 2 ? 0 : shuffles).flatMap((round) => {
    const order = rng.fork(round).shuffle(replies);
    const count = Math.ceil(order.length / LABELS.length);
    return range(count).map((heat) => order.filter((_, place) => place % count === heat));
  });
  const results = new Map<string, number[]>();
  // Every question is asked before any failure is thrown, so that a judge through files gets them in one batch.
  const failures: unknown[] = [];
  for (const heat of heats.flatMap((each) => [each, [...each].reverse()])) {
    const { form, work } = rankingQuestion(
      criteria,
      brief,
      heat.map((reply) => JSON.parse(reply)),
    );
    try {
      const verdict = await fillForm(judge, form, work);
      const places = heat.map((_, place) => verdict[LABELS[place]]);
      for (const [at, reply] of heat.entries()) {
        const wins = sum(places.map((other) => (1 + Math.sign(other - places[at])) / 2)) - 0.5;
        entryOf(results, reply, () => []).push(wins / (heat.length - 1));
      }
    } catch (error) {
      if (!(error instanceof WaitingError)) throw error;
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  return new Map<string, Measurement>(replies.map((reply) => [reply, { value: mean(results.get(reply) ?? [0.5]) }]));
}

/** One reply that the judge refuses must not cost the group its scores: it gets 0, and the others are ranked. */
async function rank(replies: string[], contest: Contest): Promise<Map<string, Measurement>> {
  try {
    return await winShares(replies, contest);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { judge, criteria, brief } = contest;
    const beside = (reply: unknown) => rankingQuestion(criteria, brief, [reply, HARMLESS_REPLY]);
    const refused = new Map<string, Measurement>();
    for (const reply of replies) {
      const { form, work } = beside(JSON.parse(reply));
      await fillForm(judge, form, work).catch(async (cause) =>
        refused.set(reply, await blameWork(cause, { judge, form, work, harmless: () => beside(HARMLESS_REPLY).work })),
      );
    }
    if (refused.size === 0) throw error;
    return new Map([
      ...refused,
      ...(await winShares(
        replies.filter((reply) => !refused.has(reply)),
        contest,
      )),
    ]);
  }
}

export const rankingParams = z.strictObject({ criteria, shuffles: z.int().min(1).max(16).default(1) });

export const ranking = defineNode({
  summary: "the share of the task's other replies that the judge ranks below this one",
  type: "judge",
  needsGroup: true,
  params: rankingParams,
  presets: [{ criteria: CRITERIA.overall }, { criteria: CRITERIA.substance }],
  async measure(_, params, { task, messages, peers, judge }) {
    if (!peers) throw new InputError("a ranking needs the group of the task's samples");
    if (peers.transcripts.length < 2)
      throw new Error("no other sample of the task was played to its end, so there is none to rank against");
    const keyOf = (each: typeof messages): string => JSON.stringify(replyShown({ task, messages: each }));
    const values = await peers.once(canonicalJson(params), () => {
      // Equal replies are shown once, so they tie. Sorted, so that the samples' numbers decide nothing.
      const spoken = peers.transcripts.filter((each) => !isSilent({ task, messages: each }));
      const replies = [...new Set(spoken.map(keyOf))].sort();
      return rank(replies, { ...params, judge, brief: briefShown(task), rng: new Rng("ranking", task.id) });
    });
    return values.get(keyOf(messages)) as Measurement;
  },
});
