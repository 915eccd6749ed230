import type { HtmlReportOptions } from "./html-report.ts";
import type { Viewing, ViewOptions } from "./server.ts";

export type { HtmlReportOptions, Viewing, ViewOptions };

// Loaded on use: a user's environment imports the library in every thread, and needs no viewer.

/** Serves the viewer on loopback. */
export const view = async (options: ViewOptions): Promise<Viewing> => (await import("./server.ts")).view(options);

/** Writes the viewer and what it shows as one file, which works from disk. */
export const writeHtmlReport = async (options: HtmlReportOptions): Promise<void> =>
  (await import("./html-report.ts")).writeHtmlReport(options);
