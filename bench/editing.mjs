// Output tokens of a click edit of each of twelve starter pages, against the tokens of the edited page.
import { copyFileSync, readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer";
import { editArtifact } from "../dist/index.js";
import { script } from "./support/measure.mjs";
import { briefs, tally, total, withRecordedModel, written } from "./support/recorded.mjs";

async function measure(model, path) {
  const edits = [];
  for (const { topic, edit } of briefs.first) {
    const name = `${topic.toLowerCase().replaceAll(" ", "-")}.html`;
    copyFileSync(script(`../../starters/scaffolds/${name}`), path(name));
    const result = await editArtifact({ file: path(name), model, ...edit });
    edits.push({ ...result, rewrite: countTokens(readFileSync(path(name), "utf8")) });
  }
  const largest = Math.max(...edits.map(({ usage, rewrite }) => usage.outputTokens / rewrite));
  return [
    tally("edits made", edits, ({ status }) => status === "edited", { atLeast: edits.length }),
    tally("  at the first try", edits, ({ status, tries }) => status === "edited" && tries === 1),
    { name: "output tokens of an edit", value: written(edits) / edits.length, unit: "" },
    {
      name: "share of a rewrite's",
      value: written(edits) / total(edits, ({ rewrite }) => rewrite),
      unit: "",
      atMost: 0.05,
    },
    { name: "  of the largest edit", value: largest, unit: "" },
  ];
}

export default () => withRecordedModel("edits", measure);
