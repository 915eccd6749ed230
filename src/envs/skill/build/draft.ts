/** A task in the making: a folder that a model or a person writes. */

import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { InputError } from "../../../core/errors.ts";
import { readText } from "../../../core/jsonl.ts";
import { parseAt } from "../../../core/schema.ts";
import { writeWhole } from "../../../core/write.ts";
import { readYaml } from "../../../core/yaml.ts";
import { fileEntry } from "../../../sandbox/tree.ts";
import type { Card } from "../cards/card.ts";
import { checkSchema, type Files, type Job, jobSchema, relativeFiles, type Skill, storedOf, treeOf } from "../job.ts";
import type { Template } from "../templates/index.ts";

const hasNoClash = (files: Files): boolean =>
  Object.keys(files).every((name) => !Object.keys(files).some((other) => other.startsWith(`${name}/`)));

export const draftSchema = z.object({
  plan: z.string(),
  instruction: z.string().trim().min(1),
  inputs: relativeFiles
    .refine(
      (files) => Object.values(files).every((file) => typeof file === "string" || "text" in file || "base64" in file),
      "expected plain files",
    )
    .refine(
      (files) => Object.keys(files).every((name) => name.split("/").every((part) => Buffer.byteLength(part) <= 200)),
      "a name is too long",
    )
    .refine(hasNoClash, "one path is both a file and a folder"),
  setup: z.string().nullish(),
  solution: z.string().trim().min(1),
  unskilled: z.string().trim().min(1),
  checks: z.array(checkSchema).min(1),
});

export type Draft = z.infer<typeof draftSchema>;

const TEXTS = {
  plan: "plan.md",
  instruction: "instruction.md",
  setup: "setup.sh",
  solution: "solve.sh",
  unskilled: "unskilled.sh",
} as const;
const [INPUTS, CHECKS] = ["inputs", "checks.yaml"];
export const SKILL_COPY = "skill";
const LARGEST_FOLDER = 32 * 2 ** 20;

function readFiles(folder: string, names: readonly string[]): Files {
  const sizes = names.map((name) => statSync(join(folder, name)));
  if (sizes.reduce((total, { size }) => total + size, 0) > LARGEST_FOLDER)
    throw new InputError(`${folder} holds over 32 MB, which is too much for a task`);
  return Object.fromEntries(
    names.map((name, at) => [
      name,
      storedOf(fileEntry(readFileSync(join(folder, name)), (sizes[at].mode & 0o100) > 0)),
    ]),
  );
}

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [path, entry] of treeOf(files, resolve(folder))) {
    if (entry.type !== "file") continue;
    await writeWhole(path, [entry.bytes]);
    if (entry.executable) chmodSync(path, 0o755);
  }
}

/** A name that breaks the rules is never used as a path. */
export function skillFrom(card: Card): Skill {
  const name =
    card.name
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 64) || "skill";
  const files = Object.entries(readFiles(card.path, card.files)).map(([path, file]) => [
    path.replace(/^skill\.md$/i, "SKILL.md"),
    file,
  ]);
  return { name, description: card.description, files: Object.fromEntries(files) };
}

export async function writeDraft(folder: string, draft: Draft): Promise<void> {
  for (const name of [INPUTS, TEXTS.setup]) rmSync(join(folder, name), { recursive: true, force: true });
  mkdirSync(join(folder, INPUTS), { recursive: true });
  await writeFiles(join(folder, INPUTS), draft.inputs);
  for (const [key, name] of Object.entries(TEXTS)) {
    const text = draft[key as keyof typeof TEXTS];
    if (text || key !== "setup") await writeWhole(join(folder, name), [`${text?.trimEnd()}\n`]);
  }
  await writeWhole(join(folder, CHECKS), [stringify(draft.checks, { lineWidth: 0 })]);
}

export async function readDraft(folder: string): Promise<Draft> {
  const draft: Record<string, unknown> = { plan: "" };
  for (const [key, name] of Object.entries(TEXTS)) {
    // bash would take a carriage return for a part of the command.
    if (existsSync(join(folder, name)) || !["plan", "setup"].includes(key))
      draft[key] = (await readText(join(folder, name))).replaceAll("\r\n", "\n");
  }
  const [inputs, checks] = [join(folder, INPUTS), join(folder, CHECKS)];
  const entries = existsSync(inputs) ? readdirSync(inputs, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => !entry.isDirectory()).map((entry) => join(entry.parentPath, entry.name));
  const odd = paths.find((path) => !lstatSync(path).isFile());
  if (odd) throw new InputError(`${odd} is no plain file; make links in ${TEXTS.setup}`);
  draft.inputs = readFiles(inputs, paths.map((path) => relative(inputs, path)).sort());
  draft.checks = parseAt(checks, draftSchema.shape.checks, await readYaml(checks));
  return parseAt(folder, draftSchema, draft);
}

export function jobOf({ instruction, inputs: files, setup, solution, unskilled, checks }: Draft, skill: Skill): Job {
  const job = {
    instruction,
    files,
    setup: setup?.trim() || undefined,
    skills: [skill],
    solution,
    shortcuts: { unskilled },
    checks,
  };
  return parseAt("the task", jobSchema, job);
}

export const UNFINISHED = "FILL-IN";

/** For a person to finish. The gates refuse it while any mark is left. */
export function scaffoldOf(card: Card, { blueprint, inputs, layout, runtime, checks, constraints }: Template): Draft {
  const bullets = (files: Record<string, string>): string =>
    Object.entries(files)
      .map(([path, what]) => `- \`${path}\`: ${what}`)
      .join("\n");
  const checkOf = ({ type, path = "", verifies }: Template["checks"][number]): Draft["checks"][number] => {
    const todo = `${UNFINISHED}: ${verifies}`;
    if (type === "unchanged") return { type, except: Object.keys(layout).filter((name) => name in inputs) };
    if (type === "command") return { type, run: todo, output: UNFINISHED };
    if (type === "table") return { type, path, columns: [todo], rows: [[UNFINISHED]] };
    return type === "sections"
      ? { type, path, sections: [{ heading: UNFINISHED, lines: [todo] }] }
      : { type, path, equals: todo };
  };
  return {
    plan: `# A task for ${card.name} (${card.category})\n\n${blueprint}\n\nIt may use: ${runtime.join(", ")}.\n\n${constraints.map((line) => `- ${line}`).join("\n")}`,
    instruction: `${UNFINISHED}: the situation and the goal, with no word of the procedure.\n\nInputs, which must stay as they are unless listed below:\n${bullets(inputs)}\n\nDeliver:\n${bullets(layout)}`,
    inputs: Object.fromEntries(Object.entries(inputs).map(([path, what]) => [path, `${UNFINISHED}: ${what}\n`])),
    solution: `# ${UNFINISHED}: commands that do the work from the inputs, as the skill says.`,
    unskilled: `# ${UNFINISHED}: the same work, done well by someone who has not read the skill.`,
    checks: checks.map(checkOf),
  };
}
