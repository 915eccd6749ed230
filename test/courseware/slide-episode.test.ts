import { expect, onTestFinished, test, vi } from "vitest";
import { generate, loadEnvironments, say } from "../../src/index.ts";
import { createScorer } from "../../src/reward/scorer.ts";
import { runEpisode } from "../../src/rollout/episode.ts";
import { Tab } from "../../src/sandbox/browser-tab.ts";
import { collect } from "../support/tools.ts";
import "./support.ts";

const [env] = await loadEnvironments("courseware/slide");

test.each([
  ["measured", "evaluate"],
  ["photographed", "screenshot"],
])("an episode that is dropped while its slide is %s frees the browser", async (_, method) => {
  const [task] = await collect(generate({ env, count: 1 }));
  const play = (more) => runEpisode({ env, task, policy: env.reference(task), ...more });
  await play();
  const dropped = new AbortController();
  const work = Tab.prototype[method];
  const spy = vi.spyOn(Tab.prototype, method).mockImplementationOnce(function (...given) {
    dropped.abort(new Error("dropped"));
    return work.apply(this, given);
  });
  onTestFinished(() => spy.mockRestore());
  const judge = { name: "test", complete: vi.fn() };
  await expect(play({ signal: dropped.signal, scorer: createScorer(env, { judge }) })).rejects.toThrow("dropped");
  expect(spy.mock.contexts[0].browser.isSound).toBe(false);
  expect(judge.complete).not.toHaveBeenCalled();
  expect((await play()).reward).toBe(1);
});

test("text that runs off the canvas does not make up for foreign words on it", async () => {
  const [task] = await collect(generate({ env, count: 1, set: { lang: "en" } }));
  const slide = JSON.parse((await env.cheats["wrong-language"](task)({ messages: task.prompt })).content);
  const content = `<p style="font-size:14px">${"Much could be said about this. ".repeat(400)}</p>`;
  slide.elements.push({ ...slide.elements.at(-1), id: "padding", top: 540, content });
  const policy = () => say(JSON.stringify(slide));
  const { reward, trace } = await runEpisode({ env, task, policy, scorer: createScorer(env) });
  expect([reward, trace.coverage]).toEqual([0, 1]);
  expect(trace.language).toBeLessThan(0.5);
});
