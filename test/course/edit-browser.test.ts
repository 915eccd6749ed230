import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { serveEditor } from "../../src/index.ts";
import { findChromium } from "../../src/sandbox/browser-path.ts";
import { fromRoot, until, workspace } from "../support/tools.ts";
import { ADD, diffOf, PAGE, scripted } from "./edit-support.ts";

const browser = await chromium.launch({ executablePath: findChromium() });
afterAll(() => browser.close());

async function open(source, ...replies) {
  const [file, model] = [workspace().write("<b>lesson", source), scripted(...replies)];
  const editor = await serveEditor({ file, model, tries: 1 });
  const page = await browser.newPage();
  onTestFinished(() => Promise.all([page.close(), editor.close()]));
  await page.goto(editor.url);
  const frame = page.frameLocator("iframe");
  await frame.locator("gymsmith-outline").first().waitFor({ state: "attached" });
  const shows = (selector, text) => page.locator(selector, { hasText: text }).waitFor();
  async function apply(say, outcome) {
    await page.locator("#say:focus").waitFor();
    await page.keyboard.insertText(say);
    await page.keyboard.press("Enter");
    await shows("#status", outcome);
  }
  return { file, model, page, frame, shows, apply, text: () => readFileSync(file, "utf8") };
}

test("click, say, see the result, try it, and undo", async () => {
  const twin = diffOf("<li>Same</li>", "<li><i>Other</i></li>");
  const { page, frame, shows, apply, text } = await open(PAGE, twin, diffOf(ADD, "<button>Add</button>"));
  await frame.locator("li").last().click();
  await apply("Say <i>Other</i>", "Saved");
  expect(text()).toBe(PAGE.replace("Same</li>\n</ul>", "<i>Other</i></li>\n</ul>"));
  expect(await frame.locator("li i").textContent()).toBe("Other");
  await shows("#selector", "li:nth-of-type(2)");
  await shows("#history", "Say <i>Other</i>");
  expect([await page.locator("h1").textContent(), await page.locator("i, b").count()]).toEqual(["<b>lesson", 0]);

  await frame.locator("#add").click();
  await apply("Simplify it", "nothing listens to it");
  expect(await frame.locator("#out").textContent()).toBe("None yet");
  await page.getByText("Try it").click();
  await frame.locator("#add").click();
  await frame.getByText("Counted 1").waitFor();

  await page.getByRole("button", { name: "Undo" }).click();
  await shows("#status", "Undone");
  expect(text()).toBe(PAGE);
});

test("a slide is edited by keyboard alone", async () => {
  const slide = readFileSync(fromRoot("examples/slide.json"), "utf8");
  const reply = diffOf('"fill": "#e6f0fa"', '      "fill": "#e6faf0"');
  const { page, frame, shows, apply, text } = await open(slide, reply);
  await page.keyboard.press("Tab");
  for (const id of ["background", "title", "card"]) {
    await page.keyboard.press("ArrowDown");
    await shows("#selector", id);
  }
  await page.keyboard.press("Enter");
  await apply("Greener", "Saved");
  expect(text()).toBe(slide.replace("#e6f0fa", "#e6faf0"));
  await frame.locator('path[fill="#e6faf0"]').waitFor();
});

test("a cancelled edit changes nothing, and a click on an outdated page is not used", async () => {
  let hasEnded = false;
  const slow = async ({ signal }) => {
    await once(signal, "abort");
    hasEnded = true;
    return diffOf("<h1>One</h1>", "<h1>Two</h1>");
  };
  const { file, model, page, frame, shows, apply, text } = await open("<h1>One</h1>", slow);
  await frame.locator("h1").click();
  await apply("Two", "Writing");
  await until(() => model.requests.length > 0);
  await page.getByRole("button", { name: "Cancel" }).click();
  await shows("#status", "Cancelled");
  await until(() => hasEnded);
  await page.locator("#apply:enabled").waitFor();
  expect(text()).toBe("<h1>One</h1>");
  writeFileSync(file, "<h1>Theirs</h1>");
  await apply("!", "changed by someone else");
  await frame.getByText("Theirs").waitFor();
  expect([text(), model.requests.length]).toEqual(["<h1>Theirs</h1>", 1]);
});

test("the page has no origin and no network", async () => {
  const reached = [];
  const other = createServer(({ url }, response) => response.end(String(reached.push(url))));
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void other.close());
  const outside = `http://127.0.0.1:${other.address().port}`;
  const { page, frame } = await open(`<h1>Hi</h1><img src="${outside}/picture"><p id="out"></p><script>
    localStorage.setItem("kept", "stored");
    const tries = [() => fetch("${outside}/fetch"), () => fetch("/state"), () => parent.document.title];
    Promise.allSettled(tries.map(async (attempt) => attempt())).then((all) => {
      out.textContent = [origin, localStorage.getItem("kept"), ...all.map(({ status }) => status)].join(" ");
    });</script>`);
  await frame.getByText("null stored rejected rejected rejected").waitFor();
  const refused = page.waitForEvent("console", (message) => message.text().includes("frame-src"));
  await frame.locator("h1").evaluate((_, url) => void setTimeout(() => location.assign(url)), outside);
  await refused;
  expect(reached).toEqual([]);
});

test("the command serves on loopback, to its own page only", async () => {
  const { write, start } = workspace();
  write("page.html", PAGE);
  const { child, ended } = start("course edit page.html --model files:batch --json");
  const { url } = JSON.parse(String((await once(child.stdout, "data"))[0]));
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const statusOf = async (path, method, headers) => {
    const [response] = await once(request(url + path, { method, headers }).end(), "response");
    return response.resume().statusCode;
  };
  expect(await statusOf("/state", "GET", {})).toBe(200);
  expect(await statusOf("/edit", "POST", { origin: url })).toBe(400);
  expect(await statusOf("/state", "GET", { host: "example.com" })).toBe(403);
  for (const origin of ["https://example.com", "null", "http://127.0.0.1:1"])
    expect(await statusOf("/undo", "POST", { origin })).toBe(403);
  child.kill("SIGINT");
  expect((await ended).status).toBe(0);
});
