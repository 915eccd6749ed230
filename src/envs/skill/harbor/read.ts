/** A Harbor task's folder as a job. */

import { join, posix } from "node:path";
import { InputError, quote } from "../../../core/errors.ts";
import { readText } from "../../../core/jsonl.ts";
import { parseAt } from "../../../core/schema.ts";
import { shellWord } from "../../../sandbox/shell.ts";
import { fileEntry, type Tree, withoutEscapes } from "../../../sandbox/tree.ts";
import { isWritable, type Job, jobSchema, SKILLS, SOLUTION, storedOf, textOf } from "../job.ts";
import { INSTALLERS } from "../stand-ins.ts";
import { filesIn, LARGEST_TASK, moved, readParts, type Warn } from "./folder.ts";
import { build, foldersNamedIn, topOf } from "./image.ts";
import { readSettings } from "./settings.ts";
import { restoring, takeSkills } from "./skills.ts";

const textsIn = (tree: Tree): string =>
  [...tree.values()].map((entry) => (entry.type === "file" && textOf(entry.bytes)) || "").join("\n");

function contained(tree: Tree, folders: readonly string[], warn: Warn): Tree {
  const kept = withoutEscapes(tree, folders);
  for (const path of tree.keys()) if (!kept.has(path)) warn(`the link ${quote(path)} is left out: it leads outside`);
  return kept;
}

/** A solution runs in the policy's sandbox, where there are no stand-ins. */
function preludeOf(script: string, variables: Record<string, string>): string {
  const uses = (name: string): boolean => new RegExp(`(?<![\\w/.-])${name} `).test(script);
  return [
    ...Object.entries(variables).map(([key, value]) => `export ${shellWord(`${key}=${value}`)}`),
    ...INSTALLERS.filter(uses).map((name) => `${name}() { :; }`),
    ...(uses("python") ? ['python() { python3 "$@"; }'] : []),
  ]
    .map((line) => `${line}\n`)
    .join("");
}

export async function readTask(
  folder: string,
  warn: Warn,
  signal?: AbortSignal,
): Promise<{ job: Job; tags: Record<string, string> }> {
  const parts = readParts(folder);
  const has = (path: string): boolean => parts.get(`/${path}`)?.type === "file";
  const text = (path: string): Promise<string> => {
    if (has(path)) return readText(join(folder, path));
    throw new InputError(`${path} is ${parts.has(`/${path}`) ? "no plain file" : "missing"}`);
  };
  const { variables, ...settings } = readSettings(await text("task.toml"), warn);
  const instruction = await text("instruction.md");
  if ((await text("tests/test.sh")).trim() === "") throw new InputError("tests/test.sh is empty");
  const [tests, solution] = ["/tests", SOLUTION].map((top) => contained(moved(parts, top, top), [top], warn));

  const context = moved(parts, "/environment", "");
  const compose = [...context.keys()].find((path) => /^\/(?:docker-)?compose\.ya?ml$/.test(path));
  if (compose) warn(`environment${compose} is not supported: no service is started`);
  // Without a Dockerfile, Harbor puts the files into the working folder of a ready image.
  const plain = `WORKDIR ${JSON.stringify(settings.workdir ?? "/app")}\n${compose ? "" : "COPY . ."}`;
  const dockerfile = context.has("/Dockerfile") ? await text("environment/Dockerfile") : undefined;
  if (dockerfile !== undefined && !/^\s*FROM\s/im.test(dockerfile)) throw new InputError("the Dockerfile has no FROM");
  const image = await build(dockerfile ?? plain, context, warn, signal);
  const { skills, homes } = takeSkills(image.tree, context, posix.resolve("/", settings.skillsFolder ?? SKILLS), warn);

  let workdir = posix.resolve("/", settings.workdir ?? image.workdir);
  if (!isWritable(topOf(workdir))) {
    warn(`the working folder is /app, since ${workdir} cannot be written to`);
    workdir = "/app";
  }
  // In a container an agent can write anywhere. Here it can where the task has files, or says that it will look.
  const scripts = `${textsIn(tests)}\n${textsIn(solution)}`;
  const filled = [...image.tree].flatMap(([path, { type }]) =>
    topOf(path) !== path || type === "folder" ? topOf(path) : [],
  );
  const promised = foldersNamedIn(instruction).filter((top) => foldersNamedIn(scripts).includes(top));
  const folders = [...new Set([topOf(workdir), "/root", ...image.made, ...filled, ...promised])]
    .filter(isWritable)
    .sort();
  const inputs = new Map([...image.tree].filter(([path]) => topOf(path) !== path && folders.includes(topOf(path))));
  const files = Object.fromEntries(
    [...contained(inputs, folders, warn)].map(([path, entry]) => [path, storedOf(entry)]),
  );

  const env = { HOME: "/root", ...image.env, ...variables.environment };
  const setup = restoring(homes, [instruction, scripts, JSON.stringify([env, skills])].join("\n"), folders);
  const solve = solution.get(`${SOLUTION}/solve.sh`);
  if (solve?.type === "file") {
    const prelude = Buffer.from(preludeOf(`${solve.bytes}`, variables.solution));
    solution.set(`${SOLUTION}/solve.sh`, fileEntry(Buffer.concat([prelude, solve.bytes]), true));
  } else warn("there is no solution/solve.sh, so nothing shows that the task can be passed here");

  const job = parseAt("as a gymsmith task", jobSchema, {
    ...{ instruction, folders, workdir, files, env, skills, limits: settings.limits },
    ...(setup && { setup }),
    ...(solve?.type === "file" && { solution: filesIn(solution, SOLUTION) }),
    checks: [
      { type: "script", files: filesIn(tests, "/tests"), seconds: settings.verifierSeconds, env: variables.verifier },
    ],
  });
  if (Buffer.byteLength(JSON.stringify(job)) > 1.5 * LARGEST_TASK)
    throw new InputError("its files are too large for a line of a task file");
  return { job, tags: settings.tags };
}
