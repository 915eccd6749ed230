import { callTool, defineEnvironment, defineTool, describeTools, generate, say, toolCall, z } from "../../src/index.ts";
import { collect } from "./tools.ts";

/** One question, one answer. */
export const doubling = {
  name: "test/doubling",
  generate({ rng }) {
    const n = rng.int(1000, 1e9);
    return { prompt: `What is twice ${n}?`, secret: { answer: 2 * n } };
  },
  reference: () => (view) => say(twice(view.messages)),
};

export const twice = (messages) => `Answer: ${2 * Number(messages[0].content.match(/\d+/)[0])}`;

const add = { description: "Adds to the counter.", parameters: z.object({ n: z.int().min(1).default(1) }) };

/** Tools: bring a counter to a target, and stop. */
export const counter = {
  name: "test/counter",
  generate({ rng }) {
    const target = rng.int(1000, 1e9);
    return { prompt: `Count to ${target}.`, tools: describeTools({ add }), secret: { target } };
  },
  open() {
    let total = 0;
    const run = ({ n }) => {
      total += n;
      return { total };
    };
    const tools = { add: defineTool({ ...add, run }) };
    return {
      async step({ tool_calls: calls = [] }) {
        const messages = [];
        for (const call of calls) messages.push(await callTool(tools, call));
        return { messages, done: calls.length === 0 };
      },
      evidence: () => total,
    };
  },
  maxTurns: () => 4,
  measures: { reached: ({ task, evidence }) => Number(evidence === task.secret.target) },
  reference: () => (view) =>
    view.messages.length === 1 ? adding(Number(view.messages[0].content.match(/\d+/)[0])) : say("Done."),
};

export const adding = (n) => ({ ...say(""), tool_calls: [toolCall("call_1", "add", { n })] });

export async function withTasks(definition, count = 1) {
  const env = defineEnvironment(definition);
  const tasks = await collect(generate({ env, count }));
  return { env, tasks, task: tasks[0] };
}
