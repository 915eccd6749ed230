import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer";
import { parse } from "yaml";
import { createModel } from "../../dist/index.js";
import { ensureChromium } from "../../test/support/chromium.mjs";
import { inTemporaryFolder, script } from "./measure.mjs";

export const briefs = parse(readFileSync(script("../course/briefs.yaml"), "utf8"));
export const total = (items, count) => items.reduce((sum, item) => sum + count(item), 0);
export const written = (items) => total(items, ({ usage }) => usage.outputTokens);

export const tally = (name, items, isCounted, more) => ({
  name,
  value: items.filter(isCounted).length,
  unit: `of ${items.length}`,
  ...more,
});

/** Replays a strong model's replies from bench/course/NAME. Where a prompt has changed, its request waits there. */
export async function withRecordedModel(name, work) {
  await ensureChromium();
  const files = await createModel(`files:${script(`../course/${name}`)}`);
  // Files carry no counts, so each reply is counted here.
  const complete = async (request) => {
    const reply = await files.complete(request);
    return { ...reply, usage: { inputTokens: 0, outputTokens: countTokens(reply.content) } };
  };
  const figures = await inTemporaryFolder((path) => work({ name: "recorded", complete }, path));
  const next = await files.close();
  if (next) throw new Error(next);
  return figures;
}
