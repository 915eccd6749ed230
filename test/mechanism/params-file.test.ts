import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { range } from "../../src/core/lists.ts";
import { NAMES, setUp } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "mechanism-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fromFile(name: string, content: object | string) {
  const params = join(folder, "params.json");
  writeFileSync(params, typeof content === "string" ? content : JSON.stringify(content));
  return setUp(name, { params });
}

test.each(NAMES)("%s takes an instance from a file, with its posted figures or without", async (name) => {
  const sampled = await setUp(name, {}, { level: 2, index: 5 });
  const { params, posted, optimum, baseline } = sampled.task.secret;
  if (!sampled.family.prior) {
    const own = (await fromFile(name, { ...params, posted })).task;
    expect(own.secret).toMatchObject({ params, posted, optimum, baseline });
    expect(own.prompt[0].content).not.toContain("random factor");
    expect(sampled.task.prompt[0].content).toContain("random factor");
  }
  const { task, playAs } = await fromFile(name, `\uFEFF${JSON.stringify(params)}\r\n`);
  expect(task.secret.optimum).toBe(optimum);
  expect((await playAs("reference")).reward).toBe(1);
});

test("the manual's example has the optimum that the manual states", async () => {
  const manual = readFileSync(new URL("../../docs/mechanisms.md", import.meta.url), "utf8");
  const { task } = await fromFile("knapsack", manual.split("```json")[1].split("```")[0]);
  expect(manual).toContain(`optimum is ${task.secret.optimum} and the baseline ${task.secret.baseline}`);
});

test("a weak instance is taken with a warning", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  await fromFile("stopping", { low: 1, high: 200, wait: 0, items: [{ offer: 100 }, { offer: 101 }] });
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/params.json.* weak task: the default is too near/));
  warn.mockRestore();
});

const plant = { budget: 9, labour: [5], machine: [5] };
const product = { cost: 1, labour: 1, machine: 1, margin: [3] };
const job = { weight: 1, duration: 2, due: 3 };
const stock = { price: 5, cost: 1, holding: 1, demand: [1, 2] };

test.each<[string, object | string, RegExp]>([
  ["lp", { ...plant, budget: -1, items: [product] }, /"budget": infeasible/],
  ["lp", { ...plant, items: [{ cost: 0, labour: 0, machine: 0, margin: [3] }] }, /unbounded: items.0/],
  ["lp", { ...plant, items: [{ ...product, margin: [3, 4] }] }, /"items.0.margin": needs 1 entries/],
  ["lp", { ...plant, items: [product] }, /already optimal/],
  ["qp", { ...plant, congestion: 0, items: [{ ...product, saturation: 0 }] }, /unbounded/],
  [
    "routing",
    { periods: 1, capacity: 2, penalty: 9, items: [{ x: 1, y: 1, release: 1, load: 3, fee: 1 }] },
    /infeasible/,
  ],
  ["tardiness", { items: range(40).map(() => job) }, /too large .* 16/],
  ["inventory", { cap: 500, fee: 1, items: [stock, stock] }, /too large/],
  ["inventory", { cap: 5, fee: 1, items: [] }, /"items"/],
  ["facility-location", { fallback: 5, items: [] }, /"items"/],
  ["stopping", { low: 1, high: 5, wait: 0, items: [{ offer: 9 }] }, /outside/],
  ["stopping", { low: 1, high: 5, wait: 0, items: [{ offer: 2 }], posted: [{ offer: 4 }] }, /remove "posted"/],
  ["tardiness", { items: [job], extra: 1 }, /extra/],
  ["tardiness", { items: [job], posted: [{ weight: 4, duration: 1, due: 1 }] }, /"posted" needs/],
  ["tardiness", { items: [job], posted: [{ duration: -1, due: 1 }] }, /posted figures.*duration/],
  ["tardiness", "{", /not valid JSON/],
  ["tardiness", "[]", /one JSON object/],
])("%s refuses %j", async (name, content, reason) => {
  const error = await fromFile(name, content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(reason);
});

test("a missing file is named", async () => {
  await expect(setUp("lp", { params: join(folder, "none.json") })).rejects.toThrow(/none.json: no such file/);
});
