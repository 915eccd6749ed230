import type { Episode } from "../../core/environment.ts";
import { unknownChoice } from "../../core/errors.ts";
import type { Message, ToolCall } from "../../core/messages.ts";
import { LIMITS } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { argumentsOf } from "../../core/tools.ts";
import type { Outcome } from "./reward.ts";
import type { Secret } from "./rules.ts";
import type { Game } from "./server.ts";
import { type Observed, Refusal } from "./session.ts";
import { messagesSchema, observationText, openingOf, resultText } from "./view.ts";

/** Servers hang up on a frame of many megabytes, which would look like an outage. */
const LONGEST_ACTION = 2 ** 20;

/** The protocol does not say whose fault an exception in a step is. An action can cause one, so it is scored. */
const POLICY_ERRORS = ["VALIDATION_ERROR", "EXECUTION_ERROR", "INVALID_JSON"];

/** OpenEnv ends the session when it cannot serialise its complaint about an action, as after any custom validator. */
const isFatalComplaint = ({ code, detail }: Refusal): boolean => code === "SESSION_ERROR" && /serializ/i.test(detail);

const REOPENED = "The episode has begun in another way than was shown:";
const warned = new Set<string>();

const noOutcome = (): Outcome => ({ rewards: [], steps: 0, refused: 0, end: undefined });

function record(outcome: Outcome, { observation, metadata, reward, done }: Observed): void {
  const { status, error } = { ...observation, ...metadata };
  if (done && status === "unscored") throw new Error(`the server could not score the episode: ${error}`);
  outcome.steps++;
  if (typeof reward === "number") outcome.rewards.push(reward);
  if (done) outcome.end = "done";
}

/** Each tool call is a step, and a reply with none ends the episode. */
export function callingEpisode(game: Game, task: Task<Secret>): Episode<Outcome> {
  const { form, opening, rules } = task.secret;
  const names = task.tools.map((tool) => tool.function.name);
  const outcome = noOutcome();
  let isPromptStale = openingOf(game.first, rules) !== opening;
  outcome.reopened = isPromptStale;
  if (isPromptStale && !warned.has(task.env)) {
    warned.add(task.env);
    process.emitWarning(
      `${task.env} does not repeat its first observation for a seed. The policy is shown the real one, ` +
        "but the samples of a task differ, and such episodes cannot be scored again.",
    );
  }

  const refuse = (reason: string): string => {
    outcome.refused++;
    return `Error: ${reason}`;
  };

  async function answer(call: ToolCall): Promise<string> {
    const { name, arguments: text } = call.function;
    if (outcome.end) return "Error: the episode is over";
    if (!names.includes(name)) return refuse(unknownChoice("tool", name, names));
    if (text.length > LONGEST_ACTION) return refuse(`the arguments may have ${LONGEST_ACTION} characters`);
    if (!argumentsOf(call)) return refuse("the arguments must be one JSON object");
    const args = text.trim() || "{}";
    let observed: Observed;
    try {
      observed = await game.step(
        form === "action" ? args : `{"type":"call_tool","tool_name":${JSON.stringify(name)},"arguments":${args}}`,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isFatalComplaint(error)) outcome.end = "broken";
      else if (!POLICY_ERRORS.includes(error.code)) throw error;
      return refuse(error.detail);
    }
    const failure = form === "tools" ? observed.observation.error : undefined;
    if (Object(failure).error_type === "transport_error")
      throw new Error(`the server could not reach its tool: ${Object(failure).message}`);
    // A call that failed and cost nothing is no step, or it would be a free way to run out the clock.
    if (failure && !observed.done && !observed.reward) outcome.refused++;
    else record(outcome, observed);
    if (outcome.steps >= rules.steps) outcome.end ??= "steps";
    return (form === "tools" ? resultText : observationText)(observed.observation, rules);
  }

  return {
    async step({ tool_calls: calls = [] }) {
      const messages: Message[] = [];
      for (const call of calls) {
        const content = isPromptStale ? "Error: nothing was done" : await answer(call);
        messages.push({ role: "tool", tool_call_id: call.id, content });
      }
      if (isPromptStale) {
        isPromptStale = false;
        const content = `${REOPENED}\n${observationText(game.first.observation, rules)}`;
        return { messages: [...messages, { role: "user", content }], done: false };
      }
      const done = calls.length === 0 || outcome.end !== undefined;
      return { messages, done, limit: outcome.end === "steps" ? "turn-limit" : undefined };
    },
    evidence: () => outcome,
    close: game.close,
  };
}

/** The server takes whole turns and answers every mistake in them itself, so any error is a fault. */
export async function messagingEpisode(game: Game, task: Task<Secret>): Promise<Episode<Outcome>> {
  if (openingOf(game.first, task.secret.rules) !== task.secret.opening) {
    await game.close();
    throw new Error("the server now gives another task for this seed; serve the same tasks, or generate anew");
  }
  const outcome = noOutcome();
  const send = async (action: object): Promise<Observed> => {
    const observed = await game.step(JSON.stringify(action));
    record(outcome, observed);
    return observed;
  };
  return {
    async step(message) {
      const { observation, done } = await send({ type: "message", message });
      const limit = LIMITS.find((limit) => limit === observation.ending);
      return { messages: messagesSchema.parse(observation).messages, done, limit };
    },
    async evidence(ending) {
      if (!outcome.end) await send({ type: "finish", ending });
      return outcome;
    },
    close: game.close,
  };
}

/** Turns that answered other observations would get a reward that they never earned. */
export function diverges(recorded: readonly Message[], replayed: readonly Message[]): string | undefined {
  const isReopened = [...recorded, ...replayed].some(
    ({ role, content }) => role === "user" && content.startsWith(REOPENED),
  );
  const [before, after] = [recorded, replayed].map((all) => all.filter(({ role }) => role === "tool"));
  const isSame = before.every(({ content }, index) => index >= after.length || content === after[index].content);
  return isSame && !isReopened ? undefined : "the server does not repeat this episode, so it cannot be scored again";
}
