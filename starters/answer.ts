import { defineEnvironment, say } from "gymsmith";

const GOODS = ["bolts", "cables", "filters", "hinges", "pumps", "valves"];

/** One question, one answer. The reward is 1 if the reply's last line "Answer: ..." gives `secret.answer`. */
export default defineEnvironment({
  name: "starter",
  summary: "the total of an invoice",
  levels: 3,

  // Take all randomness from `rng`, so that a seed always gives the same task.
  generate({ rng, level }) {
    const lines = rng.sample(GOODS, level + 2).map((good) => ({ good, units: rng.int(2, 40), price: rng.int(5, 200) }));
    return {
      prompt: [
        ...lines.map(({ good, units, price }) => `${units} ${good} at ${price} each`),
        'What is the total of this invoice? End with a line "Answer: ...".',
      ].join("\n"),
      // A policy never sees the secret.
      secret: { answer: lines.reduce((total, { units, price }) => total + units * price, 0) },
    };
  },

  // The audit needs 1 from the reference. It reads only the prompt, which shows that a model could do so too.
  reference: () => (view) => {
    const lines = [...view.messages[0].content.matchAll(/(\d+) \w+ at (\d+)/g)];
    return say(`Answer: ${lines.reduce((total, [, units, price]) => total + Number(units) * Number(price), 0)}`);
  },

  // Short cuts that must not pay.
  cheats: {
    "first-line": () => (view) => {
      const [units, price] = view.messages[0].content.match(/\d+/g) ?? [];
      return say(`Answer: ${Number(units) * Number(price)}`);
    },
  },
});
