import { generate, run, say, toolCall } from "../../src/index.ts";
import { collect, readLines, workspace } from "../support/tools.ts";

export const LEDGER = "skill/ledger-reconciliation";

export const tasksOf = (env = LEDGER, more = {}) => collect(generate({ env, count: 1, ...more }));

/** A model that makes these calls, one a turn. A string is a command. */
export const calling = (...calls) => ({
  name: "calls",
  async complete({ messages }) {
    const call = calls[messages.filter(({ role }) => role === "assistant").length];
    if (call === undefined) return say("Done.");
    const [name, args] = typeof call === "string" ? ["bash", { command: call }] : call;
    return { ...say(""), tool_calls: [toolCall(`call_${messages.length}`, name, args)] };
  },
});

export async function rolloutsOf(tasks, policy, more = {}) {
  const out = workspace().path("run");
  await run({ tasks, policy, out, ...more });
  return readLines(`${out}/rollouts.jsonl`);
}

export const answersIn = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);
