import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { runScript, type ScriptLimits } from "../../src/sandbox/script.ts";

const SMALL = { ticks: 50, memoryMb: 16, stackKb: 128, outputChars: 100 };
const ENDLESS = { ticks: 2 ** 31 - 1 };
const MORE_THAN_THE_POOL = 5;

/** Runs a script from a build, in a process of its own that has to end by itself. */
function runBuilt(root: string, code: string, env: NodeJS.ProcessEnv = {}): unknown {
  const main = `
    import { runScript } from ${JSON.stringify(pathToFileURL(join(root, "dist/sandbox/script.js")))};
    console.log(JSON.stringify(await runScript(${JSON.stringify(code)}).catch((error) => error.message)));`;
  const options = { env: { ...process.env, ...env }, encoding: "utf8", timeout: 60_000 } as const;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", main], options));
}

describe("a script's output", () => {
  it.each([
    ["console.log('a', 1, [2]); console.log(); ({ b: null })", 'a 1 [2]\n\n{"b":null}'],
    ["let quiet = 1", ""],
    ["console.log(2n ** 64n, NaN, new Set([1n]), new Map([[1, 2]]))", '18446744073709551616 NaN ["1"] [[1,2]]'],
    ["'a\\0b😀'", "a\0b😀"],
    ["const loop = {}; loop.self = loop", "[object Object]"],
    ["Promise.resolve(1).then(console.log); (async () => await 2)()", "1\n2"],
    ["'x'.repeat(100)", "x".repeat(100)],
  ])("%s", async (code, output) => {
    expect(await runScript(code, { limits: SMALL })).toEqual({ output });
  });

  it("is cut with a note, between characters", async () => {
    expect(await runScript("'😀'.repeat(9)", { limits: { outputChars: 3 } })).toEqual({
      output: "😀\ufffd\n[cut at 3 characters]",
      error: "output limit of 3 characters reached",
    });
  });

  it("is kept up to the failure, the same each time", async () => {
    const run = () => runScript("for (let i = 0; ; i++) if (i % 5e4 === 0) console.log(i)", { limits: SMALL });
    const first = await run();
    expect(first.output).toMatch(/^0\n50000\n/);
    expect(await run()).toEqual(first);
  });
});

describe("a script's world", () => {
  it("has a copy of the globals, and nothing from the call before", async () => {
    const globals = { rows: [1, 2] };
    expect(await runScript("Array.prototype.left = rows.push(3); rows", { globals })).toEqual({ output: "[1,2,3]" });
    expect(globals.rows).toEqual([1, 2]);
    expect(await runScript("[typeof rows, typeof [].left].join()")).toEqual({ output: "undefined,undefined" });
  });

  it("has no files, network, modules or timers", async () => {
    const names = ["process", "require", "fetch", "std", "os", "setTimeout", "performance", "WebAssembly"];
    expect(await runScript("names.filter((name) => name in globalThis)", { globals: { names } })).toEqual({
      output: "[]",
    });
    expect((await runScript("import('node:fs')")).error).toContain("could not load module");
  });

  it("has the same time and random numbers in any process and time zone", async () => {
    const code = "[Date.now(), new Date().getHours(), Math.random(), Math.random()]";
    const result = await runScript(code);
    expect(result).toEqual({ output: "[0,0,0.28083505005035936,0.6711372530266764]" });
    expect(runBuilt(resolve("."), code, { TZ: "Asia/Tokyo" })).toEqual(result);
  });
});

describe("what a script causes", () => {
  it.each<[string, RegExp, Partial<ScriptLimits>?]>([
    ["let = = 1", /^uncaught SyntaxError/],
    ["throw new TypeError('no')", /^uncaught TypeError: no$/],
    ["throw 'x'.repeat(1e6)", /^uncaught x+\.\.\.$/],
    ["(async () => { throw { code: 7 } })()", /^uncaught {"code":7}$/],
    ["new Promise(() => {})", /never settles/],
    ["for (;;) try { for (;;); } catch {}", /^work limit of 50 ticks/],
    ["async function spin() { for (;;); } for (;;) spin()", /^work limit/],
    ["(function again() { Promise.resolve().then(again) })()", /^work limit/],
    ["/(a+)+$/.test('a'.repeat(60) + 'b')", /^work limit/],
    ["const a = new Float64Array(1e5); for (;;) a.sort()", /^time limit of 200 ms/, { ...ENDLESS, wallMs: 200 }],
    ["const all = []; for (;;) all.push({})", /^memory limit of 16 MB/, ENDLESS],
    ["try { new ArrayBuffer(1e8) } catch {} 'fine'", /^memory limit/],
    ["new ArrayBuffer(2 ** 31 - 1)", /^memory limit/],
    ["let text = 'x'; for (;;) text += text", /^memory limit/],
    ["(function down() { down() })()", /^stack limit of 128 KB/],
    ["eval('('.repeat(1e6))", /^stack limit of 4096 KB/, { stackKb: 4096, memoryMb: 64 }],
    ["for (;;) console.log()", /^output limit of 100 characters/],
    ["throw { get message() { for (;;); } }", /^work limit/],
    ["throw { toJSON() { throw 1 }, toString() { throw 2 } }", /^uncaught \[unprintable]$/],
    ["({ toJSON() { for (;;); } })", /^work limit/],
    ["String.prototype.slice = () => {}; 1", /^the script crashed the engine/],
  ])("%s", async (code, expected, limits) => {
    const { error } = await runScript(code, { limits: { ...SMALL, ...limits } });
    expect(error).toMatch(expected);
    expect(error?.length).toBeLessThan(400);
    expect(await runScript("1 + 1")).toEqual({ output: "2" });
  });
});

describe("the pool", () => {
  it("does not count the wait in the queue", async () => {
    const busy = Array.from({ length: MORE_THAN_THE_POOL }, () =>
      runScript("for (;;);", { limits: { ...ENDLESS, wallMs: 1200 } }),
    );
    expect(await runScript("1", { limits: { wallMs: 1000 } })).toEqual({ output: "1" });
    await Promise.all(busy);
  });

  it("ends running and waiting scripts on the signal, and goes on", async () => {
    const signal = AbortSignal.timeout(300);
    const run = () => runScript("for (;;);", { limits: ENDLESS, signal }).catch((error: unknown) => error);
    for (const error of await Promise.all(Array.from({ length: MORE_THAN_THE_POOL }, run))) {
      expect(error).toBe(signal.reason);
    }
    expect(await run()).toBe(signal.reason);
    expect(await runScript("1")).toEqual({ output: "1" });
  });
});

describe("a fault of ours throws", () => {
  it("when a limit is out of range", async () => {
    await expect(runScript("1", { limits: { memoryMb: 1 } })).rejects.toThrow(InputError);
  });

  it("when the globals do not fit", async () => {
    const globals = { text: "x".repeat(2e7) };
    await expect(runScript("1", { globals, limits: SMALL })).rejects.toThrow(/memory limit .* globals/);
  });

  it("when the worker cannot start", () => {
    const root = mkdtempSync(join(tmpdir(), "gymsmith-script-"));
    onTestFinished(() => rmSync(root, { recursive: true }));
    for (const path of ["dist/sandbox/script.js", "dist/core"]) cpSync(path, join(root, path), { recursive: true });
    symlinkSync(resolve("node_modules"), join(root, "node_modules"));
    writeFileSync(join(root, "package.json"), '{ "type": "module" }');
    expect(runBuilt(root, "1")).toMatch(/^the script sandbox failed: .*script-worker/);
  });
});
