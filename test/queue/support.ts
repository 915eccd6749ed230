import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { entryOf } from "../../src/core/lists.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { startRedis } from "../support/redis.mjs";
import { workspace } from "../support/tools.ts";

const generated = new Map();

/** A folder with `count` tasks, a Redis, and the two commands on it. */
export async function cluster({ count = 6, env = "history/quest", redisArgs = [], password } = {}) {
  const space = workspace();
  const server = await startRedis(...redisArgs, ...(password ? ["--requirepass", password] : []));
  const url = password ? server.url.replace("//", `//:${encodeURIComponent(password)}@`) : server.url;
  const redis = new Redis(url, { lazyConnect: true }).on("error", () => {});
  onTestFinished(async () => {
    redis.disconnect();
    await server.kill();
  });
  const source = typeof env === "string" ? env : space.write("env.mjs", env.module);
  const command = `generate ${source} --count ${count}`;
  const { status, stdout } = await entryOf(generated, command, () => space.cli(command));
  expect(status).toBe(0);
  space.write("tasks.jsonl", stdout);
  const lines = (folder = "out") => {
    const path = space.path(`${folder}/rollouts.jsonl`);
    return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  };
  const rollouts = (folder) => lines(folder).map((line) => JSON.parse(line));
  return {
    ...space,
    server,
    redis,
    url,
    lines,
    rollouts,
    run: (flags, options) => space.start(`run tasks.jsonl --redis ${url} --out out ${flags}`, options),
    worker: (flags = "", options = {}) => space.start(`worker --redis ${url} ${flags}`.trim(), options),
    expectEachOnce(total) {
      const all = rollouts();
      expect(all.filter(({ status }) => status !== "scored")).toEqual([]);
      expect(all).toHaveLength(total);
      expect(new Set(all.map(({ task, sample }) => `${task} ${sample}`)).size).toBe(total);
    },
  };
}

/** A model that answers `free` requests, and holds the rest until `release`. */
export async function gatedModel(free, answer = () => completion("Answer: 7")) {
  let release = () => {};
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const server = await chatServer(async (body, index) => {
    if (index >= free) await gate;
    return answer(body, index);
  });
  return { ...server, release };
}

export async function eventually(condition) {
  while (!(await condition())) await sleep(20);
}

/** The reward is a judge's alone. */
export const JUDGED = {
  module: `export default {
  name: "test/judged",
  generate: ({ rng }) => ({ prompt: "Write on " + rng.int(0, 1e9), secret: {} }),
  measures: {
    grade: ({ task, judge }) =>
      judge({ messages: [{ role: "user", content: task.id }], schema: { type: "object" }, read: (json) => json.grade }),
  },
  reward: { root: "grade", nodes: { grade: { type: "judge", measure: "grade" } } },
};`,
};
