import { readFile } from "node:fs/promises";
import { extname, join, sep } from "node:path";
import { messageOf, quote } from "../../../core/errors.ts";
import { entryOf, lookup } from "../../../core/lists.ts";
import type { Resource, Site } from "../../../sandbox/browser-tab.ts";
import { type LibraryFile, sourceOf } from "./cdn.ts";
import { packageFolder } from "./packages.ts";

const MOST_PACKAGES = 12;
const USUAL_FOLDERS = ["dist/", "build/", "", "lib/"];
const SCRIPT = "text/javascript; charset=utf-8";
const TYPES: Record<string, string> = {
  ".js": SCRIPT,
  ".mjs": SCRIPT,
  ".cjs": SCRIPT,
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

async function defaultFile(folder: string, isJsdelivr: boolean): Promise<string> {
  const manifest: Record<string, unknown> = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const fields = isJsdelivr ? ["jsdelivr", "browser", "main"] : ["unpkg", "jsdelivr", "browser", "main"];
  return fields.map((field) => manifest[field]).find((value) => typeof value === "string") ?? "index.js";
}

async function readLibrary(library: LibraryFile): Promise<Resource | undefined> {
  const { name, version, path, minifies = false, isGuess, prelude = "" } = library;
  const folder = await packageFolder(name, version);
  if (!folder) return undefined;
  const wanted = path || (await defaultFile(folder, minifies));
  const spellings = [wanted, minifies ? wanted.replace(/\.min(\.\w+)$/, "$1") : `${wanted}.js`];
  for (const file of (isGuess ? USUAL_FOLDERS : [""]).flatMap((start) => spellings.map((end) => start + end))) {
    const place = join(folder, file);
    const body = place.startsWith(folder + sep) ? await readFile(place).catch(() => undefined) : undefined;
    const type = lookup(TYPES, extname(file)) ?? "application/octet-stream";
    if (body) return { type, body: Buffer.concat([Buffer.from(prelude), body]) };
  }
  return undefined;
}

/** A page, and all that it can fetch: the files of npm packages, under the URLs that CDNs give them. */
export class PageSite implements Site {
  /** Scripts and styles that no user would get either. */
  readonly missing = new Set<string>();
  /** Why a script that a user might get could not be served. */
  unsupplied: string | undefined;
  lacksScript = false;
  readonly #packages = new Set<string>();
  readonly #files = new Map<string, Promise<Resource | undefined>>();

  constructor(readonly html: string) {}

  async fetch(url: string, kind: string): Promise<Resource | undefined> {
    const source = sourceOf(url);
    if (source === "empty") return { type: kind === "Script" ? SCRIPT : TYPES[".css"], body: Buffer.alloc(0) };
    const lacks = (): undefined => {
      if ((kind === "Script" || kind === "Stylesheet") && this.missing.size < 10) this.missing.add(url.slice(0, 200));
      this.lacksScript ||= kind === "Script";
    };
    // A page without its pictures or styles can still be operated, so they never cost it its score.
    const cannotSupply = (why = `${quote(url, 200)} has no npm package that we know of`): undefined => {
      if (kind === "Script" || (kind === "Fetch" && source !== "unknown")) this.unsupplied ??= why;
    };
    if (source === "unknown") return cannotSupply();
    if (source === "none" || this.#packages.add(`${source.name}@${source.version}`).size > MOST_PACKAGES)
      return lacks();
    try {
      const found = await entryOf(this.#files, JSON.stringify(source), () => readLibrary(source));
      return found ?? (source.isGuess ? cannotSupply() : lacks());
    } catch (error) {
      return cannotSupply(messageOf(error));
    }
  }
}
