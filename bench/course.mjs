// Output tokens of scaffold editing and click editing, against writing a page whole. A strong model's replies are
// replayed from course/replies; where a prompt has changed, the requests wait there. With GALLERY, the pages are kept.
import { cpSync, readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer";
import { parse } from "yaml";
import { createModel, indexScaffolds, makeCourse } from "../dist/index.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { inTemporaryFolder, script } from "./support/measure.mjs";

const briefs = parse(readFileSync(script("../course/briefs.yaml"), "utf8"));
const total = (items, count) => items.reduce((sum, item) => sum + count(item), 0);
const written = (items) => total(items, ({ usage }) => usage.outputTokens);

async function measure(path, model) {
  const make = async (list, folder, options) => {
    const scenes = [];
    for (const { edit, ...fields } of list) {
      const brief = { audience: "pupils of about fourteen", language: "en", ...fields };
      scenes.push(...(await makeCourse({ brief, model, out: `${path(folder)}/`, repair: 1, ...options })).scenes);
    }
    if (process.env.GALLERY) for (const each of scenes) console.error(folder, JSON.stringify({ ...each, trace: 0 }));
    return scenes;
  };
  const slides = await make(briefs.slides, "slides");
  const first = await make(briefs.first, "first");
  const scratch = await make(briefs.near, "near");
  if (first.some(({ status }) => status === "waiting")) return [];
  await indexScaffolds({
    sources: first.flatMap(({ status, file }) => (status === "made" ? file : [])),
    out: path("index"),
  });
  const edited = await make(briefs.near, "edited", { scaffolds: path("index") });
  const silent = { name: "silent", complete: async () => ({ content: "" }) };
  const far = await make(briefs.far, "far", { scaffolds: path("index"), model: silent, repair: 0 });
  if (process.env.GALLERY) cpSync(path("."), process.env.GALLERY, { recursive: true });
  const count = (name, items, isCounted, more) => ({
    name,
    value: items.filter(isCounted).length,
    unit: `of ${items.length}`,
    ...more,
  });
  const isMade = ({ status }) => status === "made";
  return [
    count("slides that pass the gates", slides, isMade),
    count("pages from scratch that pass the gates", [...first, ...scratch], isMade),
    count(
      "near briefs rebuilt from a scaffold, with no part failed",
      edited,
      (each) => isMade(each) && each.scaffold?.used && each.parts.failed.length === 0,
      { atLeast: edited.length },
    ),
    { name: "output tokens of a page from scratch", value: written(scratch) / scratch.length, unit: "" },
    { name: "output tokens of a page from a scaffold", value: written(edited) / edited.length, unit: "" },
    { name: "share of output tokens saved", value: 1 - written(edited) / written(scratch), unit: "", atLeast: 0.75 },
    { name: "mean reward from scratch", value: total(scratch, ({ reward }) => reward) / scratch.length, unit: "" },
    { name: "mean reward from a scaffold", value: total(edited, ({ reward }) => reward) / edited.length, unit: "" },
    count("far briefs that are offered no scaffold", far, ({ scaffold }) => !(scaffold?.similarity >= 0.25)),
  ];
}

export default async function bench() {
  await ensureChromium();
  const files = await createModel(`files:${script("../course/replies")}`);
  // Files carry no counts, so each reply is counted here.
  const complete = async (request) => {
    const reply = await files.complete(request);
    return { ...reply, usage: { inputTokens: 0, outputTokens: countTokens(reply.content) } };
  };
  const figures = await inTemporaryFolder((path) => measure(path, { name: "recorded", complete }));
  const next = await files.close();
  if (next) throw new Error(next);
  return figures;
}
