import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { classroomOf } from "../../src/course/lesson/classroom.ts";
import { readBrief } from "../../src/course/make/brief.ts";
import { parseSlide } from "../../src/envs/courseware/slide/parse.ts";
import { indexScaffolds, makeCourse } from "../../src/index.ts";
import { findChromium } from "../../src/sandbox/browser-path.ts";
import { page } from "../courseware/support.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { fromRoot, parseLines, readLines, workspace } from "../support/tools.ts";

const example = JSON.parse(readFileSync(fromRoot("examples/slide.json"), "utf8"));
const SLIDE = JSON.stringify({ ...example, elements: example.elements.filter(({ src }) => !src) });
const LIVE = '$("go").onclick = () => say("Swinging now");';
const pageOn = (topic, script = LIVE, more = "") =>
  page(`<h2>${topic}</h2><button id="go">Next</button>${more}`, script);
const GOOD = pageOn("Pendulum periods");
const DEAD = pageOn("Pendulum periods", "");
const BRIEF = { kind: "learning", topic: "Pendulum periods" };

function replying(...replies) {
  const asked = [];
  const complete = async ({ messages }) => {
    const reply = replies[asked.push(messages) - 1];
    if (reply instanceof Error) throw reply;
    return typeof reply === "string" ? { content: reply } : reply;
  };
  return { name: "scripted", asked, complete };
}

async function make(brief, model, options) {
  const out = workspace().path("out/");
  const { scenes } = await makeCourse({ brief, model, out: `${out}/`, ...options });
  return { ...scenes[0], files: existsSync(out) ? readdirSync(out) : [] };
}

describe("one scene", () => {
  test("the reward picks the best draft, whatever its place", async () => {
    const halfDead = pageOn("Pendulum periods", LIVE, '<button id="idle">Hint</button>');
    const made = await make(BRIEF, replying(DEAD, GOOD, halfDead), { bestOf: 3 });
    expect(made).toMatchObject({ status: "made", reward: 1, faults: [], files: ["pendulum-periods.html"] });
    expect(readFileSync(made.file, "utf8")).toContain(LIVE);
    expect(readFileSync(made.file, "utf8")).not.toContain("Hint");
  });

  test("repair sends the measured faults back, and stops when there are none", async () => {
    const model = replying(DEAD, GOOD);
    expect(await make(BRIEF, model, { repair: 3 })).toMatchObject({ status: "made", reward: 1 });
    expect(model.asked.map((messages) => messages.at(-1).content)).toEqual([
      expect.stringContaining("Pendulum periods"),
      expect.stringContaining("unresponsive"),
    ]);
  });

  test("a fine page on another topic is gated, and set aside", async () => {
    const made = await make({ ...BRIEF, topic: "Volcanoes" }, replying(GOOD));
    expect(made).toMatchObject({ status: "failed", failure: "gated", reward: 0, files: ["volcanoes.failed.html"] });
    expect(made.faults[0]).toMatch(/off-brief.*Volcanoes/);
  });

  test.each([
    ["cut-off", BRIEF, GOOD.slice(0, -20)],
    ["cut-off", BRIEF, { content: GOOD, truncated: true }],
    ["malformed", BRIEF, "I cannot do that."],
    ["malformed", { spec: "Pendulums" }, SLIDE.replace('"text"', '"rect"')],
  ])("a %s reply is named, and never saved", async (failure, brief, reply) => {
    expect(await make(brief, replying(reply))).toMatchObject({ status: "failed", failure, files: [] });
  });

  test("an outage is no score", async () => {
    expect(await make(BRIEF, replying(new Error("down")))).toMatchObject({ status: "unscored", reward: null });
  });

  test("no reply is paid for twice, after an outage in a repair or of the judge", async () => {
    const out = workspace().path("a.json");
    const verdict = JSON.stringify({ reason: "plain", fidelity: 5, layout: 5 });
    const model = replying("No.", new Error("down"), SLIDE);
    const judge = replying(new Error("down"), verdict);
    const again = async () => (await makeCourse({ brief: "Pendulums", model, judge, out, repair: 1 })).scenes[0].status;
    expect([await again(), await again(), await again()]).toEqual(["unscored", "unscored", "made"]);
    expect([model.asked.length, readdirSync(dirname(out))]).toEqual([3, ["a.json"]]);
  });

  test("a file that another command is making, or that appears meanwhile, is left alone", async () => {
    const { path, write } = workspace();
    const options = { brief: "Tides", out: path(".") };
    const second = replying(SLIDE);
    const complete = async () => {
      await expect(makeCourse({ ...options, model: second })).rejects.toThrow("is in use");
      write("tides.json", "mine");
      return { content: SLIDE };
    };
    await expect(makeCourse({ ...options, model: { name: "slow", complete } })).rejects.toThrow("someone else");
    expect([readFileSync(path("tides.json"), "utf8"), second.asked]).toEqual(["mine", []]);
  });

  test("a file is named in its title's own letters, and a word is a brief though a folder has its name", async () => {
    expect((await make({ spec: "# 光合作用：第 2 课\r\n更多" }, replying(SLIDE))).files).toEqual([
      "光合作用-第-2-课.json",
    ]);
    expect(await readBrief("docs")).toMatchObject({ spec: "docs" });
  });

  test("a slide has its judge's share, and must be in the brief's language", async () => {
    const verdict = JSON.stringify({ reason: "plain", fidelity: 5, layout: 0 });
    const plain = await make({ spec: "Pendulums" }, replying(SLIDE));
    const judged = await make({ spec: "Pendulums" }, replying(SLIDE), { judge: replying(verdict) });
    expect([plain.reward, judged.reward]).toEqual([1, expect.closeTo(0.7)]);
    expect((await make({ spec: "单摆", language: "zh" }, replying(SLIDE))).faults[0]).toMatch(/wrong-language/);
  });

  test("through files, the same command goes on", async () => {
    const { cli, write, path } = workspace();
    const command = [
      "course",
      "make",
      "Pendulums, for a class of twelve",
      "--model",
      "files:q",
      "--out",
      "a.json",
      "--json",
    ];
    expect(await cli(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("Requests waiting") });
    write("q/output.jsonl", [{ custom_id: readLines(path("q/requests.jsonl"))[0].custom_id, content: SLIDE }]);
    const { status, stdout } = await cli(command);
    expect([status, ...parseLines(stdout)]).toMatchObject([0, { file: "a.json", kind: "slide", reward: 1 }]);
  });

  test("bad input is refused before a model is asked", async () => {
    const { write, path } = workspace();
    const model = replying();
    const refusal = (brief, options) => expect(makeCourse({ brief, model, ...options })).rejects;
    await refusal(path("absent.yaml")).toThrow(/absent.yaml/);
    await refusal(write("a.yaml", "topic: A\nintnet: B")).toThrow(/a.yaml.*intnet/);
    await refusal(write("b.yaml", "title: A\ntheme:\n  accent: #ff0000\nscenes: [B]")).toThrow(/accent.*in quotes/);
    await refusal(" ").toThrow(/empty/);
    await refusal(BRIEF, { kind: "gmae" }).toThrow(/Did you mean "game"/);
    await refusal(BRIEF, { out: path("a.json") }).toThrow(/needs a .html file/);
    await refusal(BRIEF, { scaffolds: path("none.db"), out: path("") }).toThrow(/no such index/);
    await refusal(BRIEF, { out: dirname(write("pendulum-periods.html", "mine")) }).toThrow(/exists/);
    await refusal({ title: "A", scenes: ["B"] }, { out: dirname(write("index.html", "mine")) }).toThrow(
      /not from this/,
    );
    await refusal({ title: "A", scenes: ["B"] }, { out: `${write("notes", "mine")}/a` }).toThrow(/is a file/);
    expect(model.asked).toEqual([]);
  });

  test("CogEvol-4B gets its settings, and its prompts from checkouts", async () => {
    const { path, write } = workspace();
    for (const folder of ["app/lib/prompts/templates/game-content", "app/lib/prompts/snippets", "model/eval/samples"])
      mkdirSync(path(folder), { recursive: true });
    write("app/lib/prompts/templates/game-content/system.md", "Rules.{{#if images}} No.{{/if}} {{snippet:more}}");
    write("app/lib/prompts/snippets/more.md", "More.");
    write("app/lib/prompts/templates/game-content/user.md", "Game: {{title}}|{{keyPoints}}|{{scoring}}");
    write("model/eval/samples/slide_briefs_sample.jsonl", [
      { messages: [{ role: "system", content: "Slide rules." }] },
    ]);
    const { baseUrl, requests } = await chatServer([completion({ content: "no" })]);
    const warnings = [];
    const options = {
      settings: { baseUrl },
      prompts: [path("app"), path("model")],
      onWarning: (each) => warnings.push(each),
    };
    await make({ kind: "game", topic: "$& {{title}}", points: ["a", "b"] }, "openai:CogEvol-4B", options);
    await make({ topic: "Tides" }, "openai:CogEvol-4B", options);
    await make({ topic: "Tides" }, "openai:CogEvol-4B", { ...options, prompts: [] });
    const shared = { temperature: 0, top_p: 1, chat_template_kwargs: { enable_thinking: false } };
    expect(requests.map(({ body }) => body)).toMatchObject([
      {
        ...shared,
        max_tokens: 16384,
        messages: [{ content: "Rules. More." }, { content: "Game: $& {{title}}|a\nb|" }],
      },
      { ...shared, max_tokens: 8192, messages: [{ content: "Slide rules." }, { role: "user" }] },
      shared,
    ]);
    expect(warnings).toEqual([expect.stringContaining("--prompts")]);
  });
});

test("scaffolds: a near page is edited, and a far or broken one is written from scratch", async () => {
  const { write, path } = workspace();
  write("good.html", GOOD);
  write("dead.html", DEAD);
  const indexing = { sources: [path("")], out: path("index.db") };
  const refused = [{ file: path("dead.html"), reason: expect.stringContaining("unresponsive") }];
  expect(await indexScaffolds(indexing)).toMatchObject({ pages: 1, added: 1, refused });
  expect(await indexScaffolds(indexing)).toMatchObject({ pages: 1, added: 0, unchanged: 1, refused });

  const options = { scaffolds: path("index.db") };
  const near = { kind: "learning", topic: "Spring periods" };
  const model = replying(
    "@@ MODIFY body\n-Pendulums\n+Spring\n@@ END",
    '@@ REPLACE body\n<body><h2>Spring periods</h2><button id="go">Next</button><p id="out">At rest</p>\n@@ END',
  );
  const edited = await make(near, model, options);
  expect(edited).toMatchObject({ reward: 1, scaffold: { used: true }, parts: { changed: ["body"], failed: [] } });
  expect(model.asked[1].at(-1).content).toMatch(/body: "Pendulums" is not in it/);

  const halfDone = "@@ MODIFY body\n-Pendulum\n+Spring\n@@ MODIFY script\n-absent\n+x\n@@ END";
  expect(await make(near, replying(halfDone, "@@ END", "@@ END"), { ...options, repair: 1 })).toMatchObject({
    parts: { changed: ["body"], failed: ["script"] },
    faults: [expect.stringContaining("the part script could not be changed")],
  });

  // With no title to look for, the old page would pass.
  const undone = replying("@@ MODIFY body\n-absent\n+x\n@@ END", "@@ END", pageOn(near.topic));
  expect((await make({ kind: "learning", spec: near.topic }, undone, options)).scaffold.used).toBe(false);

  const unchanged = await make(near, replying("@@ END", pageOn(near.topic)), options);
  expect(unchanged).toMatchObject({ status: "made", scaffold: { used: false } });

  const far = replying("no");
  await make({ ...near, topic: "Glaciers, moraines and fjords in cold periods" }, far, options);
  expect(far.asked.map((messages) => messages[1].content.includes("@@ PART"))).toEqual([false]);
});

test("a classroom's table has a cell in every place, and widths that sum to 1", () => {
  const data = [
    [{ text: "a", colspan: 2 }, { text: "b" }],
    [{ text: "c", rowspan: 2 }, { text: "d" }, { text: "e" }],
    [{ text: "f" }, { text: "g" }],
  ];
  const table = { id: "t", type: "table", left: 0, top: 0, width: 400, height: 200, colWidths: [200, 100, 100], data };
  const { slide } = parseSlide(JSON.stringify({ elements: [table] }));
  const archive = unzipSync(classroomOf({ title: "A" }, [{ title: "B", slide }]));
  const [stored] = JSON.parse(strFromU8(archive["manifest.json"])).scenes[0].content.canvas.elements;
  expect(stored.data.map((row) => row.map(({ text }) => text).join())).toEqual(["a,,b", "c,d,e", ",f,g"]);
  expect(stored.colWidths).toEqual([0.5, 0.25, 0.25]);
});

test("a lesson has a theme unless it says not", async () => {
  const themeOf = async (more) => (await readBrief({ title: "A", scenes: ["B"], ...more })).scenes[0].theme;
  expect([await themeOf(), await themeOf({ theme: false })]).toMatchObject([{ accent: "#1d4ed8" }, undefined]);
});

test("a lesson keeps one theme, resumes, and opens offline and as a classroom", async () => {
  const out = workspace().path("lesson");
  const theme = { background: "#ffffff", text: "#12304f", accent: "#2b7bba" };
  const { baseUrl, requests } = await chatServer([{}]);
  const title = "Swings <img src=x onerror=alert(1)>";
  const brief = { title, theme, scenes: [{ spec: "Pendulums" }, BRIEF] };
  const slide = JSON.parse(SLIDE);
  slide.background = { type: "solid", color: "#fff" };
  slide.elements.find(({ type }) => type === "text").defaultColor = theme.text;
  slide.elements.find(({ type }) => type === "chart").themeColors = [theme.accent];
  const themed = pageOn(
    BRIEF.topic,
    `${LIVE} if (location.href === "about:srcdoc" && top.length) fetch("${baseUrl}", { method: "POST", body: "{}", mode: "no-cors" }).catch(() => {});`,
    "<style>body{background:#fff;color:#12304f}h2{color:#2B7BBA}</style>",
  );

  const first = await makeCourse({ brief, out, jobs: 1, model: replying(JSON.stringify(slide), GOOD) });
  expect(first.lesson).toBeUndefined();
  expect(first.scenes).toMatchObject([
    { status: "made" },
    { failure: "gated", faults: [expect.stringContaining("off-theme")] },
  ]);
  const second = await makeCourse({ brief, out, model: replying(themed) });
  expect(second.scenes.map(({ status }) => status)).toEqual(["kept", "made"]);
  expect(readdirSync(`${out}/scenes`)).toHaveLength(2);
  const { file } = second.scenes[1];
  writeFileSync(file, readFileSync(file, "utf8").replace("Swinging now", "Edited by hand"));
  const { lesson } = await makeCourse({ brief, out, model: replying() });

  const manifest = JSON.parse(strFromU8(unzipSync(readFileSync(lesson.classroom))["manifest.json"]));
  expect(manifest).toMatchObject({
    formatVersion: 1,
    stage: { name: title },
    scenes: [
      { type: "slide", content: { canvas: { viewportRatio: 0.5625, theme: { fontColor: theme.text } } } },
      { type: "interactive", content: { html: expect.stringContaining("Edited by hand") } },
    ],
  });
  expect(manifest.scenes[0].content.canvas.elements.find(({ type }) => type === "latex").html).toContain("katex");

  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(pathToFileURL(lesson.page).href);
  expect(await tab.textContent("h1")).toBe(title);
  await tab.frameLocator("iframe").locator("#slide .katex").first().waitFor();
  await tab.keyboard.press("ArrowRight");
  await tab.frameLocator("iframe.page").locator("#go").click();
  expect(await tab.frameLocator("iframe").locator("#out").textContent()).toBe("Edited by hand");
  expect(requests).toEqual([]);

  writeFileSync(file, DEAD);
  const [, spoilt] = (await makeCourse({ brief, out, model: replying(themed), repair: 1 })).scenes;
  expect([spoilt.status, spoilt.faults.at(-1)]).toEqual(["failed", expect.stringContaining("delete it")]);
  expect(readFileSync(file, "utf8")).toBe(DEAD);
});
