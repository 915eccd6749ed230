// Output tokens of scaffold editing, against writing the same brief from scratch. GALLERY=DIR keeps what is made.
import { cpSync } from "node:fs";
import { indexScaffolds, makeCourse } from "../dist/index.js";
import { briefs, tally, total, withRecordedModel, written } from "./support/recorded.mjs";

const isMade = ({ status }) => status === "made";
const meanReward = (scenes) => total(scenes, ({ reward }) => reward) / scenes.length;

async function measure(model, path) {
  const make = async (list, folder, options) => {
    const scenes = [];
    for (const { edit, ...fields } of list) {
      const brief = { audience: "pupils of about fourteen", language: "en", ...fields };
      scenes.push(...(await makeCourse({ brief, model, out: `${path(folder)}/`, repair: 1, ...options })).scenes);
    }
    return scenes;
  };
  /** How many briefs get a scaffold at the default threshold. */
  const offered = async (list) => {
    let value = 0;
    const complete = async ({ messages }) => {
      if (messages[1].content.startsWith("@@ PART")) value++;
      return { content: "" };
    };
    await make(list, "none", { scaffolds, model: { name: "silent", complete }, repair: 0 });
    return { value, unit: `of ${list.length}` };
  };
  const scaffolds = path("index");
  const slides = await make(briefs.slides, "slides");
  const first = await make(briefs.first, "first");
  const scratch = await make(briefs.near, "near");
  if (first.some(({ status }) => status === "waiting")) return [];
  await indexScaffolds({ sources: first.filter(isMade).map(({ file }) => file), out: scaffolds });
  const edited = await make(briefs.near, "edited", { scaffolds, minSimilarity: 0 });
  if (process.env.GALLERY) cpSync(path("."), process.env.GALLERY, { recursive: true });
  const isRebuilt = (each) => isMade(each) && each.scaffold?.used && each.parts.failed.length === 0;
  const saved = (isTaken) => 1 - written(edited.filter(isTaken)) / written(scratch.filter(isTaken));
  return [
    tally("slides that pass the gates", slides, isMade),
    tally("pages from scratch that pass the gates", [...first, ...scratch], isMade),
    tally("near briefs rebuilt from a scaffold, with no part failed", edited, isRebuilt, { atLeast: edited.length }),
    { name: "output tokens of a page from scratch", value: written(scratch) / scratch.length, unit: "" },
    { name: "output tokens of a page from a scaffold", value: written(edited) / edited.length, unit: "" },
    { name: "share of output tokens saved", value: saved(() => true), unit: "", atLeast: 0.75 },
    ...[...new Set(edited.map(({ kind }) => kind))].map((kind) => ({
      name: `  ${kind}`,
      value: saved((each) => each.kind === kind),
      unit: "",
    })),
    { name: "mean reward from scratch", value: meanReward(scratch), unit: "" },
    { name: "mean reward from a scaffold", value: meanReward(edited), unit: "" },
    { name: "near briefs that get a scaffold by default", ...(await offered(briefs.near)) },
    { name: "far briefs that get one", ...(await offered(briefs.far)) },
  ];
}

export default () => withRecordedModel("replies", measure);
