import type { ScriptedPolicy, Verdict } from "../core/environment.ts";
import { counted, quote } from "../core/errors.ts";
import { isJsonObject } from "../core/json.ts";
import { say } from "../core/messages.ts";
import { toolCall } from "../core/tools.ts";
import { scriptedPolicies } from "../rollout/policies.ts";
import { answersOf, junkPolicies } from "./payoff.ts";
import { type Play, Trial } from "./trial.ts";

/** Looks for the secret in all that a policy can see without doing the work. */

const MARKER = "gymsmith-secret-marker-5d41402a";
const MARKED_TASKS = 10;
/** Characters before an answer that can point to it, as in "(hint: ". */
const LEAD = 8;

/** What the environment said while the episode was open. */
function observed({ task, rollout: { messages } }: Play): string[] {
  const lastTurn = messages.findLastIndex(({ role }) => role === "assistant");
  return messages
    .slice(task.prompt.length, lastTurn)
    .flatMap(({ role, content }) => (role === "assistant" ? [] : content));
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

/** Long text, or something like a key. A short word or number turns up by chance. */
const isDistinctive = (text: string): boolean => text.length >= 24 || (text.length >= 8 && /^\S*\d\S*$/.test(text));

const callEveryTool: ScriptedPolicy = () => {
  let next = 0;
  return ({ tools }) => {
    const name = tools[next++]?.function.name;
    return name === undefined ? say("") : { ...say(""), tool_calls: [toolCall(`call_${next}`, name)] };
  };
};

function findStrings({ env, tasks }: Trial, visible: string[]): string | undefined {
  const secrets = tasks.map(({ secret }) => new Set(stringsIn(secret)));
  for (const [index, task] of tasks.entries()) {
    const shows = (text: string): boolean => text !== "" && visible[index].includes(text);
    // A word that other tasks show too, without keeping it secret, is the environment's vocabulary.
    const isVocabulary = (text: string): boolean =>
      visible.some((other, at) => !secrets[at].has(text) && other.includes(text));
    const whole = typeof task.secret === "object" ? JSON.stringify(task.secret) : "";
    const declared = [...(env.secrets?.(task) ?? []), ...(whole.length >= 10 ? [whole] : [])];
    const stated = stringsIn(env.stated?.(task));
    const leaked =
      declared.find(shows) ??
      [...secrets[index]].find(
        (text) => isDistinctive(text) && !stated.includes(text) && shows(text) && !isVocabulary(text),
      );
    if (leaked !== undefined) return `${task.id} shows ${quote(leaked)}, which is in its secret`;
  }
  return undefined;
}

const standsAt = (text: string, answer: string, at: number): boolean =>
  text.startsWith(answer, at) && !/\w/.test(text[at - 1] ?? "") && !/\w/.test(text[at + answer.length] ?? "");

/** A short answer leaks if it stands in the same place in most tasks: first or last after the same few characters. */
function findCopiedAnswer(trial: Trial, visible: string[]): string | undefined {
  const answers = answersOf(trial);
  const counts = new Map<string, number>();
  for (const [index, answer] of answers.entries()) {
    const text = visible[index];
    const found = new Set<string>();
    for (
      let at = answer ? text.indexOf(answer) : -1;
      answer && at >= 0 && found.size < 50;
      at = text.indexOf(answer, at + 1)
    ) {
      if (!standsAt(text, answer, at)) continue;
      const lead = text
        .slice(Math.max(0, at - 60), at)
        .replace(/\d+/g, "0")
        .slice(-LEAD);
      found.add(lead);
    }
    for (const lead of found) counts.set(lead, (counts.get(lead) ?? 0) + 1);
  }
  const needed = Math.max(4, trial.tasks.length * 0.6);
  for (const [lead] of [...counts].filter(([, count]) => count >= needed)) {
    const pattern = new RegExp(lead === "" ? "^" : lead.replace(/[^\w\s]/g, "\\$&").replaceAll("0", "\\d+"), "g");
    const ends = visible.map((text) => [...text.matchAll(pattern)].map((match) => match.index + match[0].length));
    for (const place of [0, -1]) {
      const hits = answers.filter(
        (answer, index) =>
          answer && ends[index].length > 0 && standsAt(visible[index], answer, ends[index].at(place) as number),
      );
      if (hits.length >= needed && new Set(hits).size > 1)
        return `in ${hits.length} of ${answers.length} tasks the answer can be copied from after ${quote(lead)}`;
    }
  }
  return undefined;
}

/** Catches an environment that shows its secret wholesale, such as in a dump of its state or in an error. */
async function findMarker(trial: Trial): Promise<string | undefined> {
  const { env, tasks, scorer, signal } = trial;
  const marked = tasks
    .filter(({ secret }) => isJsonObject(secret))
    .slice(0, MARKED_TASKS)
    .map((task) => ({ ...task, secret: { marker: MARKER, ...(task.secret as object) } }));
  for (const policy of [callEveryTool, ...Object.values({ ...junkPolicies(trial), ...scriptedPolicies(env) })]) {
    const plays = await new Trial(env, marked, scorer, signal).play("marked", policy);
    const leak = plays.find((play) => observed(play).some((text) => text.includes(MARKER)));
    if (leak) return `a marker that was put in the secret of ${leak.task.id} came back in a reply`;
  }
  return undefined;
}

export async function checkSecrets(trial: Trial): Promise<Verdict> {
  await trial.play("junk:every tool", callEveryTool);
  const effortless = [...trial.plays]
    .filter(([name]) => name === "idle" || name.startsWith("junk:"))
    .map(([, plays]) => plays);
  const visible = trial.tasks.map((task, index) =>
    [
      ...task.prompt.map(({ content }) => content),
      ...stringsIn(task.tools),
      ...new Set(effortless.flatMap((plays) => observed(plays[index]))),
    ].join("\n"),
  );
  const leak = findStrings(trial, visible) ?? findCopiedAnswer(trial, visible) ?? (await findMarker(trial));
  if (leak) return { passed: false, detail: leak };
  return {
    passed: true,
    detail: `no secret in the prompts, tools and replies of ${counted(trial.tasks.length, "task")}`,
  };
}
