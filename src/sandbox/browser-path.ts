import { StopError } from "../core/errors.ts";
import { findProgram } from "./programs.ts";

/** The headless shell comes first: it loads a page in a third of the time. */
const PROGRAMS = [
  "chromium-headless-shell",
  "chrome-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

export const HOW_TO_GET_CHROMIUM =
  'install it with "apt-get install chromium-headless-shell fonts-wqy-microhei", or set CHROMIUM to its path';

/** The program that `CHROMIUM` names, or else the best one on the PATH. */
export function findChromium(): string | undefined {
  const { CHROMIUM } = process.env;
  return (CHROMIUM ? [CHROMIUM] : PROGRAMS).map(findProgram).find(Boolean);
}

export function requireChromium(): string {
  const program = findChromium();
  if (!program) throw new StopError(`Chromium is needed and was not found; ${HOW_TO_GET_CHROMIUM}`);
  return program;
}
