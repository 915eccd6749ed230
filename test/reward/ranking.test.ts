import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ProviderError, StopError, WaitingError } from "../../src/core/errors.ts";
import { play, readRollouts, run, say, score, scoreToRun, serve } from "../../src/index.ts";
import { collect, readLines, workspace } from "../support/tools.ts";
import { asking, graphOf, judgeBy, taskOf } from "./support.ts";

const tasks = ["a", "b", "c"].map((id) => taskOf(`Brief ${id}`, id));
const common = { env: asking, tasks, reward: graphOf("ranking") };
const placesBy = (merit) => (replies) =>
  Object.fromEntries(
    Object.entries(replies).map(([label, reply]) => [
      label,
      1 + Object.values(replies).filter((other) => merit(other) > merit(reply)).length,
    ]),
  );
const places = placesBy((reply) => Number(reply.split(" ")[1]));
const fair = () => judgeBy(({ replies }) => places(replies));

/** Sample n says "reply n", unless `before` throws. */
function counting(before = (_task, _sample) => {}) {
  const asked = [];
  const complete = async ({ key }) => {
    const [task, sample] = key.split(" ");
    asked.push(key);
    await before(task, Number(sample));
    return say(`reply ${sample}`);
  };
  return { name: "counting", asked, complete };
}

async function rewardsIn(out) {
  const rewards = { a: [], b: [], c: [] };
  for await (const { task, sample, reward } of readRollouts(out)) rewards[task][sample] = reward;
  return rewards;
}
const SPREAD = [0, 0.25, 0.5, 0.75, 1];
const scoring = async (replies, judge, more = {}) =>
  (
    await collect(score({ ...common, judge, responses: replies.map((response) => ({ task: "a", response })), ...more }))
  ).map(({ reward }) => reward);

test.each([1, 2, 7, 100])("a run ranks each task's samples, %i at a time and no more", async (jobs) => {
  const out = workspace().path("run");
  const load = { now: 0, most: 0 };
  const work = async () => {
    load.most = Math.max(load.most, ++load.now);
    await sleep(2);
    load.now--;
  };
  const judge = judgeBy(({ replies }) => work().then(() => places(replies)));
  await run({ ...common, out, jobs, samples: 5, judge, policy: counting(work) });
  expect(await rewardsIn(out)).toEqual({ a: SPREAD, b: SPREAD, c: SPREAD });
  expect(judge.requests).toHaveLength(6);
  expect(load.most).toBe(Math.min(jobs, 15));
});

test("a sample with a fault leaves its group, and meets the stored ones on a resume", async () => {
  const options = { ...common, out: workspace().path("run"), jobs: 1, samples: 3, judge: fair() };
  const down = (task, sample) =>
    ((task === "a" && sample === 1) || (task === "b" && sample > 0)) && Promise.reject(new Error("down"));
  await run({ ...options, policy: counting(down) });
  expect(await rewardsIn(options.out)).toEqual({ a: [0, null, 1], b: [null, null, null], c: [0, 0.5, 1] });
  const policy = counting();
  await run({ ...options, policy });
  expect(await rewardsIn(options.out)).toEqual({ a: [0, 0.5, 1], b: [0, 0.5, 1], c: [0, 0.5, 1] });
  expect(policy.asked).toEqual(["a 1", "b 1", "b 2"]);
});

test.each([new StopError("quota"), new WaitingError("later")])(
  "after %s, nothing is ranked early or played twice",
  async (error) => {
    const options = { ...common, out: workspace().path("run"), jobs: 2, samples: 5, judge: fair() };
    const first = counting((task, sample) => task === "b" && sample === 3 && Promise.reject(error));
    await run({ ...options, policy: first }).catch((thrown) => expect(thrown).toBe(error));
    expect((await rewardsIn(options.out)).b.slice(0, 3)).toEqual([null, null, null]);
    const second = counting();
    await run({ ...options, policy: second });
    expect(await rewardsIn(options.out)).toEqual({ a: SPREAD, b: SPREAD, c: SPREAD });
    expect(second.asked.filter((key) => first.asked.includes(key))).toEqual(["b 3"]);
  },
);

test("a run that is cut at any line resumes to the same rewards", async () => {
  const { path } = workspace();
  const options = { ...common, out: path("run"), jobs: 1, samples: 5, judge: fair(), policy: counting() };
  await run(options);
  const lines = readFileSync(path("run/rollouts.jsonl"), "utf8").split(/(?<=\n)/);
  for (let kept = 1; kept < 8; kept++) {
    writeFileSync(path("run/rollouts.jsonl"), lines.slice(0, kept).join("") + lines[kept].slice(0, 20));
    await run(options);
    expect(await rewardsIn(options.out)).toEqual({ a: SPREAD, b: SPREAD, c: SPREAD });
  }
});

test.each([1, 3])("score finds a task's responses wherever they stand, at %i jobs", async (jobs) => {
  const responses = [4, 0, 2, 1, 3].flatMap((merit) =>
    tasks.map(({ id }) => ({ task: id, response: `reply ${merit}` })),
  );
  const expected = responses.map(({ task, response }) => ({ task, reward: SPREAD[response.at(-1)] }));
  expect(await collect(score({ ...common, responses, jobs, judge: fair() }))).toMatchObject(expected);
  const sameNumber = responses.map((response) => ({ ...response, sample: 0 }));
  expect(await collect(score({ ...common, responses: sameNumber, jobs, judge: fair() }))).toMatchObject(expected);
  const out = workspace().path("run");
  await scoreToRun({ ...common, responses, jobs, out, judge: fair() });
  expect((await rewardsIn(out)).b).toEqual([1, 0, 0.5, 0.25, 0.75]);
});

test("a judge that goes by position alone favours nobody, and the order shown is seeded", async () => {
  const byPosition = () =>
    judgeBy(({ replies }) => Object.fromEntries(Object.keys(replies).map((label, at) => [label, at + 1])));
  const replies = Array.from({ length: 19 }, (_, merit) => `reply ${merit}`);
  const [one, other] = [byPosition(), byPosition()];
  for (const reward of await scoring(replies, one)) expect(reward).toBeCloseTo(0.5, 9);
  await scoring(replies.toReversed(), other);
  expect(other.requests.map(({ messages }) => messages)).toEqual(one.requests.map(({ messages }) => messages));
  const shown = Object.values(JSON.parse(one.requests[0].messages[1].content).replies);
  expect(shown).not.toEqual(shown.toSorted());
});

test("equal replies tie, and silence or what the judge refuses gets 0", async () => {
  const judge = judgeBy(({ replies }) => (Object.values(replies).includes("poison") ? "no" : places(replies)));
  expect(await scoring(["reply 2", "poison", "", "reply 2", "reply 1", "reply 3"], judge)).toEqual([
    0.5, 0, 0, 0.5, 0, 1,
  ]);
});

test("a judge that is down leaves the group unscored", async () => {
  const judge = judgeBy(() => Promise.reject(new ProviderError("HTTP 503", true, 503)));
  expect(await scoring(["reply 1", "reply 2"], judge)).toEqual([null, null]);
});

test("a judge through files gets all of its questions in one batch", async () => {
  const { path } = workspace();
  expect(
    await run({
      ...common,
      out: path("run"),
      jobs: 1,
      samples: 3,
      judge: `files:${path("judge")}`,
      policy: counting(),
    }),
  ).toMatchObject({ waiting: 9 });
  expect(readLines(path("judge/requests.jsonl"))).toHaveLength(6);
});

test("it is refused where there is no group", async () => {
  const options = { ...common, judge: fair(), policy: "idle", out: workspace().path("run") };
  await expect(run(options)).rejects.toThrow(/ranks the samples.*one sample a task/);
  await expect(run({ ...options, samples: 2, judge: "openai:any", redis: "never read" })).rejects.toThrow(
    /workers score each episode alone/,
  );
  await expect(play({ ...options, next: () => say("x") })).rejects.toThrow(/played alone/);
  await expect(serve({ ...common, judge: fair(), port: 0 })).rejects.toThrow(/a server scores each episode alone/);
  await expect(scoring(["reply 1"], fair())).rejects.toThrow(/no task has more than one response/);
});
