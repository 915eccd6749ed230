/** Filters, order and pages of rollouts. The server runs this, and so does a report that is read from disk. */

import { lookup } from "../core/lists.ts";
import { callsOf, type Message } from "../core/messages.ts";
import { isFullReward, type Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { escapeRegExp } from "../core/text.ts";

export type TaskHead = Omit<Task, "prompt" | "tools" | "secret" | "module" | "source">;

export interface Row extends Pick<Rollout, "sample" | "reward" | "ending" | "notes" | "rewardVersion" | "step"> {
  task: TaskHead;
  error?: string;
}

/** What stands after the "?" of a view's address. */
export type Query = Readonly<Record<string, string | undefined>>;

export const PAGE_SIZE = 50;

export const OUTCOMES: Record<string, (row: Row) => boolean> = {
  "full reward": ({ reward }) => reward !== null && isFullReward(reward),
  "fell short": ({ reward }) => reward !== null && !isFullReward(reward),
  "no reward": ({ reward }) => reward === 0,
  "cut short": ({ ending }) => ending !== "finished" && ending !== "fault",
  unscored: ({ reward }) => reward === null,
};

/** Unscored rollouts come last in both orders of reward. */
export const ORDERS: Record<string, (a: Row, b: Row) => number> = {
  "lowest reward": (a, b) => (a.reward ?? 2) - (b.reward ?? 2),
  "highest reward": (a, b) => (b.reward ?? -1) - (a.reward ?? -1),
};
export const NEWEST_FIRST = "newest";

/** A task's value under a grouping: its environment, its level, a tag or an option. */
export function facetOf({ env, level, tags = {}, options = {} }: TaskHead, name: string): string | undefined {
  if (name === "env") return env;
  return (name === "level" ? level : (lookup(tags, name) ?? lookup(options, name)))?.toString();
}

/** `env` is a name or a prefix, and `by.NAME` is the value of a grouping. */
export function taskFilter(query: Query): (task: TaskHead) => boolean {
  const { env } = query;
  const prefix = `${env}/`;
  const facets = Object.keys(query).flatMap((key) => (key.startsWith("by.") ? [[key.slice(3), query[key]]] : []));
  return (task) =>
    (env === undefined || task.env === env || task.env.startsWith(prefix)) &&
    facets.every(([name = "", value]) => facetOf(task, name) === value);
}

/** As `report` counts them. */
export function causesOfRow({ reward, ending, notes }: Row): string[] {
  if (reward === null || isFullReward(reward)) return [];
  const causes = Object.values(notes).flatMap(({ cause }) => cause ?? []);
  return causes.length > 0 && (ending === "token-limit" || ending === "context-limit") ? [ending] : causes;
}

const textsOf = (message: Message): string[] => [
  message.content,
  ...callsOf(message).map(({ function: call }) => `${call.name} ${call.arguments}`),
  ...(message.role === "assistant" && message.reasoning ? [message.reasoning] : []),
];

export const patternOf = (text: string): RegExp => new RegExp(escapeRegExp(text), "i");

const EXCERPT = 160;

/** The words around a match, the latest turns first. Undefined if the rollout has none. */
export function findIn(rollout: Rollout, pattern: RegExp): string | undefined {
  const notes = Object.values(rollout.notes).flatMap((note): string[] => Object.values(note));
  const error = rollout.status === "unscored" ? [rollout.error] : [];
  for (const text of [...rollout.messages.toReversed().flatMap(textsOf), ...notes, ...error, rollout.task]) {
    const at = text.search(pattern);
    if (at >= 0) return `${at > 30 ? "…" : ""}${text.slice(Math.max(0, at - 30), at + EXCERPT)}`;
  }
  return undefined;
}

function lastWordsOf({ messages }: Rollout): string {
  const last = messages.findLast(({ role }) => role === "assistant");
  const [text = ""] = last ? textsOf(last).filter((each) => each.trim() !== "") : [];
  return text.trimStart().slice(0, EXCERPT);
}

export interface RolloutKey {
  task: string;
  sample: number;
}

export interface Listing {
  total: number;
  page: number;
  rows: (Row & { excerpt: string })[];
  /** The share of the run that a search has been through. */
  searched: number;
  /** Where the rollout stands that `task` and `sample` name. */
  place?: { position: number; previous?: RolloutKey; next?: RolloutKey };
}

export function pageOf<T>(items: readonly T[], { page: asked }: Query) {
  const page = Math.max(1, Math.min(Math.floor(Number(asked)) || 1, Math.ceil(items.length / PAGE_SIZE)));
  return { total: items.length, page, rows: items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) };
}

export const keyOf = ({ task, sample }: Row): RolloutKey => ({ task: task.id, sample });

/** `rows` are those that the search, if any, has found. */
export function listRows<R extends Row>(rows: readonly R[], query: Query, read: (row: R) => Rollout) {
  const { outcome = "", cause, version, step, order = "", q } = query;
  const [hasTask, hasOutcome, byOrder] = [taskFilter(query), lookup(OUTCOMES, outcome), lookup(ORDERS, order)];
  const found = rows.filter(
    (row) =>
      hasTask(row.task) &&
      (hasOutcome?.(row) ?? true) &&
      (version === undefined || row.rewardVersion === version) &&
      (step === undefined || `${row.step}` === step) &&
      (cause === undefined || causesOfRow(row).includes(cause)),
  );
  if (byOrder) found.sort(byOrder);
  if (order === NEWEST_FIRST) found.reverse();
  if (query.task !== undefined) {
    const position = found.findIndex(({ task, sample }) => task.id === query.task && `${sample}` === query.sample);
    const [previous, next] = [found[position - 1], found[position + 1]].map((row) => row && keyOf(row));
    return { total: found.length, page: 1, rows: [], ...(position >= 0 && { place: { position, previous, next } }) };
  }
  const excerptOf = (row: R): string => {
    try {
      const rollout = read(row);
      return (q && findIn(rollout, patternOf(q))) || lastWordsOf(rollout);
    } catch {
      return "(This line cannot be read.)";
    }
  };
  const page = pageOf(found, query);
  return {
    ...page,
    rows: page.rows.map((row) => {
      const { task, sample, reward, ending, notes, rewardVersion, step, error } = row;
      return { task, sample, reward, ending, notes, rewardVersion, step, error, excerpt: excerptOf(row) };
    }),
  };
}
