import { forEachLimited } from "../../dist/core/concurrency.js";

/** The obvious probe: real time, a context a page, and a screenshot before and after each action. */
export function probeNaively(browser, pages, jobs) {
  return forEachLimited(pages, jobs, async (html) => {
    const page = await browser.newPage();
    await page.setContent(html);
    await page.waitForTimeout(500);
    const live = [];
    for (const control of await page.locator("button, input, textarea, canvas").all()) {
      const before = await page.screenshot();
      await control.click();
      await page.waitForTimeout(300);
      live.push(!before.equals(await page.screenshot()));
    }
    await page.close();
  });
}
