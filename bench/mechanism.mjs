import loadHighs from "highs";
import { range } from "../dist/core/lists.js";
import { drawTask } from "../dist/envs/draw.js";
import { FAMILIES } from "../dist/envs/mechanism/families/index.js";
import { environments } from "../dist/envs/mechanism/index.js";
import { optimal, stepsOf, turnsFor } from "../dist/envs/mechanism/players.js";
import { generate } from "../dist/index.js";

const LEVELS = [1, 2, 3, 4];
const TASKS_TIMED = 20;
const MIPS_TIMED = 3;

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const draw = (env, level, index) =>
  drawTask(env, { seed: 1, level, split: "train", index, options: { form: "agentic" } });

/** As many tasks as the paper has environments: 75 for each family and level. */
async function wholeSet() {
  const started = performance.now();
  let count = 0;
  const cpu = await cpuMs(async () => {
    for (const level of LEVELS) {
      for await (const _ of generate({ env: "mechanism", count: 825, seed: 2, level, jobs: 2 })) count++;
    }
  });
  const name = `mechanism: generate and admit ${count} tasks on 2 cores`;
  return [
    { name, value: (performance.now() - started) / 1000, unit: "s", atMost: 60 },
    { name: `${name}, CPU time`, value: cpu / 1000, unit: "s" },
  ];
}

async function timeFamily(env, family) {
  // The first tasks load HiGHS and warm the compiler.
  for (const index of range(TASKS_TIMED)) await draw(env, 1, TASKS_TIMED + index);
  const rows = [];
  const tasks = [];
  for (const level of LEVELS) {
    const ms = await cpuMs(async () => {
      for (const index of range(TASKS_TIMED)) tasks.push(await draw(env, level, index));
    });
    rows.push({ name: `${env.name}: a task at level ${level}`, value: ms / TASKS_TIMED, unit: "ms" });
  }
  const plays = [];
  for (const task of tasks)
    plays.push([task, turnsFor(family, task.secret, await stepsOf(family, task.secret, optimal))]);
  let steps = 0;
  const ms = await cpuMs(async () => {
    while (steps < 20_000) {
      for (const [task, turns] of plays) {
        const episode = env.open(task);
        for (const turn of turns) await episode.step(turn);
        steps += turns.length;
      }
    }
  });
  return [...rows, { name: `${env.name}: steps in process`, value: (1000 * steps) / ms, unit: "/s" }];
}

/** A linear expression in LP format, from [coefficient, variable] pairs. */
const linear = (terms) =>
  terms.map(([factor, name]) => `${factor < 0 ? "-" : "+"} ${Math.abs(factor)} ${name}`).join(" ");

/** One binary for each job and each hour at which it can end. */
function scheduleMip({ items }) {
  const hours = range(items.reduce((total, { duration }) => total + duration, 0)).map((hour) => hour + 1);
  const ends = items.flatMap((job, id) =>
    hours.filter((end) => end >= job.duration).map((end) => ({ ...job, id, end, name: `x${id}_${end}` })),
  );
  const count = (keep) => linear(ends.filter(keep).map(({ name }) => [1, name]));
  return {
    gain: ends.map(({ weight, due = 0, end, name }) => [-weight * Math.max(0, end - due), name]),
    rows: [
      ...items.map((_, job) => `${count(({ id }) => id === job)} = 1`),
      ...hours.map((hour) => `${count(({ end, duration }) => end >= hour && end - duration < hour)} <= 1`),
    ],
    binary: ends.map(({ name }) => name),
  };
}

const MIPS = {
  inventory({ cap, fee, items }) {
    const periods = range(items[0].demand.length);
    const cells = items.flatMap((item, id) =>
      periods.map((t) => ({ ...item, t, at: `${id}_${t}`, before: `${id}_${t - 1}` })),
    );
    return {
      gain: [
        ...periods.map((t) => [-fee, `open${t}`]),
        ...cells.flatMap(({ price, cost, holding, at }) => [
          [price, `sold${at}`],
          [-cost, `order${at}`],
          [-holding, `left${at}`],
        ]),
      ],
      rows: cells.flatMap(({ demand, t, at, before }) => [
        `order${at} ${t > 0 ? `+ left${before}` : ""} - sold${at} - left${at} = 0`,
        `sold${at} + left${at} <= ${cap}`,
        `sold${at} <= ${demand[t]}`,
        `order${at} - ${cap} open${t} <= 0`,
      ]),
      binary: periods.map((t) => `open${t}`),
    };
  },
  negotiation: ({ cash, items }) => ({
    gain: items.map(({ value, reserve }, id) => [value - reserve, `x${id}`]),
    rows: [`${linear(items.map(({ reserve }, id) => [reserve, `x${id}`]))} <= ${cash}`],
    binary: items.map((_, id) => `x${id}`),
  }),
  knapsack({ budget, capacity, items }) {
    const cells = capacity.map((_, t) => items.map((item, id) => ({ ...item, t, name: `x${id}_${t}` })));
    return {
      gain: cells.flat().map(({ profit, t, name }) => [profit[t], name]),
      rows: [
        `${linear(cells.flat().map(({ cost, name }) => [cost, name]))} <= ${budget}`,
        ...cells.map((row, t) => `${linear(row.map(({ hours, name }) => [hours, name]))} <= ${capacity[t]}`),
      ],
      binary: cells.flat().map(({ name }) => name),
    };
  },
  "facility-location": ({ fallback, items }) => ({
    gain: [
      ...items[0].service.map((_, client) => [-fallback, `out${client}`]),
      ...items.flatMap(({ opening, service }, id) => [
        [-opening, `open${id}`],
        ...service.map((cost, client) => [-cost, `x${id}_${client}`]),
      ]),
    ],
    rows: items[0].service.flatMap((_, client) => [
      `out${client} ${linear(items.map((_, id) => [1, `x${id}_${client}`]))} = 1`,
      ...items.map((_, id) => `x${id}_${client} - open${id} <= 0`),
    ]),
    binary: items.map((_, id) => `open${id}`),
  }),
  tardiness: scheduleMip,
};

/** Our solver against HiGHS on the same instances of the top level. Reading the model is not timed. */
async function raceHighs(highs, env, family) {
  let [ours, theirs] = [0, 0];
  for (const index of range(MIPS_TIMED)) {
    const { params, optimum } = (await draw(env, 4, index)).secret;
    ours += await cpuMs(() => family.solve(params).value(family.start(params)));
    const { gain, rows, binary } = MIPS[family.name](params);
    const data = `Maximize\n${linear(gain)}\nSubject To\n${rows.join("\n")}\nBinary\n${binary.join(" ")}\nEnd`;
    await highs.withModel({ format: "lp", data }, async (model) => {
      model.options.set({ output_flag: false, mip_rel_gap: 0 });
      theirs += await cpuMs(() => model.run());
      const found = model.getObjectiveValue();
      if (Math.abs(found - optimum) > 1e-3) throw new Error(`${env.name}: HiGHS finds ${found}, and we ${optimum}`);
    });
  }
  return { name: `${env.name}: our solver's speed over HiGHS's`, value: theirs / ours, unit: "x", atLeast: 1 };
}

export default async function bench() {
  const rows = await wholeSet();
  const highs = await loadHighs();
  for (const [index, family] of FAMILIES.entries()) {
    rows.push(...(await timeFamily(environments[index], family)));
    if (family.name in MIPS) rows.push(await raceHighs(highs, environments[index], family));
  }
  return rows;
}
