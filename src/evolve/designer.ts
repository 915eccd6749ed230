import { z } from "zod";
import { findJson } from "../core/answer.ts";
import { ContextLimitError, InputError, isInterruption, messageOf, unknownChoice } from "../core/errors.ts";
import { mean } from "../core/lists.ts";
import type { Message } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import { callTool, defineTool, describeTools, type Toolbox, ToolError, toolCall } from "../core/tools.ts";
import { briefing, clip, Exhibits, INSTRUCTIONS, textOf, toJson } from "./briefing.ts";
import { type Candidate, type Invalid, MOST_CANDIDATES, tryProposal } from "./candidate.ts";
import type { Dossier } from "./dossier.ts";
import { diffGraphs, editSchema, MOST_EDITS } from "./edits.ts";
import { FAILURES } from "./findings.ts";
import type { Memory } from "./memory.ts";
import { rewardsOf, type Specimen } from "./replay.ts";

/** A model as the designer. Its tools reach the dossier, and nothing else. */

const MOST_TURNS = 8;
const MOST_INVALID = 3;
const PAGE = 20;
const LONGEST_READING = 8000;

const candidateSchema = z.object({
  failure: z.enum(FAILURES),
  reason: z.string().max(2000).describe("what is wrong, and how the edits mend it"),
  flagged: z.array(z.string()).default([]).describe("ids of rollouts that are paid too well, beyond the complaints"),
  edits: z.array(editSchema).min(1).max(MOST_EDITS),
});

export interface Designed {
  candidates: Candidate[];
  invalid: Invalid[];
  /** Why the designer came to no proposal. */
  error?: string;
}

function toolsFor(exhibits: Exhibits, hand: (candidates: Candidate[]) => void): Toolbox {
  const { dossier } = exhibits;
  const find = (id: string): Specimen => {
    const found = exhibits.byId.get(id);
    if (!found) throw new ToolError(unknownChoice("rollout", id, exhibits.byId.keys()));
    return found;
  };
  const replayed = async ({ flagged, ...given }: z.infer<typeof candidateSchema>): Promise<Candidate> => {
    const specimens = flagged.map(find);
    const own = { failure: given.failure, detail: given.reason, evidence: [], specimens };
    const complaints = [...(specimens.length > 0 ? [own] : []), ...dossier.complaints];
    return tryProposal(dossier, { ...given, complaints }).catch((error: unknown) => {
      throw error instanceof InputError ? new ToolError(error.message) : error;
    });
  };
  return {
    list_rollouts: defineTool({
      description: `The run's rollouts, the best paid first, ${PAGE} a page, each with an excerpt.`,
      parameters: z.object({ page: z.int().min(1).default(1) }),
      run({ page }) {
        const all = exhibits.ranked(dossier.groups.flat());
        const rollouts = all.slice((page - 1) * PAGE, page * PAGE).map((specimen) => exhibits.glance(specimen));
        return toJson({ pages: Math.ceil(all.length / PAGE), rollouts });
      },
    }),
    read_rollouts: defineTool({
      description: "Transcripts, with each node's value and the outside checks. g2.3 is the third rollout of group 2.",
      parameters: z.object({ ids: z.array(z.string()).min(1).max(8) }),
      run: ({ ids }) =>
        toJson(
          ids.map(find).map((specimen, index) => ({
            id: ids[index],
            ...dossier.scores.get(specimen),
            checks: exhibits.checksOf(specimen),
            messages: specimen.messages.map((message, _, { length }) => ({
              role: message.role,
              text: clip(textOf(message), Math.max(200, LONGEST_READING / length)),
            })),
          })),
        ),
    }),
    try_edits: defineTool({
      description:
        "Replays the run and the probes under a candidate, and gives the guards that need no hidden examples.",
      parameters: candidateSchema,
      async run(given) {
        const { graph, guards, scores, complaints } = await replayed(given);
        const meansOf = (specimens: readonly Specimen[]) =>
          [dossier.scores, scores].map((each) => mean(rewardsOf(specimens, each)));
        return toJson({
          diff: diffGraphs(dossier.graph, graph),
          guards,
          meanRewardBeforeAndAfter: {
            rollouts: meansOf(dossier.groups.flat()),
            reference: meansOf(dossier.references),
            complaints: complaints.map(({ detail, specimens }) => [detail, ...meansOf(specimens)]),
          },
        });
      },
    }),
    propose: defineTool({
      description: "Hands in the candidates, the best first, and ends the round. An empty list keeps the graph.",
      parameters: z.object({ candidates: z.array(candidateSchema).max(MOST_CANDIDATES) }),
      async run({ candidates }) {
        const made: Candidate[] = [];
        for (const [index, given] of candidates.entries()) {
          const candidate = await replayed(given).catch((error: unknown) => {
            throw error instanceof ToolError ? new ToolError(`candidate ${index + 1}: ${error.message}`) : error;
          });
          made.push(candidate);
        }
        hand(made);
        return "Received.";
      },
    }),
  };
}

/** An invalid proposal goes back to the model with the reason, and it may try again while it has turns. */
export async function design(dossier: Dossier, memory: Memory, model: Model, seed = 0): Promise<Designed> {
  const { signal, onWarning } = dossier.replay.options;
  const exhibits = new Exhibits(dossier);
  const invalid: Invalid[] = [];
  let candidates: Candidate[] | undefined;
  const toolbox = toolsFor(exhibits, (made) => {
    candidates ??= made;
  });
  const tools = describeTools(toolbox);
  const messages: Message[] = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: briefing(exhibits, memory) },
  ];
  const givenUp = (error: string): Designed => ({ candidates: [], invalid, error });
  for (let turn = 1; turn <= MOST_TURNS; turn++) {
    let reply: Awaited<ReturnType<Model["complete"]>>;
    try {
      reply = await model.complete({ messages: messages.slice(), tools, key: `designer ${seed}`, signal });
    } catch (error) {
      if (isInterruption(error) || signal?.aborted) throw error;
      return givenUp(`${error instanceof ContextLimitError ? "its window is too small: " : ""}${messageOf(error)}`);
    }
    const { usage: _, ...message } = reply;
    if (message.truncated) return givenUp("its token limit cut it off");
    messages.push(message);
    // The arguments of propose, as plain JSON, are easier to write by hand.
    const written = message.tool_calls?.length ? undefined : findJson(message.content);
    const calls = written === undefined ? (message.tool_calls ?? []) : [toolCall("written", "propose", written)];
    if (calls.length === 0) return givenUp("its reply calls no tool, and holds no JSON");
    for (const call of calls) {
      const result = await callTool(toolbox, call);
      if (candidates) return { candidates, invalid };
      if (call.function.name === "propose") {
        const error = result.content.replace(/^Error: /, "");
        onWarning?.(`the designer's proposal is invalid, and the graph stays: ${error}`);
        if (invalid.push({ edits: clip(call.function.arguments, 2000), error }) === MOST_INVALID)
          return { candidates: [], invalid };
      }
      messages.push(written === undefined ? result : { role: "user", content: result.content });
    }
    if (turn === MOST_TURNS - 1) messages.push({ role: "user", content: "This is your last turn: call propose." });
  }
  return givenUp(`it made no valid proposal in ${MOST_TURNS} turns`);
}
