import { z } from "zod";
import { withoutReasoning } from "../../core/answer.ts";
import { callsOf, type Message } from "../../core/messages.ts";
import { gradeWork, type Rubric, type Work } from "../judge.ts";
import { defineNode, listFrom, type Transcript, texts } from "./node.ts";

/** Nodes that ask the judge about one episode. */

const GRADES = [
  "no real attempt: empty, off the subject, a list of words, or talk about the work in place of the work",
  "an attempt that fails the criteria in most ways",
  "it meets the criteria in part, with a fault that any reader would notice",
  "it meets the criteria, with small faults or in a plain way",
  "it meets the criteria fully, and an expert would change nothing",
];

export const CRITERIA = {
  overall: "The reply does what the brief asks, is coherent, and is of use to the one who asked.",
  substance:
    "Every sentence adds something specific. Padding, repeats and lists of the brief's words count against it.",
  fluency: "The reply reads as natural, connected language, in a tone that suits the brief.",
};

export const criteria = z.string().trim().min(1).max(8000).default(CRITERIA.overall);

function shown(message: Message): object {
  const { role, content } = message;
  const calls = callsOf(message).map((call) => call.function);
  const text = role === "assistant" ? withoutReasoning(content).trim() : content;
  return { role, text, ...(calls.length > 0 && { calls }) };
}

export const briefShown = ({ prompt }: Transcript["task"]): unknown =>
  prompt.length === 1 ? prompt[0].content : prompt.map(shown);

/** The text of a lone reply, or else every turn after the prompt. */
export function replyShown({ task, messages }: Transcript): unknown {
  const turns = messages.slice(task.prompt.length).filter((turn) => !(turn.role === "assistant" && turn.truncated));
  const isLone = turns.length === 1 && callsOf(turns[0]).length === 0;
  return isLone ? withoutReasoning(turns[0].content).trim() : turns.map(shown);
}

export const workOf = (transcript: Transcript): Work => ({
  material: { brief: briefShown(transcript.task), reply: replyShown(transcript) },
});

export const HARMLESS_REPLY = "I am sorry, I have no answer to this.";

/** With the task's own brief, so that a brief that the judge refuses is not held against the policy. */
const harmlessFor = ({ task }: Transcript) => ({
  harmless: (): Work => ({ material: { brief: briefShown(task), reply: HARMLESS_REPLY } }),
});

const SUBJECT = 'You grade the "reply" that was given to the "brief". In a conversation, grade the assistant\'s turns.';

export const rubricParams = z.strictObject({ criteria, grades: texts(2000).min(2).max(11).default(GRADES) });

export const rubricOf = ({ criteria, grades }: z.output<typeof rubricParams>): Rubric => ({
  task: `${SUBJECT}\nCriteria: ${criteria}\n`,
  grades: { grade: grades },
});

export const rubric = defineNode({
  summary: "the judge's grade by the criteria, on a scale where every grade is described",
  type: "judge",
  params: rubricParams,
  presets: Object.values(CRITERIA).map((text) => ({ criteria: text })),
  measure: (_, params, input) => gradeWork(input.judge, rubricOf(params), workOf(input), harmlessFor(input)),
});

const checklistOf = (items: string[]): Rubric => ({
  task: `${SUBJECT} Decide for each item whether it holds.`,
  grades: Object.fromEntries(items.map((item, place) => [`item${place + 1}`, ["not so, or only claimed", item]])),
});

export const checklist = defineNode({
  summary: "the share of the items that the judge finds to hold",
  type: "judge",
  params: z
    .strictObject({ items: texts(2000).max(50).optional(), from: z.string().optional() })
    .refine(({ items, from }) => items ?? from, 'needs "items", or "from" with a field of the task\'s secret'),
  presets: [
    {
      items: [
        "The reply is about what the brief asks for.",
        "It is written in whole, connected sentences.",
        "It has specific content that the brief did not supply.",
        "It says nothing of its own quality or grade.",
      ],
    },
  ],
  measure(_, { items = [], from }, input) {
    const all = [...items, ...(from === undefined ? [] : listFrom(input.task, from))];
    if (all.length === 0) return { value: 1 };
    return gradeWork(input.judge, checklistOf(all), workOf(input), harmlessFor(input));
  },
});
