import { expect, test } from "vitest";
import { measureLanguage } from "../../src/envs/courseware/briefs/fidelity.ts";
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
