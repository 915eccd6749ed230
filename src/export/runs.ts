import type { Message } from "../core/messages.ts";
import { type Rollout, TOLERANCE } from "../core/rollout.ts";
import { inText } from "../models/text-tools.ts";
import { turnsOf } from "../rollout/episode.ts";
import { atif } from "./atif.ts";
import type { RunFormat } from "./formats.ts";
import type { Group } from "./groups.ts";
import { type Columns, PLAIN_MESSAGES, type Row, type Table } from "./table.ts";
import { inFields } from "./transcripts.ts";

/** Rollouts as examples to imitate, as preferences, and as a table. */

export interface RunChoices {
  /** The least reward of an example (default 1), or of the chosen side of a pair (default 0). */
  minReward?: number;
  /** The least difference between the rewards of a pair. Equal rewards never make one. */
  minGap?: number;
  /** "text" puts tools and their calls into the messages' text, as the trainers' adapters do. */
  tools?: "native" | "text";
}

type Scored = Rollout & { status: "scored" };

interface Layout {
  columns: Columns;
  rows(group: Group): Row[];
}

/** The policy's turns and what came between them. What the environment said last teaches nothing. */
function turnsAfterPrompt({ task }: Group, { messages }: Rollout): Message[] {
  return messages.slice(task.prompt.length, messages.findLastIndex(({ role }) => role === "assistant") + 1);
}

function candidates(group: Group): Scored[] {
  const rollouts: Rollout[] = group.rollouts;
  return rollouts.filter(
    (rollout): rollout is Scored => rollout.status === "scored" && turnsAfterPrompt(group, rollout).length > 0,
  );
}

/** A turn that was cut off would teach a model to stop in mid-sentence. */
function isWorthCopying({ reward, ending }: Scored, minReward: number): boolean {
  return reward >= minReward - TOLERANCE && ending !== "token-limit";
}

function transcriptForm(tools: RunChoices["tools"]) {
  const isText = tools === "text";
  return {
    type: isText ? PLAIN_MESSAGES : (["json"] as const),
    // As a string, since Arrow would give every tool the parameters of all.
    toolsOf: ({ task }: Group): string => JSON.stringify(isText ? [] : task.tools),
    promptOf: ({ task }: Group): object[] => (isText ? inText(task.prompt, task.tools) : inFields(task.prompt)),
    turnsOf(group: Group, rollout: Rollout): object[] {
      const turns = turnsAfterPrompt(group, rollout);
      return isText ? inText(turns, group.task.tools).filter(({ role }) => role !== "system") : inFields(turns);
    },
  };
}

const SOURCE: Columns = { tools: "string", task: "string", env: "string", reward_version: "string" };

function sft({ minReward = 1, tools }: RunChoices): Layout {
  const form = transcriptForm(tools);
  return {
    columns: { messages: form.type, ...SOURCE, reward: "float", policy: "string", tags: "string" },
    rows: (group) =>
      candidates(group)
        .filter((rollout) => isWorthCopying(rollout, minReward))
        .map((rollout) => ({
          messages: [...form.promptOf(group), ...form.turnsOf(group, rollout)],
          tools: form.toolsOf(group),
          task: group.task.id,
          env: group.task.env,
          reward_version: rollout.rewardVersion,
          reward: rollout.reward,
          policy: rollout.policy,
          tags: JSON.stringify(group.task.tags ?? {}),
        })),
  };
}

/** The best with the worst, then the next two, so that no rollout is used twice. */
function pairsOf(group: Group, minReward: number, minGap: number): [Scored, Scored][] {
  const ranked = candidates(group).sort((a, b) => b.reward - a.reward);
  const pairs: [Scored, Scored][] = [];
  for (let chosen = ranked.shift(); chosen && ranked.length > 0; chosen = ranked.shift()) {
    if (!isWorthCopying(chosen, minReward)) continue;
    const rejected = ranked.pop() as Scored;
    const gap = chosen.reward - rejected.reward;
    if (gap <= TOLERANCE || gap < minGap - TOLERANCE) break;
    pairs.push([chosen, rejected]);
  }
  return pairs;
}

function dpo({ minReward = 0, minGap = 0, tools }: RunChoices): Layout {
  const form = transcriptForm(tools);
  const { type } = form;
  return {
    columns: {
      prompt: type,
      chosen: type,
      rejected: type,
      ...SOURCE,
      chosen_reward: "float",
      rejected_reward: "float",
    },
    rows: (group) =>
      pairsOf(group, minReward, minGap).map(([chosen, rejected]) => ({
        prompt: form.promptOf(group),
        chosen: form.turnsOf(group, chosen),
        rejected: form.turnsOf(group, rejected),
        tools: form.toolsOf(group),
        task: group.task.id,
        env: group.task.env,
        reward_version: chosen.rewardVersion,
        chosen_reward: chosen.reward,
        rejected_reward: rejected.reward,
      })),
  };
}

function csv(): Layout {
  return {
    columns: {
      run: "string",
      task: "string",
      env: "string",
      level: "integer",
      split: "string",
      sample: "integer",
      policy: "string",
      status: "string",
      reward: "float",
      reward_version: "string",
      ending: "string",
      turns: "integer",
      input_tokens: "integer",
      output_tokens: "integer",
      error: "string",
      response: "string",
    },
    rows: (group) =>
      group.rollouts.map((rollout) => {
        const { env, level, split } = group.task;
        const { run, task, sample, policy, status, reward, ending, usage } = rollout;
        const turns = turnsOf(group.task, rollout.messages);
        return {
          ...{ run, task, env, level, split, sample, policy, status, reward, ending },
          reward_version: rollout.rewardVersion,
          turns: turns.length,
          input_tokens: Math.round(usage.inputTokens),
          output_tokens: Math.round(usage.outputTokens),
          error: rollout.status === "unscored" ? rollout.error : "",
          response: turns.at(-1)?.content ?? "",
        };
      }),
  };
}

export function runTable(format: RunFormat, groups: AsyncIterable<Group>, choices: RunChoices): Table {
  const layout = { sft, dpo, csv, atif }[format](choices);
  async function* rows(): AsyncGenerator<Row> {
    for await (const group of groups) yield* layout.rows(group);
  }
  return { columns: layout.columns, rows: rows() };
}
