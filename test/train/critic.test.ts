import { expect, test } from "vitest";
import { generate } from "../../src/index.ts";
import { gainOf } from "../../src/rollout/cascade.ts";
import { chatServer, completion, failure } from "../support/chat-server.ts";
import { collect, readLines, workspace } from "../support/tools.ts";
import { STOPPING } from "./support.ts";

test("run --critic makes one attempt, one call a critique, and both groups, also across an outage", async () => {
  const { cli, write, path } = workspace();
  const tasks = await collect(generate({ ...STOPPING, count: 2 }));
  write("tasks.jsonl", tasks);
  let critiques = 0;
  let isDown = true;
  const { baseUrl, requests } = await chatServer(({ model, messages }) => {
    if (model === "critic") {
      if (isDown && critiques >= 4) return failure(500, { message: "down" });
      return completion(`<think>private</think>Take offer ${(critiques++ % 3) + 3}.`);
    }
    const wanted = /Take offer (\d)/.exec(messages[0].content)?.[1] ?? 2;
    return completion(messages.length === 1 ? "pass" : `sell ${wanted}`);
  });
  const command = `run tasks.jsonl --policy openai:policy --critic openai:critic --samples 3 --retries 0 --jobs 2 --base-url ${baseUrl} --out out --json`;
  expect(JSON.parse((await cli(command)).stdout)).toMatchObject({ scored: 4, unscored: 2 });
  isDown = false;
  expect(JSON.parse((await cli(command)).stdout)).toMatchObject({ scored: 6, groups: "out/groups.jsonl" });

  const sent = (model) => requests.filter(({ body }) => body.model === model).map(({ body }) => body.messages);
  expect([critiques, sent("policy").length]).toEqual([6, 2 * (1 + 3) * 2]);
  expect(JSON.stringify(sent("policy"))).not.toContain("private");
  const groups = readLines(path("out/groups.jsonl"));
  expect(groups).toHaveLength(2);
  for (const [index, { attempt, policy, critic }] of groups.entries()) {
    const shown = critic[0].messages[0].content;
    expect(sent("critic")).toContainEqual([{ role: "user", content: shown }]);
    expect(shown.match(/offer=\d+/g)).toEqual(
      tasks[index].secret.params.items.slice(0, 2).map(({ offer }) => `offer=${offer}`),
    );
    expect(shown).toMatch(new RegExp(`"sell 2"}\n\nScore: ${attempt.reward.toFixed(2)}$`));
    expect(critic.map(({ reward }) => reward)).toEqual(policy.map(({ reward }) => gainOf(attempt.reward, reward)));
    for (const [at, { messages }] of policy.entries()) {
      const [, offer] = /Take offer (\d)/.exec(critic[at].messages[1].content);
      expect([messages.length, messages[0].content.endsWith(`"Take offer ${offer}."`), messages[3].content]).toEqual([
        4,
        true,
        `sell ${offer}`,
      ]);
    }
    for (const group of [policy, critic]) {
      const centre = group.reduce((total, { reward }) => total + reward, 0) / 3;
      const spread = Math.hypot(...group.map(({ reward }) => reward - centre)) / Math.SQRT2;
      expect(spread).toBeGreaterThan(0);
      for (const { reward, advantage } of group) expect(advantage).toBeCloseTo((reward - centre) / spread, 9);
    }
  }
  expect((await cli(command.replace("--critic openai:critic ", ""))).stderr).toContain("critic was");
});
