import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { sum } from "../../dist/core/lists.js";
import { escapeHtml } from "../../dist/core/text.js";
import { generate, loadEnvironments, say, toolCall } from "../../dist/index.js";
import { createScorer } from "../../dist/reward/scorer.js";
import { runEpisode } from "../../dist/rollout/episode.js";
import { findChromium } from "../../dist/sandbox/browser-path.js";
import { Shell } from "../../dist/sandbox/shell.js";
import { collect, fromRoot, workspace } from "../support/tools.ts";

async function drawn(spec, options = {}) {
  const [env] = await loadEnvironments(/\.\w+$/.test(spec) && !spec.startsWith("/") ? fromRoot(spec) : spec);
  const [task] = await collect(generate({ env, count: 1, ...options }));
  /** The rollout, and its exhibits by title, as they come through JSON. */
  const play = async (policy, scorer = createScorer(env)) => {
    const rollout = await runEpisode({ env, task, policy, scorer });
    const exhibits = JSON.parse(JSON.stringify(await env.exhibits(task, rollout)));
    for (const { columns, rows = [] } of exhibits)
      expect(rows.filter(({ cells }) => cells.filter((cell) => cell === `${cell}`).length !== columns.length)).toEqual(
        [],
      );
    return { ...rollout, ...Object.fromEntries(exhibits.map((exhibit) => [exhibit.title, exhibit])) };
  };
  return { env, task, play };
}

const marked = ({ rows }, ...labels) => rows.filter(({ mark }) => labels.includes(mark?.label));
const saying = (text) => () => say(text);
const calling = (...calls) => {
  const turns = [{ ...say(""), tool_calls: calls.map(([name, args]) => toolCall("call", name, args)) }];
  return () => turns.shift() ?? say("Done.");
};

const answerAgrees = ({ Answer, reward }) => expect(marked(Answer, "right").length).toBe(reward ?? 0);

function ledgerAgrees(shown, { prompt, secret }) {
  answerAgrees(shown);
  const { rows } = shown.Ledger;
  const records = prompt.flatMap(({ content }) => content.match(/^#\d+ \[.*/gm) ?? []);
  expect(rows.map(({ cells }) => cells[0])).toEqual(records);
  // Amendments can be retracted too, and only they name another record.
  const invalid = marked(shown.Ledger, "voided", "retracted").filter(({ cells }) => !/.#\d/.test(cells[0]));
  expect(invalid).toHaveLength(secret.invalid);
  for (const { text } of secret.checklist) {
    const [, record, fate] = /Record #(\d+) (counts|is void|stays retracted)/.exec(text) ?? [];
    if (record) expect(rows[record - 1].mark?.tone === "bad", text).toBe(fate !== "counts");
  }
  expect(rows.filter(({ cells }) => cells[1].includes("→")).length).toBeGreaterThan(rows.length / 10);
  expect(marked(shown.Ledger, "corrected").length).toBeGreaterThan(0);
}

function regretAgrees({ Plan, reward, trace, ...shown }, { secret: { optimum, baseline } }) {
  const [{ values }] = shown["Regret by step"].series;
  expect(Math.max(0, 1 - sum(values) / (optimum - baseline))).toBeCloseTo(reward ?? 0, 4);
  if (reward !== null) expect(sum(values)).toBeCloseTo(sum(trace.regrets), 3);
  expect(marked(Plan, "regret")).toHaveLength(values.filter((value) => value > 0).length);
  for (const { cells } of marked(Plan, "regret")) expect(cells[4]).not.toBe(cells[2]);
}

function checksAgree({ Checks, Files, reward, notes }) {
  const [failed] = marked(Checks, "failed");
  if (reward === null) expect(marked(Checks, "no result")).toEqual(Checks.rows);
  else if (failed) expect([reward, notes.verifier.cause]).toEqual([0, failed.cells[0]]);
  else expect(marked(Checks, "passed")).toEqual(Checks.rows);
  if (reward === 0 && !notes.verifier.cause.startsWith("decision")) expect(failed).toBeDefined();
  expect(Files.files.map(({ path }) => path)).toContainEqual(expect.stringMatching(/SKILL\.md$/));
}

function findingsAgree({ Findings, Slide, trace }) {
  expect(Math.max(0, 1 - sum(Findings.rows.map(({ cells }) => Number(cells[3]))) / 5)).toBeCloseTo(
    trace.geometry ?? (Slide ? expect.unreachable() : 0),
  );
  expect(Slide !== undefined).toBe(trace.valid === 1);
}

function controlsAgree({ Controls, Page, trace }) {
  expect(Page !== undefined && marked(Controls, "live").length > 0).toBe(trace.works === 1);
  if (typeof trace.interactivity === "number")
    expect(marked(Controls, "live").length / marked(Controls, "live", "dead").length).toBe(trace.interactivity);
}

function demandsAgree({ Demands, trace }) {
  const { content, size, rules } = trace;
  expect(marked(Demands, "missed").length === 0).toBe([content, size, rules].every((value) => value === 1));
}

const failing = () => Promise.reject(new Error("the provider is down"));
const JUNK = '<html></script>{"plan": [7, {"__proto__": 1}], "elements": 3}\nAnswer: \u0000\ud800';

test.each([
  ["history/warehouse", { level: 3 }, ledgerAgrees, "face-value"],
  ["history/quest", { level: 3, set: { lang: "zh" } }, ledgerAgrees, "ignore-corrections"],
  ["history/written", { level: 3, set: { lang: "zh" } }, ledgerAgrees, "tail-only"],
  ["starters/history.ts", { level: 3 }, ledgerAgrees, "face-value"],
  ["mechanism/inventory", {}, regretAgrees, "shrunk"],
  ["mechanism/knapsack", { set: { form: "written" } }, regretAgrees, "default"],
  ["mechanism/stopping", { set: { style: "terse" } }, regretAgrees, "default"],
  ["examples/skins/routing-theatre-tour.yaml", {}, regretAgrees, "default"],
  ["starters/mechanism.ts", {}, regretAgrees, "default"],
  ["skill/tasks", {}, checksAgree, "unskilled"],
  ["skill/mechanism/knapsack", {}, checksAgree, "claim-success"],
  ["courseware/slide", {}, findingsAgree],
  ["courseware/page", {}, controlsAgree, "dead-page"],
  ["open/writing", { level: 3 }, demandsAgree],
  ["open/roleplay", {}, demandsAgree],
  ["examples/sums.ts", {}, answerAgrees],
])("the exhibits of %s %j agree with the reward", async (spec, options, agrees, cheat = undefined) => {
  const { env, task, play } = await drawn(spec, options);
  const cutOff = async (view) => ({ ...(await env.reference(task)(view)), truncated: true });
  const policies = [env.reference(task), saying(""), saying(JUNK), calling(["nothing", 1]), cutOff, failing];
  const rewards = [];
  for (const policy of [...policies, ...(cheat ? [env.cheats[cheat](task)] : [])]) {
    const shown = await play(policy);
    agrees(shown, task);
    rewards.push(shown.reward);
  }
  expect(rewards.slice(0, policies.length)).toEqual([1, 0, 0, 0, 0, null]);
});

test("a ledger's effects lead from each value to the next", async () => {
  const { play } = await drawn("history/warehouse", { level: 4 });
  const { Ledger } = await play(saying(""));
  const timeOf = ([record, effect]) => (/Counts at (.*?)\./.exec(effect) ?? /\[(.*?)\]/.exec(record))[1];
  const inTime = Ledger.rows
    .map(({ cells }) => cells)
    .sort((a, b) => timeOf(a).localeCompare(timeOf(b), "en", { numeric: true }));
  const values = new Map();
  for (const [, name, before, after] of inTime.flatMap(([, effect]) => [
    ...effect.matchAll(/(\w[^.;]*): (\d+) → (\d+)/g),
  ])) {
    expect(values.get(name) ?? before, name).toBe(before);
    values.set(name, after);
  }
  expect(values.size).toBeGreaterThan(5);
});

test("a checklist is marked as far as the judge's verdict was kept", async () => {
  const { env, task, play } = await drawn("history/warehouse", { level: 2 });
  const holds = task.secret.checklist.map((_, index) => index !== 1);
  const judge = { name: "judge", complete: async () => say(JSON.stringify({ holds })) };
  const { Checklist } = await play(saying("Answer: 1"), createScorer(env, { judge }));
  expect(Checklist.rows.slice(0, 3).map(({ mark }) => mark?.label)).toEqual(["holds", "fails", undefined]);
});

test("a slide's boxes lie where its faults are drawn", async () => {
  const { play } = await drawn("courseware/slide");
  const text = (id, top, content) => ({ id, type: "text", left: 100, top, width: 300, height: 40, content });
  const elements = [text("fine", 20, "<p>A title</p>"), text("long", 480, `<p>${"many words ".repeat(60)}</p>`)];
  const { Slide } = await play(saying(JSON.stringify({ elements })));
  expect(Slide.boxes).toMatchObject([{ left: 100, top: 480, width: 300, height: 562 - 480 }]);
  expect(Slide.source).toMatch(/^data:image\/png;base64,iVBOR/);
});

test("a page runs in a frame with its dead controls marked, and one that ends its tab is not run", async () => {
  const { play } = await drawn("courseware/page");
  const { Page } = await play(
    saying(`<!doctype html><html><h1>A lesson</h1><button onclick="out.textContent = localStorage.word">Show</button>
    <button>Nothing</button><p id="out">Not yet</p><script>localStorage.word = "kept"</script></html>`),
  );
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage({ offline: true });
  await tab.setContent(`<iframe sandbox="allow-scripts" srcdoc="${escapeHtml(Page.html)}"></iframe>`);
  const frame = tab.frameLocator("iframe");
  await frame.getByText("Show").click();
  expect(await frame.locator("#out").textContent()).toBe("kept");
  expect(await frame.locator("[style*=dashed]").allTextContents()).toEqual(["Nothing"]);

  const leaving = await play(saying('<html><script>location = "about:blank"</script></html>'));
  expect(leaving.Page).toMatchObject({ type: "files", note: expect.stringContaining("navigates away") });
});

test("a skill task shows what the file tools wrote, and starts no shell for it", async () => {
  const { env, task, play } = await drawn("skill/tasks");
  const shown = await play(
    calling(
      ["write_file", { path: "a.txt", content: "one two" }],
      ["edit_file", { path: "/app/a.txt", old: "two", new: "$&" }],
      ["write_file", { path: "/usr/b.txt", content: "refused" }],
    ),
  );
  const written = shown.Files.files.filter(({ mark }) => mark.label === "written");
  expect(written).toMatchObject([{ path: "/app/a.txt", text: "one $&" }]);
  const start = vi.spyOn(Shell, "start");
  await env.exhibits(task, shown);
  expect(start).not.toHaveBeenCalled();
});

test("a user's own exhibits follow those of the kind", async () => {
  const { write } = workspace();
  const own = 'exhibits: () => [{ type: "files", title: "Own", files: [] }],';
  const questions = write(
    "questions.csv",
    `question,answer\n${[...Array(20).keys()].map((n) => `${n}+1?,${n + 1}\n`).join("")}`,
  );
  const dataset = `import { datasetEnvironment } from "gymsmith";
    export default datasetEnvironment({ name: "questions", file: ${JSON.stringify(questions)} });`;
  const starter = (name) => readFileSync(fromRoot(`starters/${name}.ts`), "utf8");
  for (const [index, [source, titles]] of [
    [starter("answer"), []],
    [starter("history"), ["Answer", "Ledger", "Checklist"]],
    [starter("mechanism"), ["Regret by step", "Plan"]],
    [dataset, ["Answer"]],
  ].entries()) {
    const { env, task, play } = await drawn(
      write(
        `${index}.ts`,
        source.replace(/(?:define(?:Environment|History|Mechanism)|datasetEnvironment)(?:<.*>)?\(\{/, `$& ${own}`),
      ),
    );
    const exhibits = await env.exhibits(task, await play(saying("")));
    expect(exhibits.map(({ title }) => title)).toEqual([...titles, "Own"]);
  }
});
