import { defineEnvironment, say } from "gymsmith";

export default defineEnvironment({
  name: "example/sums",
  levels: 3,
  generate({ rng, level }) {
    const terms = Array.from({ length: level + 2 }, () => rng.int(100, 999));
    return {
      prompt: `What is ${terms.join(" + ")}? End with a line "Answer: ...".`,
      secret: { answer: terms.reduce((total, term) => total + term) },
    };
  },
  // It reads the prompt, as a model must.
  reference: () => (view) => {
    const terms = view.messages[0].content.match(/\d+/g) ?? [];
    return say(`Answer: ${terms.reduce((total, term) => total + Number(term), 0)}`);
  },
});
