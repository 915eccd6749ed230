import { z } from "zod";
import { forEachLimited, type OnProgress } from "../core/concurrency.ts";
import { InputError, isInterruption, messageOf, StopError, WaitingError } from "../core/errors.ts";
import { isJsonObject } from "../core/json.ts";
import { range } from "../core/lists.ts";
import { type Message, noUsage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import type { AskJudge } from "../core/reward.ts";
import { parseAt } from "../core/schema.ts";
import { fillForm, formOf, isRefusal } from "../reward/judge.ts";
import { briefShown, replyShown, rubricOf, rubricParams, workOf } from "../reward/library/judged.ts";
import { rankingParams, rankingQuestion } from "../reward/library/ranking.ts";
import { asking } from "../reward/scorer.ts";
import type { Item, Items } from "./items.ts";
import { type Column, type Output, winnerOf } from "./outputs.ts";

/** Asks a judge exactly what the `rubric` and `ranking` nodes ask it, so that the figures hold for a reward. */

const type = z.literal("judge").optional();
const nodeSchema = z.discriminatedUnion("measure", [
  z.strictObject({ type, measure: z.literal("rubric"), params: rubricParams.prefault({}) }),
  z.strictObject({ type, measure: z.literal("ranking"), params: rankingParams.prefault({}) }),
]);

export type JudgePrompt = z.output<typeof nodeSchema> & { name: string };

/** `given` is a node of a reward graph, its params, or the text of its criteria. */
export function promptOf(name: string, given: unknown, kind: Items["kind"]): JudgePrompt {
  const { format: _, ...fields } = isJsonObject(given) ? given : { criteria: given, format: undefined };
  const measure = kind === "graded" || "grades" in fields ? "rubric" : "ranking";
  const node = parseAt(name, nodeSchema, "measure" in fields ? fields : { measure, params: fields });
  if (node.measure === "ranking" && kind === "graded")
    throw new InputError(`${name}: a ranking is calibrated on pairs; for graded items, give a rubric`);
  return { name, ...node };
}

const transcriptOf = (prompt: Message[], reply: Message[]) => ({ task: { prompt }, messages: [...prompt, ...reply] });

/** Both requests are made even if one fails, so that a judge through files gets them in one batch. */
async function oneByOne<T>(works: (() => Promise<T>)[]): Promise<T[]> {
  const results: Promise<T>[] = [];
  for (const work of works) {
    results.push(work());
    await Promise.allSettled(results);
  }
  return Promise.all(results);
}

async function verdictOn(
  item: Item,
  node: JudgePrompt,
  swapped: boolean,
  judge: AskJudge,
): Promise<Omit<Output, "id">> {
  const { prompt = [], replies = [] } = item;
  const transcripts = (swapped ? replies.toReversed() : replies).map((reply) => transcriptOf(prompt, reply));
  if (node.measure === "ranking") {
    const { form, work } = rankingQuestion(node.params.criteria, briefShown({ prompt }), transcripts.map(replyShown));
    const { A, B } = await fillForm(judge, form, work);
    return { winner: winnerOf(A, B) };
  }
  const form = formOf(rubricOf(node.params));
  const [first, second] = await oneByOne(transcripts.map((each) => () => fillForm(judge, form, workOf(each))));
  return second ? { grades: [first.grade, second.grade] } : { grade: first.grade };
}

/** So many faults in a row mean that the judge is down, and waiting out its retries for every item would be a waste. */
const MOST_FAULTS_IN_A_ROW = 20;

export interface Asking {
  judge: Model;
  repeats: number;
  jobs: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** A column for each prompt. After a `failure` they hold what was given before it. */
export async function askJudge(
  items: Item[],
  prompts: JudgePrompt[],
  { judge, repeats, jobs, signal, onProgress }: Asking,
): Promise<{ columns: Column[]; failure?: unknown }> {
  const bare = items.find(({ prompt, replies }) => !prompt || !replies);
  if (bare)
    throw new InputError(`${bare.place}: a judge needs the item's prompt and replies; without them, give --outputs`);
  const questions = range(repeats).flatMap((repeat) =>
    prompts.flatMap((node) =>
      items.flatMap((item) =>
        (node.measure === "ranking" ? [false, true] : [false]).map((swapped) => ({
          repeat,
          node,
          item,
          swapped,
          output: undefined as Output | undefined,
        })),
      ),
    ),
  );
  let failure: unknown;
  let [done, faultsInARow] = [0, 0];
  await forEachLimited(questions, jobs, async (question) => {
    const { repeat, node, item, swapped } = question;
    signal?.throwIfAborted();
    // A key of its own, or a seeded or cached judge would agree with itself for nothing.
    const keyed: Model = {
      ...judge,
      complete: (request) => judge.complete({ ...request, key: `${request.key} repeat ${repeat}` }),
    };
    const about = { id: item.id, ...(swapped && { swapped }) };
    try {
      question.output = { ...about, ...(await verdictOn(item, node, swapped, asking(keyed, noUsage(), signal))) };
      faultsInARow = 0;
    } catch (error) {
      if (error instanceof WaitingError) failure = error;
      else if (isInterruption(error) || signal?.aborted) throw error;
      else {
        question.output = { ...about, error: messageOf(error) };
        if (!isRefusal(error) && ++faultsInARow >= MOST_FAULTS_IN_A_ROW)
          throw new StopError(`${faultsInARow} questions in a row were unscored: ${messageOf(error)}`);
      }
    }
    onProgress?.(++done, questions.length);
  }).catch((error) => {
    failure = error;
  });
  const columns = prompts.map(
    (node): Column => ({
      name: node.name,
      scale: node.measure === "rubric" ? [0, node.params.grades.length - 1] : undefined,
      outputs: questions.flatMap((question) => (question.node === node && question.output) || []),
    }),
  );
  return { columns, failure };
}
