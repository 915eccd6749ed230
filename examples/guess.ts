import { callTool, defineEnvironment, defineTool, describeTools, type Message, say, toolCall, z } from "gymsmith";

const TRIES = 7;
const guess = { description: "Guess the number.", parameters: z.object({ n: z.int().min(1).max(100) }) };

export default defineEnvironment<{ number: number }, { isFound: boolean }>({
  name: "example/guess",
  generate: ({ rng }) => ({
    prompt: `Lock ${rng.int(1, 1e9)} opens with a number from 1 to 100. You have ${TRIES} guesses.`,
    tools: describeTools({ guess }),
    secret: { number: rng.int(1, 100) },
  }),
  open({ secret }) {
    let tries = 0;
    let isFound = false;
    const run = ({ n }: { n: number }) => {
      isFound = n === secret.number;
      return isFound ? "open" : n < secret.number ? "higher" : "lower";
    };
    return {
      async step({ tool_calls: calls = [] }) {
        const messages: Message[] = [];
        for (const call of calls) {
          if (!isFound && tries++ < TRIES)
            messages.push(await callTool({ guess: defineTool({ ...guess, run }) }, call));
        }
        return { messages, done: calls.length === 0 || isFound || tries >= TRIES };
      },
      evidence: () => ({ isFound }),
    };
  },
  measures: { found: ({ evidence }) => Number(evidence.isFound) },
  reference() {
    let [low, high, n] = [1, 100, 0];
    return ({ messages }) => {
      if (messages.at(-1)?.content === "higher") low = n + 1;
      if (messages.at(-1)?.content === "lower") high = n - 1;
      n = Math.floor((low + high) / 2);
      return { ...say(""), tool_calls: [toolCall(`call_${messages.length}`, "guess", { n })] };
    };
  },
});
