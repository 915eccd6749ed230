import { expect, onTestFinished, test, vi } from "vitest";
import { generate, loadEnvironments } from "../../src/index.ts";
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
