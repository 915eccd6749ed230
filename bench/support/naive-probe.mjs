import { chromium } from "playwright-core";
import { forEachLimited } from "../../dist/core/concurrency.js";
import { findChromium } from "../../dist/sandbox/browser-path.js";

const CONTROLS = "button, input, select, textarea, summary, canvas, [onclick], [tabindex]";

async function use(page, control) {
  const type = await control.evaluate((element) => element.type ?? element.localName);
  if (type === "range" || type === "number" || type === "select-one") return control.press("ArrowUp");
  if (type === "text" || type === "textarea") return control.fill("1");
  await control.click();
  if (type !== "canvas") return;
  for (const side of ["Left", "Up", "Right", "Down"]) await page.keyboard.press(`Arrow${side}`, { delay: 50 });
}

async function countLive(page, html) {
  page.setDefaultTimeout(1000);
  await page.setContent(html, { timeout: 0 });
  await page.waitForTimeout(500);
  const look = async () => `${(await page.screenshot({ timeout: 0 })).toString("base64")}${await page.content()}`;
  let live = 0;
  for (const control of await page.$$(CONTROLS)) {
    const before = await look();
    // A control that is hidden or covered times out.
    await use(page, control).catch(() => {});
    await page.waitForTimeout(300);
    if (before !== (await look())) live++;
  }
  return live;
}

/** The obvious probe: real time, a context a page, and a screenshot before and after each action. */
export async function openNaiveProbe() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  return {
    run: (pages, jobs) =>
      forEachLimited(pages, jobs, async (html) => {
        const page = await browser.newPage();
        await countLive(page, html);
        await page.close();
      }),
    close: () => browser.close(),
  };
}
