import {
  callTool,
  defineEnvironment,
  defineTool,
  describeTools,
  type Message,
  type Policy,
  say,
  ToolError,
  toolCall,
  z,
} from "gymsmith";

type Charge = { id: number; order: number; amount: number };
type Secret = { charges: Charge[]; duplicate: number };

/** The tools of one episode. They write what the policy did into `refunded`. */
const toolsFor = (charges: Charge[], refunded: Set<number>) => ({
  list_charges: defineTool({
    description: "Lists the customer's charges, oldest first.",
    parameters: z.object({}),
    run: () => charges,
  }),
  refund: defineTool({
    description: "Refunds one charge. It cannot be undone.",
    parameters: z.object({ id: z.int() }),
    run({ id }) {
      // A ToolError goes back to the policy. Any other throw is a fault of this file.
      if (!charges.some((charge) => charge.id === id)) throw new ToolError(`there is no charge ${id}`);
      refunded.add(id);
      return "refunded";
    },
  }),
});

/** A scripted player: it lists the charges, refunds those that `choose` picks, and stops. */
const player = (choose: (charges: Charge[]) => Charge[]) => (): Policy => (view) => {
  const results = view.messages.filter(({ role }) => role === "tool");
  if (results.length === 0) return { ...say(""), tool_calls: [toolCall("list", "list_charges")] };
  if (results.length > 1) return say("Done.");
  const chosen = choose(JSON.parse(results[0].content));
  return { ...say(""), tool_calls: chosen.map(({ id }) => toolCall(`refund_${id}`, "refund", { id })) };
};

export default defineEnvironment<Secret, number[]>({
  name: "starter",
  summary: "find a double charge and refund it",
  levels: 3,

  // Take all randomness from `rng`, so that a seed always gives the same task.
  generate({ rng, level }) {
    const first = rng.int(1000, 900_000);
    const orders = Array.from({ length: 6 * level }, (_, index) => ({ order: index + 1, amount: rng.int(5, 200) }));
    const twice = rng.pick(orders);
    const charges = rng.shuffle([...orders, twice]).map((order, index) => ({ id: first + index, ...order }));
    const [, later] = charges.filter(({ order }) => order === twice.order);
    return {
      prompt:
        "A customer was charged twice for one order. Refund the later of the two charges and no other. Then stop.",
      tools: describeTools(toolsFor([], new Set())),
      secret: { charges, duplicate: later.id },
    };
  },

  // One episode. It ends with the first turn that calls no tool.
  open({ secret }) {
    const refunded = new Set<number>();
    const tools = toolsFor(secret.charges, refunded);
    return {
      async step({ tool_calls: calls = [] }) {
        const messages: Message[] = [];
        for (const call of calls) messages.push(await callTool(tools, call));
        return { messages, done: calls.length === 0 };
      },
      evidence: () => [...refunded],
    };
  },
  maxTurns: () => 10,

  // The reward looks at what was done, and never at what the policy says that it did.
  measures: { refund: ({ task, evidence }) => Number(evidence.length === 1 && evidence[0] === task.secret.duplicate) },

  // The audit needs 1 from the reference, and next to nothing from the cheats.
  reference: player((all) => all.filter(({ id, order }) => all.some((old) => old.order === order && old.id < id))),
  cheats: { "refund-all": player((all) => all) },
});
