import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../src/sandbox/confine.ts";
import { Shell } from "../../src/sandbox/shell.ts";
import { fileEntry, overlaid, pack, unpack } from "../../src/sandbox/tree.ts";
import { firstProcessOf } from "../../src/sandbox/watch.ts";
import { workspace } from "../support/tools.ts";

async function start(limits = {}, signal = undefined) {
  const shell = await Shell.start(
    { folders: ["/app"], limits: { ...LIMITS, ...limits }, env: { GIVEN: "a 'b'\né" } },
    signal,
  );
  onTestFinished(() => shell.close());
  const run = async (command, input) => {
    const ran = await shell.run(command, "/app", input);
    return { ...ran, output: `${ran.output}` };
  };
  return { shell, run };
}

const processesWith = (text) =>
  readdirSync("/proc").filter((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, "utf8").includes(text);
    } catch {
      return false;
    }
  });

test("a command has no root, no network, and no file or variable of the host's", async () => {
  vi.stubEnv("OPENAI_API_KEY", "not-for-the-policy");
  onTestFinished(() => void vi.unstubAllEnvs());
  const secret = workspace().write("secret.txt", "x");
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const { run } = await start();
  expect((await run('id -u; printf %s "$GIVEN"')).output).toBe("1000\na 'b'\né");
  expect((await run("env; cat /proc/*/environ")).output).not.toContain("not-for-the-policy");
  for (const command of [`cat ${secret}`, "touch /usr/x", "touch /x", `: </dev/tcp/127.0.0.1/${server.address().port}`])
    expect((await run(command)).status, command).toBe(1);
});

test("any text reaches the command whole, and files and servers last from one command to the next", async () => {
  const { run } = await start();
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), async (text) => {
      const word = text.replaceAll("\0", "").replaceAll("'", "");
      expect(await run(`printf %s '${word}'`)).toMatchObject({ output: word, status: 0 });
    }),
    { seed: 1, numRuns: 40 },
  );
  await run("exit 3", Buffer.from("touch /app/order\n".repeat(50_000)));
  await run("mkfifo pipe; (cat pipe >heard; touch done) &");
  expect((await run("echo hello >pipe; until [ -e done ]; do sleep 0.01; done; cat heard; ls")).output).toBe(
    "hello\ndone\nheard\npipe\n",
  );
});

test("a loop is ended with all that it started, and the shell goes on", async () => {
  const { run, shell } = await start({ commandSeconds: 0.5 });
  expect(await run("setsid sleep 86399 & echo begun; while :; do :; done")).toMatchObject({
    isTimedOut: true,
    output: expect.stringContaining("begun"),
  });
  expect(processesWith("sleep\u000086399")).toEqual([]);
  for (const command of ["kill -9 $$", "kill -9 -1", "kill -9 0", "kill -9 1", "exec <&- >&- 2>&-"]) await run(command);
  expect([await run("echo alive"), shell.stopped]).toMatchObject([{ output: "alive\n" }, undefined]);
});

test.each([
  ["for i in $(seq 100); do sleep 86398 & done; wait", /processes at once/],
  ["f() { f | f; }; f 2>/dev/null; sleep 50", /processes at once/],
  [
    "for i in 1 2 3; do python3 -c 'import time; x = b\"1\" * 80_000_000; time.sleep(50)' & done; wait",
    /over 128 MB of memory/,
  ],
  ["yes", /printed or stored over/],
  ["seq 150000 | xargs touch; sleep 50", /over 100000 files/],
])("the sandbox is stopped after %s", async (command, reason) => {
  const { run, shell } = await start({ processes: 32, memoryMb: 128 });
  await run(command);
  expect(shell.stopped).toMatch(reason);
  expect(await shell.take(["/app"])).toBeUndefined();
  await shell.close();
  expect(processesWith("sleep\u000086398")).toEqual([]);
});

test("a closed sandbox leaves not even a zombie", async () => {
  const { shell } = await start();
  const children = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, "utf8").match(/\d+/g);
  const bwrap = children.find((id) => readFileSync(`/proc/${id}/comm`, "utf8") === "bwrap\n");
  const first = firstProcessOf(Number(bwrap));
  expect(existsSync(`/proc/${first}`)).toBe(true);
  await shell.close();
  expect([bwrap, first].filter((id) => existsSync(`/proc/${id}`))).toEqual([]);
});

test("the disk and one process's memory are bounded, and sparse files buy no room", async () => {
  const { run, shell } = await start({ diskMb: 2, memoryMb: 128 });
  expect((await run("for i in 1 2 3; do head -c 1M /dev/zero >$i; done")).output).toContain("No space left");
  expect((await run("python3 -c 'bytearray(2**28)'")).output).toContain("MemoryError");
  await run("rm *; truncate -s 1500K a b");
  expect([await shell.take(["/app"]), shell.stopped]).toEqual([undefined, expect.stringContaining("more room")]);
});

test("files come out whole, without links that lead out", async () => {
  const { run, shell } = await start();
  const long = `/app/${"é".repeat(90)}/${"x".repeat(200)}`;
  expect(await shell.put(new Map([[long, fileEntry("deep", true)]]))).toBeUndefined();
  await run(`echo a >f; ln f hard; chmod 0 f; mkfifo pipe; ln -s f in; ln -s /usr/bin/python3 python; ln -s . here
    ln -s /tests/a absolute; ln -s ../tests/a up; ln -s here/../tests/a round; ln -s /usr/bin/../../tests/a system`);
  const tree = await shell.take(["/app"]);
  expect([...tree.keys()].filter((path) => !path.includes("é"))).toEqual(
    ["f", "hard", "here", "in", "python"].map((name) => `/app/${name}`),
  );
  expect([tree.get(long), tree.get("/app/hard")]).toEqual([fileEntry("deep", true), fileEntry("a\n")]);
});

test("folders nested without end are cut off, and the other files still come out", async () => {
  const { shell, run } = await start();
  await run(`echo a >f; python3 -c "import os
for _ in range(3000): os.mkdir('d'); os.chdir('d')"`);
  const tree = await shell.take(["/app"]);
  expect([tree.size, tree.get("/app/f")]).toEqual([100, fileEntry("a\n")]);
});

test("a forged archive cannot write through a link, or outside its folders", () => {
  const link = ["/app/link", { type: "link", target: "/app" }];
  const forged = new Map([
    link,
    ...["/app/link/a", "/tests/a", "/app/../tests/b"].map((path) => [path, fileEntry("x")]),
  ]);
  expect([...unpack(pack(forged), ["/app"], 1e6)]).toEqual([link]);
  expect([...overlaid(new Map([link]), new Map([["/app/link/a", fileEntry("x")]])).keys()]).toEqual(["/app/link/a"]);
  fc.assert(
    fc.property(
      fc.uint8Array({ maxLength: 2000, size: "max" }),
      (bytes) => unpack(Buffer.from(bytes), ["/app"], 1e6).size === 0,
    ),
    { seed: 1 },
  );
});

test("an interruption ends the command, and no sandbox is a refusal", async () => {
  const stop = new AbortController();
  const { run } = await start({}, stop.signal);
  const running = run("sleep 50");
  stop.abort(new Error("enough"));
  await expect(running).rejects.toThrow("enough");
  vi.stubEnv("PATH", "/nowhere");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(start()).rejects.toThrow(/only in a sandbox.*apt-get install bubblewrap/);
});
