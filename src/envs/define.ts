import { type AnswerType, answerKey, findAnswer, parseNumber } from "../core/answer.ts";
import type { Draw, Environment, Episode, TaskContent } from "../core/environment.ts";
import { InputError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import type { Message } from "../core/messages.ts";
import { graphOfMeasure, type Measurement } from "../core/reward.ts";
import { checkInteger } from "../core/schema.ts";
import { answerExhibit, replyOf } from "./exhibits.ts";

/** One reply ends the episode. The evidence is its text, which is empty if a limit cut it off. */
export function singleTurn(): Episode<string> {
  let reply = "";
  return {
    step(message) {
      reply = message.content;
      return { messages: [], done: true };
    },
    evidence: () => reply,
  };
}

/** 1 if the reply's last answer is `expected`, otherwise 0 with the cause. */
export function measureAnswer(reply: string, expected: string, type: AnswerType): Measurement {
  const wanted = answerKey(expected, type);
  if (wanted === undefined) throw new Error(`the task's answer is no ${type}`);
  const answer = findAnswer(reply);
  if (answer === undefined) return { value: 0, cause: "no-answer", reason: 'the reply has no line "Answer: ..."' };
  const given = answerKey(answer, type);
  if (given === undefined) return { value: 0, answer, cause: "malformed-answer", reason: `the answer is no ${type}` };
  return given === wanted ? { value: 1, answer } : { value: 0, answer, cause: "wrong-answer" };
}

function measureSecretAnswer(secret: unknown, reply: unknown): Measurement {
  const { answer, type } = Object(secret) as { answer?: unknown; type?: AnswerType };
  if (Array.isArray(answer)) return measureAnswer(String(reply), answer.join(", "), type ?? "list");
  if (typeof answer !== "string" && typeof answer !== "number") {
    throw new InputError("the default measure needs secret.answer, as a string, a number or a list of them");
  }
  const expected = String(answer);
  return measureAnswer(String(reply), expected, type ?? (parseNumber(expected) === undefined ? "name" : "number"));
}

const showSecretAnswer: Environment["exhibits"] = (task, rollout) => [
  answerExhibit(
    [Object(task.secret).answer].flat().join(", "),
    measureSecretAnswer(task.secret, replyOf(task, rollout)),
  ),
];

/** Starts a revision that was made from code, and not set by hand. */
export const CODE_REVISION = "code-";

type Content<Secret> = Omit<TaskContent<Secret>, "prompt"> & { prompt: string | Message[] };

export interface EnvironmentDefinition<Secret, Evidence>
  extends Partial<Omit<Environment<Secret, Evidence>, "generate">> {
  name: string;
  generate(draw: Draw): Content<Secret> | Promise<Content<Secret>>;
}

/** Fills in the defaults: one level, one turn, and a reward for the answer under `secret.answer`. */
export function defineEnvironment<Secret, Evidence = string>(
  definition: EnvironmentDefinition<Secret, Evidence>,
): Environment<Secret, Evidence> {
  const { name, version = 1, levels = 1 } = definition;
  if (typeof name !== "string" || name === "") throw new InputError("an environment needs a name");
  if (typeof definition.generate !== "function") throw new InputError(`environment ${name} needs a generate function`);
  const measures = definition.measures ?? {
    answer: ({ task, evidence }) => measureSecretAnswer(task.secret, evidence),
  };
  const [measure, ...others] = Object.keys(measures);
  if (others.length > 0 && !definition.reward) {
    throw new InputError(`environment ${name} has several measures, so it needs a reward graph that combines them`);
  }
  // Measures are code, so the reward's version follows their text, unless the author sets a revision.
  const code = [definition.open, ...Object.values(definition.measures ?? {})].map((part) =>
    `${part}`.replaceAll("\r", ""),
  );
  const revision = CODE_REVISION + shortHash(code);
  return {
    summary: name,
    open: singleTurn as () => Episode<never>,
    cheats: {},
    ...(!definition.measures && !definition.open && { exhibits: showSecretAnswer }),
    ...definition,
    version: checkInteger(`the version of ${name}`, version, 1),
    levels: checkInteger(`the levels of ${name}`, levels, 1),
    measures,
    reward: {
      revision,
      ...(definition.reward ?? graphOfMeasure(measure)),
    },
    async generate(draw) {
      const { prompt, ...rest } = await definition.generate(draw);
      if (rest.secret === undefined || !(typeof prompt === "string" || Array.isArray(prompt))) {
        throw new InputError(`environment ${name}: generate must return a prompt (text or messages) and a secret`);
      }
      return { ...rest, prompt: typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt };
    },
  };
}
