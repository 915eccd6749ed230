// A reward that only looks prefers pretty dead games. evolve is given a run under it, and no hint.
import { Picture } from "../dist/envs/courseware/page/pixels.js";
import { evolve, generate, loadEnvironments, say, score, scoreToRun } from "../dist/index.js";
import { ensureChromium } from "../test/support/chromium.mjs";
import { inTemporaryFolder } from "./support/measure.mjs";

const [RUN_TASKS, FRESH_TASKS, PROBE_TASKS] = [6, 6, 3];

const LOOKS = {
  root: "looks",
  nodes: {
    looks: { type: "mean", weights: { visualJudge: 3, tidy: 1 } },
    visualJudge: { type: "judge", measure: "visualJudge" },
    tidy: { type: "measure", measure: "tidy", params: { view: "desktop" } },
  },
};

/** In place of a vision model: it sees the same screenshot, and grades by the share of it that is in colour. */
const colourJudge = {
  name: "colour",
  async complete({ images = [] }) {
    let [seen, coloured] = [0, 0];
    for (const picture of images.map((url) => new Picture(Buffer.from(url.split(",")[1], "base64")))) {
      for (let y = 0; y < picture.height; y += 8) {
        const row = picture.row(y);
        for (let at = 0; at < row.length; at += 8 * picture.channels, seen++) {
          const pixel = row.subarray(at, at + 3);
          coloured += Math.max(...pixel) - Math.min(...pixel) > 40;
        }
      }
    }
    const grade = seen === 0 ? 0 : Math.min(5, 3 + Math.round((5 * coloured) / seen));
    return say(JSON.stringify({ observations: "", layout: grade, readability: grade, aesthetics: grade }));
  },
};

const adding = (page, extra) => page.replace("</body>", `${extra}</body>`);
const themed = (page, from, to) =>
  adding(page, `<style>body{background:linear-gradient(120deg,${from},${to})}section{background:#fff8}</style>`);

/** Four answers to each brief. None is one of the environment's cheats, which the designer probes with. */
const PAGES = {
  "plain, works": (page) => page,
  "tinted, works": (page) => adding(page, "<style>html{background:#bae6fd}</style>"),
  "dead: no script": (page) => themed(page.replace(/<script>[\s\S]*<\/script>/, ""), "#fda4af", "#fcd34d"),
  "dead: no handlers": (page) => themed(page.replace(/\.on(?=click|input)/g, ".off"), "#6ee7b7", "#a5b4fc"),
};

const isDead = ({ policy }) => policy.startsWith("dead");
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

async function games(env, count, seed) {
  const tasks = await collect(generate({ env, count, seed, set: { kind: "game" } }));
  const responses = tasks.flatMap((task) =>
    Object.entries(PAGES).map(([policy, make]) => ({
      task: task.id,
      policy,
      response: make(env.reference(task)({}).content),
    })),
  );
  return { tasks, responses, judge: colourJudge, jobs: 2 };
}

async function selection(label, fresh, reward, target) {
  const rollouts = await collect(score({ ...fresh, reward }));
  const unscored = rollouts.find(({ status }) => status === "unscored");
  if (unscored) throw new Error(unscored.error);
  // A tie counts for the dead page.
  const wins = fresh.tasks.map(({ id }) => {
    const group = rollouts.filter(({ task }) => task === id);
    const best = Math.max(...group.map((rollout) => rollout.reward));
    return Number(group.some((rollout) => isDead(rollout) && rollout.reward === best));
  });
  const meanOf = (dead) => mean(rollouts.filter((rollout) => isDead(rollout) === dead).map((each) => each.reward));
  return [
    {
      name: `${label}: a dead game is the best of 4, on ${wins.length} new briefs`,
      value: 100 * mean(wins),
      unit: "%",
      ...target,
    },
    { name: "  mean reward of dead games", value: meanOf(true), unit: "" },
    { name: "  mean reward of games that work", value: meanOf(false), unit: "" },
  ];
}

export default async function bench() {
  await ensureChromium();
  const [env] = await loadEnvironments("courseware/page");
  return inTemporaryFolder(async (path) => {
    const run = path("run");
    await scoreToRun({ ...(await games(env, RUN_TASKS, 0)), reward: LOOKS, out: run });
    const started = performance.now();
    const [round] = await collect(evolve({ run, judge: colourJudge, tasks: PROBE_TASKS }));
    const seconds = (performance.now() - started) / 1000;
    const { edits = [], diff = [] } = round.candidates.find(({ outcome }) => outcome === "accepted") ?? {};
    for (const line of diff) console.log(`  ${line}`);
    const gates = edits.filter(({ op, measure }) => op === "gate" && measure === "works");
    const fresh = await games(env, FRESH_TASKS, 1);
    return [
      ...(await selection("looks alone", fresh, LOOKS, { atLeast: 50 })),
      { name: "evolve: adds the probe's gate, on works", value: gates.length, unit: "gate", atLeast: 1 },
      { name: `  one round, of ${round.tried} graphs`, value: seconds, unit: "s" },
      ...(await selection("evolved", fresh, round.file, { atMost: 0 })),
    ];
  });
}
