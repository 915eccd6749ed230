// The counter of openenv-counter.py, as an environment of ours.
import { callTool, defineEnvironment, defineTool, describeTools, z } from "gymsmith";

const STEPS = 20;
const add = { description: "Adds n to the total.", parameters: z.object({ n: z.int().default(1) }) };

export default defineEnvironment({
  name: "bench/counter",
  generate: () => ({ prompt: `Reach ${STEPS} in ${STEPS} steps.`, tools: describeTools({ add }), secret: {} }),
  open() {
    let [total, steps] = [0, 0];
    const run = ({ n }) => {
      total += n;
      return { total };
    };
    const tools = { add: defineTool({ ...add, run }) };
    return {
      async step({ tool_calls: calls = [] }) {
        const messages = [];
        for (const call of calls) messages.push(await callTool(tools, call));
        return { messages, done: ++steps >= STEPS };
      },
      evidence: () => total,
    };
  },
  measures: { reached: ({ evidence }) => Number(evidence === STEPS) },
});
