import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SourceFile } from "../../src/course/edit/file.ts";
import { editArtifact, undoEdit } from "../../src/index.ts";
import { chatServer, completion } from "../support/chat-server.ts";
import { fromRoot, readLines, workspace } from "../support/tools.ts";
import { ADD, diffOf, PAGE, scripted } from "./edit-support.ts";

const RENAMED = ADD.replace(">Add", ">One more");
const kindsOf = ({ refusals }) => refusals.map(({ kind }) => kind);

async function edit(source, select, say, ...replies) {
  const [file, model] = [workspace().write("work", source), scripted(...replies)];
  const result = await editArtifact({ file, select, say, model, tries: replies.length });
  return { ...result, told: model.told, text: readFileSync(file, "utf8") };
}

describe("a page", () => {
  test("the model sees the element, its styles and its handler, and not the rest", async () => {
    const { told, text, usage } = await edit(PAGE, "#add", "Call it One more", diffOf(ADD, RENAMED));
    expect(text).toBe(PAGE.replace(ADD, RENAMED));
    expect(usage).toEqual({ inputTokens: 100, outputTokens: 10 });
    expect(told()).toContain(`[[THE SELECTED ELEMENT]]\n${ADD}\n[[`);
    for (const part of [".big {", ".big:hover", "@media", "--accent: #", "function add", "let count", "One more"])
      expect(told()).toContain(part);
    for (const part of ["Far away", "slategray", "function deal", "unrelated"]) expect(told()).not.toContain(part);
  });

  test("harm is refused, and the model is told what it was", async () => {
    const result = await edit(
      PAGE,
      "#add",
      "Call it One more",
      diffOf(ADD, '<button id="add">One more</button>'),
      diffOf(ADD),
      diffOf("let count = 0;", "let count = missing;"),
      diffOf(ADD, RENAMED.replace("</button>", "")),
      diffOf(ADD, RENAMED, "</div>", '<p id="out"></p>'),
      diffOf(ADD, ADD),
      diffOf(ADD, RENAMED),
    );
    expect(result.refusals.map(({ kind, reason }) => `${kind}: ${reason}`)).toEqual([
      'kills-control: #add ("Add") worked, and now nothing listens to it',
      expect.stringMatching(/^kills-control: #add .* gone/),
      expect.stringMatching(/^broken: .*missing is not defined/),
      "broken: a <button> is never closed",
      'broken: an end tag closes nothing; the id "out" is used twice',
      expect.stringMatching(/^no-change/),
    ]);
    expect(result.told(1)).toContain("nothing listens to it");
    expect(result).toMatchObject({ text: PAGE.replace(ADD, RENAMED), tries: 7, usage: { outputTokens: 70 } });
  });

  test("the selected control may be removed when that is asked for, but no other", async () => {
    const [up, down] = ["Up", "Down"].map((word) => `<button onclick="out.textContent='${word}'">${word}</button>`);
    const page = `<p id="out">Still</p>\n${up}\n${down}\n`;
    const result = await edit(page, "button:first-of-type", "Remove this", diffOf(down), diffOf(up));
    expect(result.refusals).toEqual([{ kind: "kills-control", reason: expect.stringContaining('"Down"') }]);
    expect(result.text).toBe(page.replace(`${up}\n`, ""));
  });

  test("a control that is to be hidden may be, but not left in sight and dead", async () => {
    const hidden = ADD.replace("<button", "<button hidden");
    const result = await edit(
      PAGE,
      "#add",
      "Hide it",
      diffOf(ADD, '<button id="add">Add</button>'),
      diffOf(ADD, hidden),
    );
    expect([kindsOf(result), result.text]).toEqual([["kills-control"], PAGE.replace(ADD, hidden)]);
  });

  test("a twin is not changed in the selected element's place", async () => {
    const onFirst = "```diff\n@@\n <ul>\n-<li>Same</li>\n+<li>Other</li>\n```";
    const result = await edit(PAGE, "li:last-child", "Other", onFirst, diffOf("<li>Same</li>", "<li>Other</li>"));
    expect(kindsOf(result)).toEqual(["look-alike"]);
    expect(result.text).toBe(PAGE.replace("Same</li>\n</ul>", "Other</li>\n</ul>"));
  });

  test("for a node that a script makes, the model sees that script, and may ask for more", async () => {
    const deal = '["Ace", "King"].forEach(deal);';
    const replies = ["FIND Far away", diffOf(deal, deal.replace("King", "Queen"))];
    const { told, text } = await edit(PAGE, ".card:last-child", "Make it a queen", ...replies);
    for (const part of ['<span class="card">King</span>', '<div id="cards"></div>', "function deal", deal])
      expect(told()).toContain(part);
    expect(told()).not.toContain("Far away");
    expect(told(1)).toContain("<footer>Far away</footer>");
    expect(text).toBe(PAGE.replace("King", "Queen"));
  });

  test("in a minified page, the element, a rule and a statement are lines of their own", async () => {
    const picture = `<img alt="dot" src="data:image/png;base64,${"A".repeat(50_000)}">`;
    const page = PAGE.replaceAll("\n", "").replace("<h1>", `${picture}<h1>`);
    const reply = ({ messages }) => {
      const lines = messages.at(-1).content.split("\n");
      const [rule, statement] = [".big {", "Counted"].map((part) => lines.find((line) => line.includes(part)));
      const diffs = [rule, statement].map((line) => diffOf(line, line.replace(/var\(--accent\)|Counted/, "red")));
      return [diffOf(ADD, RENAMED), ...diffs].join("\n");
    };
    const { told, text } = await edit(page, "#add", "Change it all", reply);
    expect(told().length).toBeLessThan(1500);
    expect(text).toBe(page.replace(ADD, RENAMED).replace(/var\(--accent\)|Counted/g, "red"));
  });

  test("a page that crashes can be repaired", async () => {
    const broken = PAGE.replace("let count = 0;", "let count = ;");
    expect((await edit(broken, "#add", "Make it work", diffOf("let count = ;", "let count = 0;"))).text).toBe(PAGE);
  });

  test.each([
    ["li", /matches 2 elements; name one, such as "body > ul/],
    ["#nothing", /matches nothing/],
    ["li >", /is no CSS selector/],
  ])("--select %s is refused", (select, message) => expect(edit(PAGE, select, "x", "")).rejects.toThrow(message));
});

describe("the file", () => {
  const retitle = (file, from, to, before = () => {}) => {
    const model = scripted(() => before() ?? diffOf(`<h1>${from}</h1>`, `<h1>${to}</h1>`, "<hr>"));
    return editArtifact({ file, select: "h1", say: to, model });
  };

  test("keeps its mark, line endings, mode and link, and undo gives every byte back", async () => {
    const { write, path } = workspace();
    const original = "\ufeff<!doctype html>\r\n<h1>一</h1>\r\n<p>Text</p>  \n";
    chmodSync(write("real.html", original), 0o640);
    const file = path("link.html");
    symlinkSync("real.html", file);
    await retitle(file, "一", "Two");
    const once = original.replace("<h1>一</h1>", "<h1>Two</h1>\r\n<hr>");
    expect(readFileSync(file, "utf8")).toBe(once);
    await retitle(file, "Two", "Three");
    expect(await undoEdit({ file })).toMatchObject({ say: "Three" });
    expect(readFileSync(file, "utf8")).toBe(once);
    await undoEdit({ file });
    expect(readFileSync(file, "utf8")).toBe(original);
    expect([statSync(file).mode & 0o777, lstatSync(file).isSymbolicLink()]).toEqual([0o640, true]);
    expect(readdirSync(path("."))).toEqual(["link.html", "real.html"]);
    await expect(undoEdit({ file })).rejects.toThrow("no edit on record");
  });

  test("is not overwritten, by an edit or by undo, once someone else has changed it", async () => {
    const file = workspace().write("page.html", "<h1>One</h1>");
    await retitle(file, "One", "Two");
    const result = await retitle(file, "Two", "Three", () => writeFileSync(file, "<h1>Theirs</h1>"));
    expect([result.status, kindsOf(result)]).toEqual(["failed", ["file-changed"]]);
    await expect(undoEdit({ file })).rejects.toThrow("changed after its last edit");
    expect(readFileSync(file, "utf8")).toBe("<h1>Theirs</h1>");
  });

  test("takes one of two edits that are made at once, which can be undone", async () => {
    const file = workspace().write("page.html", "<p>One</p>");
    const editTo = (text) =>
      new SourceFile(file).edit([{ start: 3, end: 6, text }], { say: text, selector: "p", diff: "" });
    const settled = await Promise.allSettled(["Two", "Six"].map(editTo));
    expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(await undoEdit({ file })).toMatchObject({ say: "Two" });
    expect(readFileSync(file, "utf8")).toBe("<p>One</p>");
  });

  test.each([
    [Buffer.from("<p>caf\xe9</p>", "latin1"), /save it as UTF-8/],
    [Buffer.from("<p>x</p>", "utf16le"), /save it as UTF-8/],
    ["Just words", /neither an HTML page nor a slide/],
    ['{"elements": [', /no slide that can be drawn/],
  ])("%s cannot be edited", (source, message) => expect(edit(source, "p", "x", "")).rejects.toThrow(message));
});

describe("a slide", () => {
  const SLIDE = readFileSync(fromRoot("examples/slide.json"), "utf8");

  test("is edited by id, and held to the contract and the rules", async () => {
    const left = (...lines) => diffOf('      "left": 50,', ...lines.map((line) => `      ${line}`));
    const replies = ['"left": 55', '"left": "55",', '"left": 55, "bold": true,', '"left": 800,', '"left": 55,'];
    const result = await edit(SLIDE, "title", "Move it right", ...replies.map((line) => left(line)));
    expect(kindsOf(result)).toEqual(["broken", "broken", "broken", "slide-rule"]);
    expect(result.told(4)).toContain("off-canvas title");
    expect(result.told()).not.toContain("chartType");
    expect(result.text).toBe(SLIDE.replace('"left": 50', '"left": 55'));
  });

  test("is not changed in an element that the model has not seen", async () => {
    const unseen = SLIDE.split("\n").find((line) => line.includes('"chartType"'));
    const result = await edit(SLIDE, "title", "Make it an area", diffOf(unseen, '"chartType": "area",'));
    expect([kindsOf(result), result.text]).toEqual([["look-alike"], SLIDE]);
  });

  test("on one line, in the app's wrapper and a fence, has a line for each field", async () => {
    const json = JSON.stringify({ type: "slide", content: { canvas: JSON.parse(SLIDE) } });
    const stored = ["```json", json, "```"].join("\n");
    const { text } = await edit(stored, "#card", "Greener", diffOf('"fill":"#e6f0fa"},', '"fill":"#e6faf0"},'));
    expect(text).toBe(stored.replace("#e6f0fa", "#e6faf0"));
    await expect(edit(stored, "titel", "x", "")).rejects.toThrow('Did you mean "title"?');
  });
});

describe("the command", () => {
  const args = (model) => ["course", "edit", "page.html", "--select", "span", "--say", "Greet", "--model", model];
  const page = `<h1>Hi</h1>\n<script>document.body.innerHTML += "<span>" + Math.random() + Date.now() + "</span>";</script>`;

  test("waits for a reply through files, goes on, and undoes", async () => {
    const { write, path, cli } = workspace();
    const file = write("page.html", page);
    const waiting = await cli(args("files:batch"));
    expect([waiting.status, waiting.stderr]).toEqual([1, expect.stringContaining("run the same command again")]);
    const [{ custom_id }] = readLines(path("batch/requests.jsonl"));
    write("batch/output.jsonl", [{ custom_id, content: diffOf("<h1>Hi</h1>", "<h1>Hello</h1>") }]);
    expect(await cli(args("files:batch"))).toMatchObject({ status: 0, stdout: expect.stringContaining("+<h1>Hello") });
    expect(readFileSync(file, "utf8")).toBe(page.replace("Hi", "Hello"));
    expect((await cli("course edit page.html --undo")).status).toBe(0);
    expect(readFileSync(file, "utf8")).toBe(page);
  });

  test("exits 1 with the failure's name when every reply is cut off, and 2 on bad usage", async () => {
    const { write, path, cli } = workspace();
    const file = write("page.html", page);
    const { baseUrl } = await chatServer([completion(diffOf("<h1>Hi</h1>", "<h1>"), { finish_reason: "length" })]);
    const { status, stdout } = await cli([...args("openai:m"), "--base-url", baseUrl, "--tries", "2", "--json"]);
    const result = JSON.parse(stdout);
    expect([status, result.status, kindsOf(result)]).toEqual([1, "failed", ["cut-off", "cut-off"]]);
    expect(result.usage).toEqual({ inputTokens: 200, outputTokens: 20 });
    expect([readFileSync(file, "utf8"), readdirSync(path("."))]).toEqual([page, ["page.html"]]);
    expect((await cli("course edit page.html --say x --model files:batch")).status).toBe(2);
  });
});
