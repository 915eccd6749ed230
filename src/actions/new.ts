import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, quote, unknownChoice } from "../core/errors.ts";
import { lookup } from "../core/lists.ts";
import { writeError } from "../core/write.ts";
import { type DatasetOptions, datasetModule } from "./new-dataset.ts";

/** Each starter, with the test that suits it. */
const TESTS = { answer: "reply", tools: "episode", history: "reply", mechanism: "episode" };

export interface NewOptions extends DatasetOptions {
  name: string;
  /** The default is "answer". */
  kind?: keyof typeof TESTS;
  /** A file of questions and answers, in place of a kind. */
  from?: string;
  /** The default is NAME.ts. */
  out?: string;
}

export interface NewFiles {
  module: string;
  test: string;
  /** What was made of a dataset. */
  notes: string[];
}

const FOR_DATASETS = {
  question: "question",
  answer: "answer",
  choices: "choices",
  type: "type",
  evalShare: "eval-share",
  skipBadRows: "skip-bad-rows",
} as const;

function checkOptions(options: NewOptions): void {
  const { name, kind, from, out } = options;
  if (name.length > 100 || !name.split("/").every((part) => /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u.test(part))) {
    throw new InputError(
      `${quote(name)} cannot name an environment. Use up to 100 letters, digits, "-" and "_", with "/" between parts, as in "acme/ledger". A path goes after --out.`,
    );
  }
  if (kind !== undefined && !lookup(TESTS, kind)) throw new InputError(unknownChoice("kind", kind, Object.keys(TESTS)));
  if (out !== undefined && !/\.m?ts$/.test(out)) throw new InputError(`--out ${quote(out)} must end in .ts or .mts`);
  if (from !== undefined && (kind ?? "answer") !== "answer")
    throw new InputError(`--from makes questions with answers, so it cannot go with --kind ${kind}`);
  if (from === "-") throw new InputError("--from needs a file, since the module reads it whenever tasks are made");
  const idle = Object.entries(FOR_DATASETS).find(([key]) => options[key as keyof NewOptions] !== undefined);
  if (idle && from === undefined) throw new InputError(`--${idle[1]} is for a dataset; add --from FILE`);
}

/** A starter's text, with other strings in place of some of its own. */
function starter(file: string, strings: Record<string, string>): string {
  return readFileSync(new URL(`../../starters/${file}`, import.meta.url), "utf8").replace(
    /"([\w./]+)"/g,
    (old, text) => (Object.hasOwn(strings, text) ? JSON.stringify(strings[text]) : old),
  );
}

/** A path with its links followed, as a module's own is, though its last parts may not exist yet. */
const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

/** How a module in `folder` spells `file` for `new URL`. */
function urlFrom(folder: string, file: string): string {
  const path = relative(realPath(folder), realPath(file));
  if (isAbsolute(path)) return pathToFileURL(path).href;
  const escaped = path.split(sep).map((part) => part.replace(/[%#?\\\s]/g, encodeURIComponent));
  return `${escaped[0] === ".." ? "" : "./"}${escaped.join("/")}`;
}

/** Writes a working module of a user's own, and a test beside it. It replaces no file. */
export async function newEnvironment(options: NewOptions): Promise<NewFiles> {
  checkOptions(options);
  const { name, kind = "answer", from, out: module = `${basename(name)}.ts` } = options;
  const [folder, test] = [dirname(module), module.replace(/\.m?ts$/, ".test.mjs")];
  const taken = [module, test].find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken} exists already; remove it, or choose another --out`);
  const { source, notes } =
    from === undefined
      ? { source: starter(`${kind}.ts`, { starter: name }), notes: [] }
      : await datasetModule(name, from, urlFrom(folder, from), options);
  const testSource = starter(`${TESTS[kind]}.test.mjs`, {
    "./starter.ts": urlFrom(folder, module),
    "../dist/index.js": new URL("../../dist/index.js", import.meta.url).href,
  });
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(module, source, { flag: "wx" });
    writeFileSync(test, testSource, { flag: "wx" });
  } catch (error) {
    throw writeError(module, error);
  }
  return { module, test, notes };
}
