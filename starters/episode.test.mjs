import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

// Where the project has no gymsmith of its own, the copy that wrote this file serves.
const gymsmith = await import("gymsmith").catch(() => import("../dist/index.js"));
const env = fileURLToPath(new URL("./starter.ts", import.meta.url));

test("it passes the audit", async () => {
  for await (const { checks } of gymsmith.audit({ env })) {
    const failures = checks.filter(({ passed }) => passed === false).map(({ name, detail }) => `${name}: ${detail}`);
    assert.deepEqual(failures, []);
  }
});

test("doing the work earns 1, and only saying so earns 0", async () => {
  const [{ reference }] = await gymsmith.loadEnvironments(env);
  for await (const task of gymsmith.generate({ env, count: 3 })) {
    const rewardOf = async (policy) => (await gymsmith.play({ tasks: [task], next: policy })).rollout.reward;
    assert.equal(await rewardOf(reference(task)), 1);
    assert.equal(await rewardOf(() => gymsmith.say("It is all done.")), 0);
  }
});
