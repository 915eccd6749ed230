import { withoutReasoning } from "../../../core/answer.ts";
import { shortHash } from "../../../core/hash.ts";
import { Memo } from "../../../core/memo.ts";
import type { PageCheck } from "./check-schema.ts";
import type { CheckResult } from "./checks.ts";
import type { Survey } from "./probe.ts";
import type { Views } from "./views.ts";

export const LARGEST_PAGE = 4 * 2 ** 20;

/** The last whole document of a reply. One that is cut off is none. */
export function findPage(reply: string): string | undefined {
  // A page may speak of think tags itself.
  const text = /^\s*(?:```\w*\s*)?<(?:!doctype|html)/i.test(reply) ? reply : withoutReasoning(reply);
  const lower = text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  const end = lower.lastIndexOf("</html>");
  // A document inside a script's string does not start a line after a fence.
  const fence =
    [...lower.slice(0, Math.max(end, 0)).matchAll(/^```[a-z]{0,8}\r?\n\s{0,8}<(?:!doctype|html)/gm)].at(-1)?.index ?? 0;
  const start = fence + lower.slice(fence).search(/<(?:!doctype html|html)[\s>]/);
  return start >= fence && start < end && end - start < LARGEST_PAGE ? text.slice(start, end + 7) : undefined;
}

// Samples of one task are often alike, and a page always gets the same verdict.
const surveys = new Memo<Survey>(32);

/** Each look at the page is taken when a term first needs it, so a closed gate saves the rest. */
export class PageEvidence {
  #views: Promise<Views> | undefined;
  #survey: Promise<Survey> | undefined;

  /** Empty if the reply holds no page. */
  constructor(
    readonly html: string,
    readonly signal?: AbortSignal,
  ) {}

  survey(): Promise<Survey> {
    this.#survey ??= this.#share();
    return this.#survey;
  }

  async #share(): Promise<Survey> {
    const { surveyPage } = await import("./probe.ts");
    let isOwn = false;
    try {
      return await surveys.get(shortHash(this.html, 32), () => {
        isOwn = true;
        return surveyPage(this, { reads: true });
      });
    } catch (error) {
      // The episode that began the work may have been dropped.
      if (isOwn) throw error;
      return this.#share();
    }
  }

  views(): Promise<Views> {
    this.#views ??= this.survey().then(async (survey) => (await import("./views.ts")).viewPage(this, survey));
    return this.#views;
  }

  async check(checks: PageCheck[]): Promise<CheckResult[]> {
    return checks.length === 0 ? [] : (await import("./checks.ts")).runChecks(this, await this.survey(), checks);
  }
}
