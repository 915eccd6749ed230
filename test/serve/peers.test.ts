import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { counter, withTasks } from "../support/environments.ts";
import { openEnvPython } from "../support/openenv.mjs";
import { fromRoot } from "../support/tools.ts";
import { eventually, serving } from "./support.ts";

let python = "";
beforeAll(async () => {
  python = await openEnvPython();
});

test("OpenEnv's two clients work unchanged, over the socket and over /mcp", async () => {
  const { env, tasks, task } = await withTasks(counter);
  const { url, metric } = await serving({ env, tasks, token: "t0ken", maxSessions: 2 });
  const { stdout } = await promisify(execFile)(python, [
    fromRoot("test/serve/stock-clients.py"),
    url,
    task.id,
    "t0ken",
  ]);
  const total = (less) => `{"total":${task.secret.target - less}}`;
  expect(JSON.parse(stdout)).toEqual({
    generic: { rewards: [null, null, 1], done: true, state: { episode_id: "mine", step_count: 2 } },
    production: {
      tools: [
        ["add", ["n"]],
        ["add", ["n"]],
      ],
      results: [total(2), expect.stringMatching(/^Error: field "n"/), total(1), total(0)],
      late: expect.stringContaining("the episode is over"),
      reward: 1,
      steps: 4,
    },
    stepping: { tools: ["add"], result: '{"total":4}', rewards: [null, null, null, 0], status: "scored" },
    errors: {
      early: expect.stringContaining("SESSION_ERROR"),
      unknown: expect.stringContaining("VALIDATION_ERROR"),
      full: expect.stringContaining("CAPACITY_REACHED"),
      stranger: expect.stringContaining("401"),
      lives: task.id,
    },
  });
  await eventually(async () => (await metric("gymsmith_sessions", { Authorization: "Bearer t0ken" })) === 0);
});
