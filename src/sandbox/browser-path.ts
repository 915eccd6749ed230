import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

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

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The program that `CHROMIUM` names, or else the best one on the PATH. */
export function findChromium(): string | undefined {
  const { CHROMIUM, PATH = "" } = process.env;
  const places = (name: string): string[] =>
    /[/\\]/.test(name) ? [resolve(name)] : PATH.split(delimiter).map((folder) => resolve(folder, name));
  return (CHROMIUM ? [CHROMIUM] : PROGRAMS).flatMap(places).find(isProgram);
}
