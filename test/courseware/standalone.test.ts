import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { escapeHtml } from "../../src/core/text.ts";
import { inlineLibraries, standalone, withStorage } from "../../src/envs/courseware/page/standalone.ts";
import { findChromium } from "../../src/sandbox/browser-path.ts";
import { workspace } from "../support/tools.ts";

const POLICY = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:";
const KATEX = "https://cdn.jsdelivr.net/npm/katex@0.16.9/dist";
const THREE = "https://unpkg.com/three@0.160.0";

const LESSON = `<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="${KATEX}/katex.min.css" integrity="sha384-AAAA" crossorigin="anonymous">
<style>@import 'https://fonts.googleapis.com/css2?family=Inter'; p { color: teal }</style>
<script defer src="${KATEX}/katex.min.js" onload="katex.render('x^2', formula)"></script>
<script type="importmap">{"imports": {"three": "${THREE}/build/three.module.js", "three/addons/": "${THREE}/examples/jsm/"}}</script>
<p id="formula"></p>
<script type="module">
  import { Vector3, Object3D } from 'three';
  import { Line2 } from "three/addons/lines/Line2.js";
  const again = await import("${THREE}/build/three.module.js");
  const fonts = await document.fonts.load("1em KaTeX_Main");
  localStorage.setItem("side", new Vector3(3, 4, 0).length());
  const facts = [localStorage.getItem("side"), new Line2() instanceof Object3D, again.Vector3 === Vector3, fonts[0].status];
  document.body.insertAdjacentHTML("beforeend", "<output>" + facts + " é</output>");
</script>`;

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium() });
});
afterAll(() => browser?.close());

test.each(["file", "frame"])("a page with its libraries inside runs offline, in a %s", async (place) => {
  const { html, external } = await inlineLibraries(LESSON);
  expect(external).toEqual([]);
  const framed = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <iframe sandbox="allow-scripts" srcdoc="${escapeHtml(withStorage(html))}"></iframe>`;
  const tab = await browser.newPage({ offline: true });
  const problems = [];
  tab.on("pageerror", (error) => problems.push(error.message));
  tab.on("requestfailed", (request) => problems.push(request.url()));
  await tab.goto(pathToFileURL(workspace().write("page.html", place === "file" ? html : framed)).href);
  const page = place === "file" ? tab : tab.frameLocator("iframe");
  expect(await page.locator("output").textContent()).toBe("5,true,true,loaded é");
  expect(await page.locator("#formula .katex").count()).toBe(1);
  expect(problems).toEqual([]);
});

test("what has no package is left as it is, and listed", async () => {
  const html = `<script src="https://esm.sh/x"></script><img src="cat.png"><a href="https://example.org/">a</a>
    <script src="${KATEX}/absent.js"></script><script type="module">import "https://esm.sh/y";</script>`;
  const external = ["https://esm.sh/x", "cat.png", `${KATEX}/absent.js`, "https://esm.sh/y"];
  expect(await inlineLibraries(html)).toEqual({ html, external });
});

test("a page that names no library comes back byte for byte", () => {
  const piece = fc.constantFrom(
    ...["<script>", "<script type=module>", "<script type=importmap>", "</script>", "<style>", "</style>", "<svg>"],
    ...["<table>", "<b>", "</b>", "<p>", "<!--", "\r\n", "\0", "&amp;", "import 'a'", "url(a)", "<img src=a>", "{}"],
  );
  const pages = fc.array(fc.oneof(piece, fc.string()), { maxLength: 30 }).map((pieces) => pieces.join(""));
  const isKept = async (html) => (await standalone(html)) === html;
  return fc.assert(fc.asyncProperty(pages, isKept), { seed: 1, numRuns: 1000 });
});
