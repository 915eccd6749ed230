import { existsSync, readFileSync, rmSync } from "node:fs";
import { callTool, defineEnvironment, defineTool, describeTools, z } from "gymsmith";

const add = { description: "Adds to the tally.", parameters: z.object({ n: z.int().min(0) }) };

/** A reply that says "fault PATH" cannot be scored while that file exists. A file that says "once" then goes. */
function failIfAsked(text) {
  const path = text.match(/fault (\S+)/)?.[1];
  if (!path || !existsSync(path)) return;
  if (readFileSync(path, "utf8") === "once") rmSync(path);
  throw new Error("the measure is out of order");
}

/** Each call earns its part at once, so an episode that is cut short has a reward. All tasks share their prompt. */
const tally = defineEnvironment({
  name: "test/tally",
  generate: () => ({ prompt: "Add up.", tools: describeTools({ add }), secret: { goal: 10 } }),
  open() {
    const evidence = { total: 0, said: "" };
    const run = ({ n }) => {
      evidence.total += n;
      return n === 0 ? Math.random() : evidence.total;
    };
    return {
      async step({ content, tool_calls: calls = [] }) {
        evidence.said = content;
        const messages = [];
        for (const call of calls) messages.push(await callTool({ add: defineTool({ ...add, run }) }, call));
        return { messages, done: calls.length === 0 };
      },
      evidence: () => evidence,
    };
  },
  measures: {
    share({ evidence, task }) {
      failIfAsked(evidence.said);
      return Math.min(1, evidence.total / task.secret.goal);
    },
  },
});

const plain = defineEnvironment({
  name: "test/plain",
  generate: () => ({ prompt: "Say something.", secret: {} }),
  measures: {
    spoke({ evidence }) {
      failIfAsked(evidence);
      if (evidence === "loud") console.log("noise ".repeat(100_000));
      return Number(evidence !== "");
    },
  },
});

export default [tally, plain];
