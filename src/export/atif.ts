/** Rollouts as trajectories in Harbor's ATIF. It refuses unknown keys, so all that is ours stands under `extra`. */

import { shortHash } from "../core/hash.ts";
import { isJsonObject, tryJson } from "../core/json.ts";
import { type AssistantMessage, callsOf, type Message, type ToolCall } from "../core/messages.ts";
import { VERSION } from "../core/version.ts";
import { safeName } from "./folder.ts";
import type { Group } from "./groups.ts";
import type { Columns, Row } from "./table.ts";

interface Step {
  step_id: number;
  source: "system" | "user" | "agent";
  message: string;
  observation?: { results: { source_call_id?: string; content: string }[] };
}

function callOf({ function: { name, arguments: text } }: ToolCall, id: string): object {
  const parsed = tryJson(text.trim() || "{}");
  const given = isJsonObject(parsed) ? { arguments: parsed } : { arguments: {}, extra: { raw_arguments: text } };
  return { tool_call_id: id, function_name: name, ...given };
}

const agentFields = ({ reasoning, truncated }: AssistantMessage, calls: object[]): object => ({
  ...(reasoning && { reasoning_content: reasoning }),
  ...(calls.length > 0 && { tool_calls: calls }),
  ...(truncated && { extra: { truncated } }),
});

function stepsOf(messages: readonly Message[]): Step[] {
  const steps: Step[] = [];
  const taken = new Set<string>();
  // A model may repeat an id. Its results come in the order of its calls.
  let unanswered: { call: ToolCall; id: string }[] = [];
  for (const message of messages) {
    if (message.role === "tool") {
      const at = unanswered.findIndex(({ call }) => call.id === message.tool_call_id);
      const source = at >= 0 && { source_call_id: unanswered.splice(at, 1)[0].id };
      if (steps.length === 0) steps.push({ step_id: 1, source: "system", message: "" });
      const step = steps[steps.length - 1];
      step.observation ??= { results: [] };
      step.observation.results.push({ ...source, content: message.content });
      continue;
    }
    unanswered = callsOf(message).map((call) => {
      let id = call.id;
      while (id === "" || taken.has(id)) id += `_${taken.size}`;
      taken.add(id);
      return { call, id };
    });
    const calls = unanswered.map(({ call, id }) => callOf(call, id));
    steps.push({
      step_id: steps.length + 1,
      source: message.role === "assistant" ? "agent" : message.role,
      message: message.content,
      ...(message.role === "assistant" && agentFields(message, calls)),
    });
  }
  return steps;
}

export function atif(): { columns: Columns; rows(group: Group): Row[] } {
  const names = { schema_version: "string", session_id: "string", trajectory_id: "string" } as const;
  const ids = new Set<string>();
  return {
    columns: { ...names, agent: "json", steps: "json", final_metrics: "json", extra: "json" },
    rows: ({ task, rollouts }) =>
      rollouts.map((rollout) => {
        const { run, sample, policy, status, ending, reward, rewardVersion, trace, notes, usage } = rollout;
        // A fault can come before the first message, and a trajectory needs a step.
        const steps = stepsOf(rollout.messages.length > 0 ? rollout.messages : task.prompt);
        let id = `${safeName(task.id)}-${sample}-${shortHash([task.id, policy, steps])}`;
        while (ids.has(id)) id += "+";
        ids.add(id);
        return {
          schema_version: "ATIF-v1.7",
          session_id: id,
          trajectory_id: id,
          agent: {
            name: "gymsmith",
            version: VERSION,
            model_name: policy,
            ...(task.tools.length > 0 && { tool_definitions: task.tools }),
          },
          steps,
          final_metrics: {
            total_prompt_tokens: Math.round(usage.inputTokens),
            total_completion_tokens: Math.round(usage.outputTokens),
            total_steps: steps.length,
          },
          extra: {
            ...{ run, task: task.id, env: task.env, level: task.level, split: task.split, tags: task.tags ?? {} },
            ...{ sample, policy, status, ending, reward, reward_version: rewardVersion, trace, notes },
            ...(rollout.status === "unscored" && { error: rollout.error }),
          },
        };
      }),
  };
}
