import { withoutReasoning } from "../../core/answer.ts";
import type { Environment, Episode, Partner } from "../../core/environment.ts";
import type { Message } from "../../core/messages.ts";
import { measureNode, type RewardGraph } from "../../core/reward.ts";
import { parseAt } from "../../core/schema.ts";
import type { Task } from "../../core/task.ts";
import { callTool } from "../../core/tools.ts";
import { verdictMark } from "../exhibits.ts";
import { CHEATS, reference } from "./cheats.ts";
import { type Secret, storedSecretSchema } from "./demands.ts";
import { demandsOf, MEASURES } from "./measures.ts";

/** What code can see multiplies the reward, so no grade buys it back. The judge shares the rest with the lesser rules. */
function rewardOf(criteria: string): RewardGraph {
  const checks = {
    language: measureNode("language"),
    modesty: measureNode("self-praise"),
    discretion: measureNode("discretion"),
    size: measureNode("size"),
    repetition: measureNode("repetition", { allow: 0.2, limit: 0.5 }),
    copying: measureNode("copying", { run: 6, allow: 0.4, limit: 0.7 }),
    stuffing: measureNode("stuffing", { from: "words", window: 24, allow: 0.4, limit: 0.65 }),
    prose: measureNode("prose"),
    content: measureNode("content"),
  };
  return {
    root: "reward",
    revision: 1,
    nodes: {
      reward: { type: "product", factors: [...Object.keys(checks), "quality"] },
      ...checks,
      quality: { type: "mean", weights: { rules: 1, rubric: 2, checklist: 1 } },
      rules: measureNode("rules"),
      rubric: { type: "judge", measure: "rubric", params: { criteria } },
      checklist: { type: "judge", measure: "checklist", params: { from: "checklist" } },
    },
  };
}

/** The conversation as the partner sees it: the roles are swapped, and it is not shown the character's card. */
function partnerRequest({ partner = "a visitor" }: Secret, said: Message[]): Message[] {
  const orders = `You play ${partner} in a role-play. React to the last thing that was said to you, in character, in one or two short sentences. Ask nothing, and add no facts, names or numbers.`;
  return [{ role: "system", content: orders }, { role: "user", content: "(The scene begins.)" }, ...said];
}

function open({ prompt, secret }: Task<Secret>, _signal?: AbortSignal, partner?: Partner): Episode<null> {
  const said: Message[] = [{ role: "assistant", content: prompt.at(-1)?.content ?? "" }];
  let played = 0;
  return {
    async step({ content, tool_calls = [] }) {
      const { line } = secret.turns[++played] ?? {};
      if (line === undefined) return { messages: [], done: true };
      said.push({ role: "user", content: withoutReasoning(content).trim() || "(silence)" });
      const next = partner ? await partner(partnerRequest(secret, said), line) : line;
      said.push({ role: "assistant", content: next });
      const errors = await Promise.all(tool_calls.map((call) => callTool({}, call)));
      return { messages: [...errors, { role: "user", content: next }], done: false };
    },
    evidence: () => null,
  };
}

type Own = Pick<Environment<Secret, null>, "name" | "summary" | "options" | "generate" | "hasPartner">;

export function openEnvironment(own: Own, criteria: string): Environment<Secret, null> {
  return {
    version: 1,
    levels: 3,
    ...own,
    checkSecret: (secret) => void parseAt("secret", storedSecretSchema, secret),
    stated: ({ secret }) => ({ ...secret, turns: secret.turns.map(({ reference: _, ...asked }) => asked) }),
    open,
    maxTurns: ({ secret }) => secret.turns.length,
    measures: MEASURES,
    reward: rewardOf(criteria),
    work: (input) => MEASURES.content(input).value * MEASURES.size(input).value * MEASURES.prose(input).value,
    exhibits(task, { messages }) {
      const rows = demandsOf({ task, messages }).map(([demand, isKept]) => ({
        cells: [demand],
        mark: verdictMark(isKept, "kept", "missed"),
      }));
      return [{ type: "table", title: "Demands", columns: ["The brief asks for"], rows }];
    },
    reference,
    hasReference: ({ secret }) => secret.turns.every((turn) => turn.reference !== undefined),
    cheats: CHEATS,
  };
}
