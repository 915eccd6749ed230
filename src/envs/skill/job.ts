/** A task in a workspace, as data: it is the task's secret, and all that playing and scoring it need. */

import { posix } from "node:path";
import { z } from "zod";
import { LIMITS, type Limits } from "../../sandbox/confine.ts";
import { LONGEST_COMMAND } from "../../sandbox/shell.ts";
import { fileEntry, isWithin, type Tree, type TreeEntry } from "../../sandbox/tree.ts";

const path = z
  .string()
  .max(1000)
  .regex(/^(?!.*(?:^|\/)\.\.?(?:\/|$))\/?[^/\0\n]+(?:\/[^/\0\n]+)*$/, 'expected a path with no "." or ".." in it');
const relativePath = path.regex(/^[^/]/, "expected a relative path");
const script = z
  .string()
  .regex(/^[^\0]+$/, "expected a command")
  .refine((text) => Buffer.byteLength(text) < LONGEST_COMMAND - 1000, "it is too long");
const phrases = z.array(z.string().trim().min(1)).optional();
const words = { contains: phrases, lacks: phrases };
const leeway = { tolerance: z.number().min(0).optional(), anyOrder: z.boolean().optional() };

const stored = z.union([
  z.string(),
  z.strictObject({ text: z.string(), executable: z.boolean().optional() }),
  z.strictObject({ base64: z.base64(), executable: z.boolean().optional() }),
  z.strictObject({ link: z.string().min(1) }),
  z.strictObject({ folder: z.literal(true) }),
]);
export const relativeFiles = z.record(relativePath, stored);

export interface JsonShape {
  type?: "object" | "array" | "string" | "number" | "integer" | "boolean" | "null";
  properties?: Record<string, JsonShape>;
  required?: string[];
  additionalProperties?: boolean;
  items?: JsonShape;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
}

const shape: z.ZodType<JsonShape> = z.lazy(() =>
  z
    .strictObject({
      type: z.enum(["object", "array", "string", "number", "integer", "boolean", "null"]),
      properties: z.record(z.string(), shape),
      required: z.array(z.string()),
      additionalProperties: z.boolean(),
      items: shape,
      enum: z.array(z.unknown()),
      minimum: z.number(),
      maximum: z.number(),
    })
    .partial(),
);

const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string().regex(/^[^\0]*$/));
const seconds = z.number().positive().max(86_400);

export const checkSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("file"),
    path: relativePath,
    equals: z.string().optional(),
    ...words,
    absent: z.boolean().optional(),
    executable: z.boolean().optional(),
  }),
  z.strictObject({
    type: z.literal("sections"),
    path: relativePath,
    sections: z.array(z.strictObject({ heading: z.string(), lines: z.array(z.string()).optional(), ...words })).min(1),
  }),
  z.strictObject({
    type: z.literal("json"),
    path: relativePath,
    equals: z.unknown().optional(),
    schema: shape.optional(),
    ...leeway,
  }),
  z.strictObject({
    type: z.literal("table"),
    path: relativePath,
    columns: z.array(z.string()).min(1),
    rows: z.array(z.array(z.union([z.string(), z.number()]))),
    delimiter: z.string().length(1).optional(),
    ...leeway,
  }),
  // The output is required: a planted program can end with status 0, but cannot know what to print.
  z.strictObject({
    type: z.literal("command"),
    run: script,
    files: relativeFiles.optional(),
    output: z.string().regex(/\S/, "expected the output"),
  }),
  z.strictObject({ type: z.literal("unchanged"), except: z.array(relativePath).optional() }),
  z.strictObject({ type: z.literal("script"), files: relativeFiles, seconds, env: variables.optional() }),
]);

export const SKILLS = "/skills";
export const SOLUTION = "/solution";
const RESERVED = [
  "usr",
  "bin",
  "sbin",
  "lib",
  "lib64",
  "etc",
  "proc",
  "dev",
  "sys",
  "tests",
  "logs",
  "stand-ins",
  "skills",
  "solution",
];

export const isWritable = (folder: string): boolean =>
  /^\/\w[\w.-]*$/.test(folder) && !RESERVED.includes(folder.slice(1));

const skillSchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9-]*$/),
  description: z.string(),
  files: relativeFiles,
});

export const ARMS = ["with", "without", "unrelated"] as const;
export type Arm = (typeof ARMS)[number];

export const jobSchema = z
  .object({
    instruction: z.string().trim().min(1),
    /** The top folders that the policy can write to, and that the verifier gets. */
    folders: z
      .array(z.string().refine(isWritable, "expected a top folder, such as /app, that is not the system's"))
      .min(1)
      .optional(),
    workdir: path.regex(/^\//).optional(),
    /** A relative path starts at the workdir. */
    files: z.record(path, stored),
    /** Runs before the policy does, for what is no plain file, such as a repository. */
    setup: script.optional(),
    env: variables.optional(),
    image: z.string().optional(),
    limits: z
      .strictObject({
        seconds,
        commandSeconds: seconds,
        memoryMb: z
          .int()
          .min(64)
          .max(2 ** 20),
        diskMb: z.int().min(1).max(1024),
        processes: z.int().min(8).max(4096),
      })
      .partial()
      .optional(),
    skills: z.array(skillSchema),
    /** What the policy is given of them. The verifier, and the check of the solution, always have the job's own. */
    offered: z.enum(ARMS).optional(),
    /** A script, or files with a solve.sh. */
    solution: z.union([script, relativeFiles]).optional(),
    /** Plausible attempts that must fail, by name. */
    shortcuts: z.record(z.string(), script).optional(),
    checks: z.array(checkSchema),
    harness: z.enum(["tools", "shell"]).optional(),
  })
  .superRefine((job, context) => {
    const paths = [workdirOf(job), ...Object.keys(job.files).map((name) => posix.resolve(workdirOf(job), name))];
    const outside = paths.find((each) => !foldersOf(job).some((folder) => isWithin(each, folder)));
    if (outside) context.addIssue({ code: "custom", message: `${outside} is outside ${foldersOf(job).join(", ")}` });
  });

export type Check = z.infer<typeof checkSchema>;
export type Files = Record<string, z.infer<typeof stored>>;
export type Skill = z.infer<typeof skillSchema>;
export type Job = z.infer<typeof jobSchema>;

export const workdirOf = ({ workdir = "/app" }: { workdir?: string }): string => workdir;
export const foldersOf = ({ folders = ["/app"] }: { folders?: string[] }): string[] => folders;
export const limitsOf = ({ limits }: Job): Limits => ({ ...LIMITS, ...limits });

function entryOf(file: Files[string]): TreeEntry {
  if (typeof file === "string") return fileEntry(file);
  if ("link" in file) return { type: "link", target: file.link };
  if ("folder" in file) return { type: "folder" };
  return fileEntry("text" in file ? file.text : Buffer.from(file.base64, "base64"), file.executable);
}

export const treeOf = (files: Files, folder: string): Tree =>
  new Map(Object.entries(files).map(([name, file]) => [posix.resolve(folder, name), entryOf(file)]));

/** Undefined for bytes that are not text. */
export function textOf(bytes: Buffer): string | undefined {
  const text = bytes.toString();
  return !text.includes("\0") && bytes.equals(Buffer.from(text)) ? text : undefined;
}

export function storedOf(entry: TreeEntry): Files[string] {
  if (entry.type !== "file") return entry.type === "link" ? { link: entry.target } : { folder: true };
  const [text, mode] = [textOf(entry.bytes), entry.executable && { executable: true }];
  if (text === undefined) return { base64: entry.bytes.toString("base64"), ...mode };
  return mode ? { text, ...mode } : text;
}
