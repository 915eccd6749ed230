import { findJson } from "../../core/answer.ts";
import type { Step } from "../../core/environment.ts";
import type { AssistantMessage, Message, ToolCall } from "../../core/messages.ts";
import type { Ending } from "../../core/rollout.ts";
import { describeIssue } from "../../core/schema.ts";
import { callTool, ToolError } from "../../core/tools.ts";
import type { Family } from "./family.ts";
import type { Game } from "./instance.ts";
import { type Evidence, Session } from "./session.ts";
import { callIn, numbered, rowLine, statusLine } from "./terse.ts";
import { toolboxOf } from "./toolbox.ts";

/** Carries a written plan out, up to its first bad step. */
function carryOut(session: Session, reply: string): Evidence["broken"] {
  const json = findJson(reply, (found) => Array.isArray(found) || "plan" in Object(found));
  const plan: unknown = Array.isArray(json) ? json : Object(json).plan;
  if (!Array.isArray(plan)) return { cause: "no-answer", reason: 'the reply has no JSON object with a list "plan"' };
  for (let index = 0; index < plan.length && !session.isOver; index++) {
    try {
      const parsed = plan[index] === null ? undefined : session.skin.decision.safeParse(plan[index]);
      if (parsed?.error) throw new ToolError(describeIssue(parsed.error));
      session.decide(parsed?.data ?? null);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { cause: "illegal-plan", reason: `step ${index + 1} was refused (${error.message.slice(0, 200)})` };
    }
  }
  return undefined;
}

export interface GameEpisode {
  session: Session;
  step(message: AssistantMessage): Promise<Step>;
  evidence(ending?: Ending): Evidence;
}

export function openEpisode(family: Family, game: Game, signal?: AbortSignal, toolsOf = toolboxOf): GameEpisode {
  const session = new Session(family, game);
  const { left, evidence } = session;
  const { free, paid } = toolsOf(session, signal);
  const toolbox = { ...free, ...paid };

  // Each call is paid for before the next runs, so many calls in one turn buy nothing.
  const answer = async (call: ToolCall): Promise<Message> => {
    if (session.isOver || left.actions === 0) {
      return { role: "tool", tool_call_id: call.id, content: "Error: the episode is over" };
    }
    const result = await callTool(toolbox, call);
    const isFree = Object.hasOwn(free, call.function.name) && !result.content.startsWith("Error:");
    if (isFree && left.freeCalls > 0) left.freeCalls--;
    else left.actions--;
    return result;
  };

  const answerTersely = async (call: ToolCall): Promise<Message> => {
    const [known, probes] = [new Set(session.known), left.probes];
    const { content } = await answer(call);
    if (content.startsWith("Error:")) return { role: "user", content: numbered(session.skin, content) };
    const seen = session.known.findLast((index) => !known.has(index));
    const isProbe = left.probes < probes && seen !== undefined;
    return { role: "user", content: isProbe ? rowLine(session, seen) : statusLine(session, seen) };
  };
  const isTerse = game.style === "terse";

  return {
    session,
    async step({ content, tool_calls: made = [] }) {
      evidence.turns++;
      const calls = isTerse ? [callIn(session, content) ?? []].flat() : made;
      if (calls.length === 0) {
        if (game.form === "written") evidence.broken = carryOut(session, content);
        return { messages: [], done: true };
      }
      const messages: Message[] = [];
      for (const call of calls) messages.push(await (isTerse ? answerTersely : answer)(call));
      if (isTerse && session.isOver) return { messages: [], done: true };
      if (session.isOver || left.actions > 0) return { messages, done: session.isOver };
      return { messages, done: true, limit: "turn-limit" };
    },
    // A turn that is cut off never reaches `step`.
    evidence: (ending) => (ending === "token-limit" ? { ...evidence, turns: evidence.turns + 1 } : evidence),
  };
}
