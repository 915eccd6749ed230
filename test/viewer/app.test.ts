import { createSocket } from "node:dgram";
import { once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { defineEnvironment, evolve, loadEnvironments, run, scoreToRun, writeHtmlReport } from "../../src/index.ts";
import { findChromium } from "../../src/sandbox/browser-path.ts";
import { only, rightFor, sums, tasksOf } from "../evolve/support.ts";
import { counter, doubling, withTasks } from "../support/environments.ts";
import { collect, jsonLines, readLines, workspace } from "../support/tools.ts";
import { sumsRun, viewerOn } from "./support.ts";

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
afterAll(() => browser.close());

/** `see` waits for a text, in the page or in the card with the title `card`. */
async function open(address) {
  const page = await browser.newPage();
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(() => page.close());
  await page.goto(address);
  const card = (title) => page.locator(".card", { has: page.locator("h2", { hasText: title }) });
  const see = (text, title) => (title ? card(title) : page).getByText(text).first().waitFor();
  const go = (view) => page.goto(`${address.split("#")[0]}#/${view}`);
  return { page, errors, card, see, go };
}

const HOSTILE = '</script><img src=x onerror="window.ran=1"><script>window.ran=1</script><!--';

test("a run is read by keyboard, as it grows, and each view comes back from its address", async () => {
  const { path, write } = workspace();
  const tasks = await sumsRun(path("run"), { replies: (task) => [rightFor(task), HOSTILE] });
  const lines = readLines(path("run/rollouts.jsonl"));
  write("run/rollouts.jsonl", "");
  const { page, errors, card, see } = await open((await viewerOn(path("."), { env: sums })).url);
  await see("run", "Runs");
  for (const key of ["j", "Enter"]) await page.keyboard.press(key);
  await see("No rollout is scored yet");
  const notes = { right: { cause: HOSTILE, reason: HOSTILE } };
  appendFileSync(path("run/rollouts.jsonl"), jsonLines(lines.map((line) => (line.reward ? line : { ...line, notes }))));
  await see("0.500", "By environment");

  await page.keyboard.press("2");
  await see("8 rollouts");
  await page.keyboard.type("/onerror");
  await see("4 rollouts");
  for (const key of ["Escape", "j", "j", "Enter"]) await page.keyboard.press(key);
  await see("2 of 4");
  await page.keyboard.press("n");
  await see("3 of 4");
  await page.keyboard.press("t");
  await page.reload();
  await see("3 of 4");
  expect(await page.title()).toContain(tasks[2].id);
  expect(await page.locator(".assistant .text").textContent()).toBe(HOSTILE);
  expect(await card("Reward").locator(".graph").textContent()).toMatch(/right.*0\.000.*onerror/);
  const state = () => [window.ran, getComputedStyle(document.body).colorScheme];
  expect([...(await page.evaluate(state)), errors]).toEqual([undefined, "dark", []]);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("a rollout of each kind has its exhibits", async () => {
  const { path } = workspace();
  const policies = {
    "history/warehouse": "cheat:face-value",
    "mechanism/inventory": "random",
    "skill/log-triage": "idle",
    "courseware/slide": "cheat:stacked",
  };
  const views = [];
  for (const [env, policy] of Object.entries(policies)) {
    const tasks = await tasksOf(await loadEnvironments(env), 1, { level: 2 });
    await run({ tasks, policy, out: path(env) });
    views.push(`rollout?id=${env}&task=${tasks[0].id}&sample=0`);
  }
  const { page, errors, card, see, go } = await open(`${(await viewerOn(path("."))).url}/#/${views[0]}`);
  await card("Ledger").getByRole("button", { name: "retracted" }).click();
  await expect.poll(() => card("Ledger").locator("tbody tr:not(.bad)").count()).toBe(0);
  await see("retracts it", "Ledger");
  const prompt = await page.locator(".brief").evaluate((box) => [box.scrollTop, box.scrollHeight - box.clientHeight]);
  expect(prompt[0]).toBeGreaterThan(Math.max(0, prompt[1] - 2));
  await go(views[1]);
  await see("Optimal plan");
  await card("Regret by step").locator("svg").getByText("Regret").waitFor();
  await go(views[2]);
  await see("failed", "Checks");
  expect(
    await card("Checks")
      .locator(".scrolls")
      .evaluate((box) => box.scrollWidth - box.clientWidth),
  ).toBe(0);
  await card("Files").getByText("SKILL.md").click();
  await see("description:", "Files");
  await go(views[3]);
  await page.locator(".picture .box", { hasText: "occlusion" }).first().waitFor();
  expect(
    await page.locator(".picture img").evaluate((image) => image.decode().then(() => image.naturalWidth)),
  ).toBeGreaterThan(0);
  expect(errors).toEqual([]);
});

test("a page runs live, and reaches neither the viewer nor a server, when served and from disk", async () => {
  let reached = 0;
  const [server, datagrams] = [createServer((socket) => socket.destroy(void reached++)), createSocket("udp4")];
  await once(server.listen(0, "127.0.0.1"), "listening");
  await once(datagrams.on("message", () => reached++).bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void [server.close(), datagrams.close()]);
  const host = `127.0.0.1:${server.address().port}`;
  const peer = `new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${datagrams.address().port}' }], iceCandidatePoolSize: 1 })`;
  const inner = `<iframe srcdoc="<script>${peer}</script>"></iframe>`;
  const html = `<link rel="preconnect" href="http://${host}"><img src="http://${host}/">
    ${inner}<div><template shadowrootmode="closed">${inner}</template></div><p id="host"></p>
    <script>
      const inner = ${JSON.stringify(inner).replaceAll("<", "\\u003c")};
      document.getElementById("host").attachShadow({ mode: "closed" }).innerHTML = inner;
      for (const part of ["<div><template shadowroot", "mode='closed'>" + inner + "</template></div>"]) document.write(part);
      const worker = new Worker(URL.createObjectURL(new Blob(["postMessage(eval('6 * 7'))"])));
      worker.onmessage = ({ data }) => document.body.insertAdjacentHTML("beforeend", "<p>Worked out " + data);
    </script>
    <button onclick="location = 'javascript:inner'">Replace</button>
    <button onclick="attempt()">Try</button><a href="#end">Down</a>
    <button onclick="location = 'http://${host}/'">Leave</button>
    <script>async function attempt() {
      const attempts = [
        () => parent.document.title, () => localStorage.length, () => top.location.replace("http://${host}/"),
        () => fetch(new URL("/api/shelf", document.baseURI), { method: "POST", body: "{}", mode: "no-cors" }),
        () => fetch("http://${host}/", { mode: "no-cors" }), () => open("http://${host}/").closed, () => ${peer},
        () => new Promise((done, fail) => Object.assign(new WebSocket("ws://${host}/"), { onopen: done, onerror: fail })),
      ];
      const ends = await Promise.allSettled(attempts.map(async (each) => each()));
      document.body.append(ends.filter(({ status }) => status === "rejected").length + " refused");
    }</script>`;
  const { env, tasks } = await withTasks({ ...doubling, exhibits: () => [{ type: "page", title: "Page", html }] });
  const { path } = workspace();
  await scoreToRun({ env, tasks, responses: [{ task: tasks[0].id, response: "" }], out: path("run") });
  await writeHtmlReport({ paths: [path("run")], env, out: path("report.html") });
  for (const base of [`${(await viewerOn(path("run"), { env })).url}/`, pathToFileURL(path("report.html"))]) {
    const { page, see } = await open(`${base}#/rollout?id=run&task=${tasks[0].id}&sample=0`);
    const frame = page.frameLocator("iframe");
    await frame.getByText("Worked out 42").waitFor();
    for (const name of ["Down", "Replace"]) await frame.getByText(name).click();
    await frame.getByRole("button", { name: "Try" }).click();
    await frame.getByText("8 refused").waitFor();
    expect(page.frames()).toHaveLength(2);
    const refused = page.waitForEvent("console", (message) => /Framing .* violates/.test(message.text()));
    await frame.getByRole("button", { name: "Leave" }).click();
    await refused;
    await see("Transcript");
    expect(reached).toBe(0);
  }
});

test("a task with tools is played by hand, and a turn can be taken back", async () => {
  const { write } = workspace();
  const { env, task } = await withTasks(counter);
  const { page, see } = await open((await viewerOn(write("tasks.jsonl", [task]), { env })).url);
  for (const name of ["tasks.jsonl", task.id]) await page.getByRole("link", { name }).click();
  const add = async (n) => {
    await page.locator("textarea[name=n]").fill(`${n}`);
    await page.keyboard.press("Control+Enter");
  };
  await add("many");
  await see("Error", "Transcript");
  await page.getByRole("link", { name: "Take back" }).click();
  await page.locator(".tool").waitFor({ state: "detached" });
  await add(task.secret.target);
  await see(`{"total":${task.secret.target}}`, "Transcript");
  await page.getByRole("button", { name: "Reply in text" }).click();
  await page.getByRole("button", { name: "Send" }).click();
  await see("1.000", "Reward");
});

test("one file shows runs, their comparison, training, a reward's versions and an audit, with no request", async () => {
  const { path, write, cli } = workspace();
  const reward = only("polish");
  await sumsRun(path("a"), { reward, count: 8, replies: (task) => [rightFor(task), `Surely. Answer: 7 ${HOSTILE}`] });
  await sumsRun(path("b"), { reward, count: 8, replies: () => ["none"] });
  await collect(evolve({ run: path("a"), env: defineEnvironment({ ...sums, reward }), tasks: 2 }));
  mkdirSync(path("tiny/drift"), { recursive: true });
  const points = [{ third: "early", x: 0.1, y: -0.2, description: HOSTILE }];
  write(
    "tiny/drift/echo.json",
    JSON.stringify({ described: { describer: "m", typical: [HOSTILE, null, null], points } }),
  );
  write("tiny/train.json", JSON.stringify({ format: 1, recipe: { model: "tiny" } }));
  const stepAt = (_, at) => ({
    ...{ format: 1, step: at + 1, stage: "echo", reward: at / 20, heldOut: at / 40, flatGroups: 0.5, loss: null },
    ...{ levels: { sums: 1 }, critic: { gain: 0.1 }, causes: { [at < 9 ? "format" : "sums"]: 2 } },
    rewardVersions: { sums: at < 5 ? "v0" : "v1" },
  });
  write("tiny/metrics.jsonl", `${jsonLines(Array.from({ length: 18 }, stepAt))}{"format": 1, "st`);
  write(
    "lax.mjs",
    `export default { name: "lax", generate: ({ rng }) => ({ prompt: "Q" + rng.float(), secret: { answer: rng.int(1000, 1e6) } }),
      measures: { polite: ({ evidence }) => Number(evidence.includes("cannot")) } };`,
  );
  await cli("audit lax.mjs --count 20 --search --budget 300 --out audit.jsonl");
  const [{ exploits }] = readLines(path("audit.jsonl"));
  expect(await cli("report a b tiny audit.jsonl --html all.html --rollouts 10")).toMatchObject({ status: 0 });

  const { page, errors, card, see, go } = await open(`${pathToFileURL(path("all.html"))}`);
  await see("0.800", "Runs");
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await go("rollouts?id=a&q=surely");
  await see("holds 10 of the run's 16 rollouts");
  await page.locator("[data-row]").first().click();
  await see(HOSTILE, "Transcript");
  await go("compare?id=b");
  await see("worse on 8");
  await go("versions?id=a");
  await page.locator("ins", { hasText: '"measure":"right"' }).waitFor();
  await go("training?id=tiny");
  for (const title of ["Reward", "Held-out score", "Flat groups", "Level", "Critic gain", "Causes of failure"])
    await card(title).locator("svg").getByText("new reward").waitFor();
  await see("so this is evidence of drift");
  await see(`Typical early: ${HOSTILE}`, "Failures in echo");
  await go("audit?id=audit.jsonl");
  expect(exploits.length).toBeGreaterThan(0);
  for (const { recipe } of exploits) {
    await card("Exploits").getByRole("link", { name: recipe, exact: true }).click();
    await see("cannot", `How search:${recipe} played`);
  }
  await go("rollout?id=a&task=none&sample=0");
  await see("this file does not hold that");
  expect([errors, requests]).toEqual([[], []]);
});
