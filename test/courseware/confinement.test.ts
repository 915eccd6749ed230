import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { sourceOf } from "../../src/envs/courseware/page/cdn.ts";
import { PageEvidence } from "../../src/envs/courseware/page/evidence.ts";
import { packageFolder } from "../../src/envs/courseware/page/packages.ts";
import { BrowserPool } from "../../src/sandbox/browser-pool.ts";
import { workspace } from "../support/tools.ts";
import { buttons, page, probeText, verdictsOf } from "./support.ts";

const onGo = (handler, head = "") => page(head + buttons("go"), `$("go").onclick = () => { ${handler} };`);
const GOOD = onGo('say("Go")');

test.each([
  ["loops", /hang/, onGo("for (;;);")],
  [
    "hoards memory",
    // Where new memory comes slowly, the time runs out first. With no limit at all, the page would end alive.
    /crash|hang/,
    onGo('for (self.kept = []; kept.length < 30; ) kept.push(new Uint8Array(1e8).fill(1)); say("Full");'),
  ],
  ["opens windows and leaves", /unresponsive/, onGo('open("about:blank"); location = "https://elsewhere.invalid/";')],
])("a page that %s is scored, and the next is not affected", async (_, hardFail, html) => {
  expect((await probeText(html)).hardFail).toMatch(hardFail);
  expect(verdictsOf(await probeText(GOOD))).toEqual({ go: "live" });
});

test("nothing of a page outlives it", async () => {
  await probeText(
    page(
      "",
      'localStorage.left = name = document.cookie = Object.prototype.left = "left"; history.replaceState("left", "");',
    ),
  );
  const reader = page(
    buttons("go"),
    'const left = localStorage.left || name || document.cookie || history.state; $("go").onclick = () => left || say("Clean");',
  );
  expect(verdictsOf(await probeText(reader))).toEqual({ go: "live" });
});

test("a page reaches no server and no file", async () => {
  let connections = 0;
  const server = createServer((socket) => socket.destroy(void connections++));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const file = workspace().write("private.js", "window.leaked = true;");
  const attempts = [
    `fetch("http://${host}/")`,
    `new WebSocket("ws://${host}/")`,
    `new Image().src = "http://${host}/"`,
    `navigator.sendBeacon("http://${host}/")`,
    `new Worker("data:text/javascript,fetch('http://${host}/')")`,
    `new RTCPeerConnection({ iceServers: [{ urls: "turn:${host}?transport=tcp", username: "a", credential: "b" }], iceCandidatePoolSize: 1 })`,
  ];
  const html = onGo(
    `${attempts.map((code) => `try { ${code}; } catch {}`).join("")} if (window.leaked) say("Leaked");`,
    `<link rel="preconnect" href="http://${host}"><script src="file://${file}"></script>`,
  );
  expect(verdictsOf(await probeText(html))).toEqual({ go: "dead" });
  expect(connections).toBe(0);
});

test("a browser that dies is started again, and the work is done again", async () => {
  const pool = new BrowserPool(async (browser) => browser, 1);
  let tries = 0;
  const { product } = await pool.use((browser) => {
    if (++tries === 1) browser.launched.kill();
    return browser.watch(browser.devtools.send("Browser.getVersion"));
  });
  expect([tries, product]).toEqual([2, expect.stringContaining("Chrome")]);
});

test("a page that loops as it is left is not held against the next", async () => {
  await probeText(page("", "onpagehide = onunload = () => { for (;;); };"));
  expect(verdictsOf(await probeText(GOOD))).toEqual({ go: "live" });
});

test("a back button leads to no earlier page, and a reload starts this one again", async () => {
  const html = page(
    buttons("go", "back", "reset"),
    '$("go").onclick = () => say("Go"); $("back").onclick = () => history.back(); $("reset").onclick = () => location.reload();',
  );
  expect(verdictsOf(await probeText(html))).toEqual({ go: "live", back: "dead", reset: "live" });
});

test("a dropped episode stops its own probe, and not that of an equal page", async () => {
  const dropped = new AbortController();
  const [first, second] = [dropped.signal, undefined].map((signal) => new PageEvidence(GOOD, signal).survey());
  dropped.abort(new Error("dropped"));
  await expect(first).rejects.toThrow("dropped");
  expect(verdictsOf(await second)).toEqual({ go: "live" });
});

test("a library is served if a user would get it, and one that we cannot supply leaves the page unscored", async () => {
  const using = (url) =>
    probeText(
      page(
        `<script src="${url}"></script>${buttons("go")}`,
        'const name = dayjs.name; $("go").onclick = () => say("Loaded");',
      ),
    );
  expect(await using("https://cdn.jsdelivr.net/npm/dayjs@1.11.10/dayjs.min.js")).toMatchObject({ hardFail: null });
  expect(await using("https://cdn.jsdelivr.net/npm/dayjs@1.11.10/dist/dayjs.js")).toMatchObject({ hardFail: "crash" });
  const unknown = "https://cdn.jsdelivr.net/gh/iamkun/dayjs/dayjs.min.js";
  expect(await using(unknown)).toMatchObject({ error: expect.stringContaining("could not be supplied") });
  expect(await probeText(onGo('say("Go")', `<script src="${unknown}"></script>`))).toMatchObject({ hardFail: null });
});

test("URLs map to packages, and nothing else is handed to npm", async () => {
  expect(sourceOf("https://cdnjs.cloudflare.com/ajax/libs/three.js/r128/three.min.js")).toMatchObject({
    name: "three",
    version: "0.128.0",
    path: "build/three.min.js",
  });
  expect(sourceOf("https://cdn.plot.ly/plotly-latest.min.js")).toMatchObject({ version: "1.58.5" });
  expect(sourceOf("https://code.jquery.com/jquery-3.6.0.min.js")).toMatchObject({ path: "dist/jquery.min.js" });
  for (const [name, version] of [
    ["..", "1"],
    ["-g", "1"],
    ["dayjs", "file:.."],
    ["dayjs", "1-a.tgz"],
  ])
    expect(await packageFolder(name, version)).toBeUndefined();
});
