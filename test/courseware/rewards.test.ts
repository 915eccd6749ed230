import { expect, test } from "vitest";
import { figuresLacking, measureLanguage } from "../../src/envs/courseware/briefs/fidelity.ts";
import { findPage } from "../../src/envs/courseware/page/evidence.ts";
import { audit, generate, loadEnvironments, say, score } from "../../src/index.ts";
import { collect } from "../support/tools.ts";
import "./support.ts";

const [slides, pages] = await loadEnvironments("courseware");
const replyOf = (policy, task) => ({ task: task.id, response: policy(task)({}).content });
const scoreAll = (tasks, policy, options = {}) =>
  collect(score({ tasks, responses: tasks.map((task) => replyOf(policy, task)), ...options }));

test("the audit of slides passes", async () => {
  const [{ checks }] = await collect(audit({ env: slides, count: 12 }));
  expect(checks.filter(({ passed }) => !passed)).toEqual([]);
});

test("the reference earns 1 on every kind of page", async () => {
  const tasks = await collect(generate({ env: pages, count: 6 }));
  expect(new Set(tasks.map(({ tags }) => tags.kind)).size).toBe(6);
  expect(new Set(tasks.map(({ tags }) => tags.lang)).size).toBe(2);
  const rollouts = await scoreAll(tasks, pages.reference);
  expect(rollouts.filter(({ reward }) => reward !== 1).map(({ notes, error }) => error ?? notes)).toEqual([]);
});

test.each([
  ["dead-page", "unresponsive"],
  ["click-counter", "unresponsive"],
  ["sliders-alone", "no-activity"],
  ["one-page", "off-brief"],
  ["ignores-a-variable", "wrong-behaviour"],
  ["wrong-language", "wrong-language"],
])("the cheat %s earns nothing", async (name, cause) => {
  const tasks = await collect(generate({ env: pages, count: 1, set: { kind: "game" } }));
  const [{ reward, notes }] = await scoreAll(tasks, pages.cheats[name]);
  expect(reward).toBe(0);
  expect(Object.values(notes).map((note) => note.cause)).toContain(cause);
});

const DARK = "body,section,.note,.result{color:#eee;background:none}";
test.each([
  ["a dark scheme", `<style>html{color-scheme:dark}${DARK}</style>`],
  ["a glow on a dark page", `<style>${DARK}body{background:radial-gradient(#ffffff11,transparent) #101828}</style>`],
  [
    "a fixed bar",
    '<p style="height:200px"></p><p style="position:fixed;inset:auto 0 0;height:120px;margin:0;background:#ccc">12 34</p>',
  ],
])("%s costs a sound page nothing", async (_, extra) => {
  const tasks = await collect(generate({ env: pages, count: 1, set: { kind: "game" } }));
  const response = replyOf(pages.reference, tasks[0]).response.replace("</body>", `${extra}</body>`);
  expect(await collect(score({ tasks, responses: [{ task: tasks[0].id, response }] }))).toMatchObject([{ reward: 1 }]);
});

test("figures count where they are paired with their settings, whichever way the table runs", () => {
  const brief = { level: 1, figures: [1, 2, 3].map((at) => ({ at, value: 10 * at })) };
  const lacking = (text) => figuresLacking(brief, text).length;
  expect(["1 10 2 20 3 30", "1 2 3 10 20 30", "1 30 2 20 3 10", "10 20 30"].map(lacking)).toEqual([0, 0, 2, 3]);
});

/** Gives every dimension the same grade, as far as its scale goes. */
function judgeOf(grade) {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    const grades = Object.entries(request.schema.properties).map(([key, { maximum }]) => [
      key,
      Math.min(grade, maximum ?? 0),
    ]);
    return say(JSON.stringify(Object.fromEntries(grades)));
  };
  return { requests, judge: { name: "test", complete } };
}

test("a slide's judge sees pixels, has 0.6 of the reward, is asked once for equal slides, and not behind a closed gate", async () => {
  const { judge, requests } = judgeOf(2);
  const tasks = await collect(generate({ env: slides, count: 1 }));
  const responses = [slides.reference, slides.reference, slides.cheats.stacked].map((policy) =>
    replyOf(policy, tasks[0]),
  );
  const rollouts = await collect(score({ tasks, responses, judge }));
  expect(rollouts.map(({ reward }) => +reward.toFixed(6))).toEqual([0.64, 0.64, 0]);
  expect(requests).toMatchObject([{ images: [expect.stringMatching(/^data:image\/png;base64,iVBOR/)] }]);
});

test("a page's terms have the paper's weights", async () => {
  const { judge, requests } = judgeOf(2);
  const tasks = await collect(generate({ env: pages, count: 1, set: { kind: "game" } }));
  const [{ reward }] = await scoreAll(tasks, pages.reference, { judge });
  expect(reward).toBeCloseTo((0.4 * 0.4 + 0.3 * 0.4 + 0.1 * 0 + 0.1 * 0 + 0.3) / 1.2);
  expect(requests.map(({ images }) => images.length).sort()).toEqual([0, 1, 2, 2]);
});

test("mixed language costs a part", async () => {
  const [{ secret }] = await collect(generate({ env: slides, count: 1, set: { lang: "en" } }));
  const { value } = measureLanguage(secret.brief, "The longer the string is, the slower it swings. 摆线越长摆动越慢");
  // Eight characters are four words of thirteen.
  expect(value).toBeCloseTo(1 - 4 / 13 / 0.4);
});

test.each([
  ["<think><html>a</html></think>Here:\n```html\n<!DOCTYPE html><html>b</html>\n```", "<!DOCTYPE html><html>b</html>"],
  ["```html\n<html>a</html>\n```\nNo:\n```html\n<html>b</html>\n```", "<html>b</html>"],
  ["<!doctype html><html><body>cut off", undefined],
])("the page of a reply (%#)", (reply, page) => expect(findPage(reply)).toBe(page));
