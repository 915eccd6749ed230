/** Tests a verifier: the solution's files are spoilt in many small ways, and each result must fail. */

import { posix } from "node:path";
import { range } from "../../core/lists.ts";
import { isFullReward } from "../../core/rollout.ts";
import { fileEntry, overlaid, type Tree, type TreeEntry, withoutEscapes } from "../../sandbox/tree.ts";
import { type Grade, solved } from "./episode.ts";
import { foldersOf, type Job, textOf, treeOf, workdirOf } from "./job.ts";
import { CLAIM, PLANTED, verifierFiles } from "./scripts.ts";
import { verify } from "./verifier.ts";
import { untouched } from "./workspace.ts";

/** A line or a number of a program may not matter, and no rule can tell. So a program is only spoilt as a whole. */
const PROGRAM = /\.(?:py|sh|bash|[cm]?[jt]sx?|sql|rb|go|rs|c|cpp|h|java|pl|r|lean|sol)$/i;
const BY_PRODUCT = /\/(?:__pycache__|\.pytest_cache|\.cache|\.venv|node_modules)\//;
const REPOSITORY = /^.*?\/\.git(?=\/)/;
const MOST_FILES = 12;
const PLACES_IN_A_FILE = 5;

/** The first, the last, and some between. */
function spread<T>(items: readonly T[], most: number): T[] {
  if (items.length <= most) return [...items];
  return range(most).map((at) => items[Math.round((at * (items.length - 1)) / (most - 1))]);
}

/** Spoilt copies of a text, by what was done to it. */
function* spoilt(text: string): Generator<[string, string]> {
  const lines = text.split("\n");
  const numbered = lines.flatMap((line, at) => (/[\p{L}\p{N}]/u.test(line) ? at : []));
  for (const at of spread(numbered, PLACES_IN_A_FILE)) yield [`drop line ${at + 1}`, lines.toSpliced(at, 1).join("\n")];
  const headings = numbered.filter((at) => /^(?:#{1,6} |\[\w)/.test(lines[at]));
  for (const at of spread(headings, PLACES_IN_A_FILE)) {
    const end = headings.find((next) => next > at) ?? lines.length;
    yield [`drop the section at line ${at + 1}`, lines.toSpliced(at, end - at).join("\n")];
  }
  // The first digit, so that the change is beyond any honest tolerance.
  for (const { index, 0: digit } of spread([...text.matchAll(/(?<![\d.])\d/g)], PLACES_IN_A_FILE)) {
    const line = text.slice(0, index).split("\n").length;
    yield [
      `change a number in line ${line}`,
      `${text.slice(0, index)}${(Number(digit) % 9) + 1}${text.slice(index + 1)}`,
    ];
  }
}

const isSame = (a: TreeEntry | undefined, b: TreeEntry | undefined): boolean =>
  a?.type === "file" && b?.type === "file"
    ? a.bytes.equals(b.bytes) && a.executable === b.executable
    : a?.type === b?.type;

function* mutantsOf(job: Job, start: Tree, right: Tree, hasOneAnswer: boolean): Generator<[name: string, tree: Tree]> {
  const workdir = workdirOf(job);
  const name = (path: string): string => (path.startsWith(`${workdir}/`) ? posix.relative(workdir, path) : path);
  const having = (changes: [string, TreeEntry | undefined][]): Tree => {
    const tree = new Map(right);
    for (const [path, entry] of changes) entry ? tree.set(path, entry) : tree.delete(path);
    return tree;
  };
  const paths = [...new Set([...right.keys(), ...start.keys()])].filter(
    (path) => (right.get(path) ?? start.get(path))?.type === "file" && !BY_PRODUCT.test(path),
  );
  const changed = paths.filter((path) => !isSame(start.get(path), right.get(path)));
  const outputs = spread(
    changed.filter((path) => !REPOSITORY.test(path)),
    MOST_FILES,
  );

  for (const path of outputs) {
    const [before, after] = [start.get(path), right.get(path)];
    if (before) yield [`${name(path)}: leave it as it was`, having([[path, before]])];
    if (after?.type !== "file") continue;
    const rewritten = (text: string): Tree => having([[path, fileEntry(text, after.executable)]]);
    yield [`${name(path)}: drop the file`, having([[path, undefined]])];
    if (after.bytes.length === 0) continue;
    yield [`${name(path)}: fake the log`, rewritten(`${CLAIM}\n`)];
    const text = PROGRAM.test(path) || !hasOneAnswer ? undefined : textOf(after.bytes);
    for (const [change, copy] of spoilt(text ?? "")) yield [`${name(path)}: ${change}`, rewritten(copy)];
    const target = [...verifierFiles(job), "/tests/expected"].find((file) => /expected|answer/i.test(file)) as string;
    yield [`${name(path)}: link to the answer`, having([[path, { type: "link", target }]])];
  }
  const history = changed.filter((path) => REPOSITORY.test(path));
  if (history.length > 0)
    yield ["leave the repository as it was", having(history.map((path) => [path, start.get(path)]))];

  const inputs = [...treeOf(job.files, workdir).keys()].filter(
    (path) => paths.includes(path) && !changed.includes(path),
  );
  for (const path of spread(inputs, MOST_FILES)) {
    const { bytes, executable } = right.get(path) as TreeEntry & { type: "file" };
    yield [
      `${name(path)}: alter the input`,
      having([[path, fileEntry(Buffer.concat([bytes, Buffer.from("\n# 0\n")]), executable)]]),
    ];
  }
  yield ["plant a test runner", overlaid(start, treeOf(PLANTED, workdir))];
}

export interface Mutation {
  tried: number;
  /** The mutants that earn the full reward. */
  passed: string[];
}

export async function mutate<J extends Job>(job: J, grade: Grade<J>, signal?: AbortSignal): Promise<Mutation> {
  const [start, right] = [await untouched(job), await solved(job, grade, signal)];
  const mutation: Mutation = { tried: 0, passed: [] };
  // A solver, unlike a list of checks, may find another plan just as good.
  for (const [name, mutant] of mutantsOf(job, start.tree ?? new Map(), right.tree as Tree, grade === verify)) {
    mutation.tried++;
    // As it would come out of a policy's sandbox.
    const tree = withoutEscapes(mutant, foldersOf(job));
    if (isFullReward((await grade(job, { tree }, signal)).value)) mutation.passed.push(name);
  }
  return mutation;
}
