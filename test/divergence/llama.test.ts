import { afterAll, beforeAll, expect, test } from "vitest";
import { Rng } from "../../src/core/rng.ts";
import { checkSameModel, playBoth } from "../../src/divergence/against.ts";
import { checkCache } from "../../src/divergence/hot-cold.ts";
import { Server } from "../../src/divergence/server.ts";
import { startModelServer } from "../support/model-server/index.mjs";
import { draftArgs, MODEL } from "./llama.mjs";

const PLAN = { lengths: [20], tolerance: 1, rng: new Rng(1), onPair() {} };
const started = [];
const servers = {};

async function start(args) {
  const { url, stop } = await startModelServer({ contextSize: 256, args: ["--threads", "1", ...args] });
  const server = new Server(MODEL, { baseUrl: url, maxTokens: 10 });
  started.push(stop, () => server.close());
  return server;
}

beforeAll(async () => {
  servers.plain = await start([]);
  servers.drafting = await start(await draftArgs());
});
afterAll(() => Promise.all(started.map((stop) => stop())));

test("llama.cpp's prompt cache is shown to be used, to be turned off, and to be sound", async () => {
  const checks = await checkCache(servers.plain, PLAN);
  expect(checks.map(({ verdict }) => verdict)).toEqual(["passed", "passed", "passed"]);
  for (const { detail } of checks) expect(detail).toMatch(/reused up to \d\d+ tokens, and the cold ones 0.*move by/);
});

test("its draft model has tokens rejected, and its placeholders are not taken for log-probabilities", async () => {
  const pairs = await playBoth(servers.drafting, servers.plain, { ...PLAN, lengths: [20, 20] });
  expect(pairs[0].subject.positions.slice(0, 2).map(({ top }) => top?.size)).toEqual([20, undefined]);
  expect(checkSameModel(pairs, PLAN.tolerance).map(({ verdict }) => verdict)).toEqual(["passed", "passed"]);

  const crossed = [{ reference: pairs[0].reference, subject: { ...pairs[1].subject, promptTokens: undefined } }];
  expect(checkSameModel(crossed, PLAN.tolerance)[0].verdict).toBe("failed");
});
