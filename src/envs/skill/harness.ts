/** What a policy is told, and the tools that it works with. */

import { z } from "zod";
import type { TaskContent } from "../../core/environment.ts";
import { defineTool, describeTools, type Toolbox, ToolError } from "../../core/tools.ts";
import { LONGEST_COMMAND, type Ran, shellWord } from "../../sandbox/shell.ts";
import { foldersOf, type Job, limitsOf, SKILLS, textOf, workdirOf } from "./job.ts";
import { offeredSkills } from "./unrelated.ts";

export const MOST_TURNS = 100;
export const WRITTEN = "Written.";
const SHOWN_BYTES = 16_000;

type Run = (command: string, input?: Buffer) => Promise<Ran>;

function shown({ output, status, isTimedOut }: Ran): string {
  const [half, cut] = [SHOWN_BYTES / 2, output.length - SHOWN_BYTES];
  const text =
    cut > 0 ? `${output.subarray(0, half)}\n[${cut} bytes left out]\n${output.subarray(-half)}` : `${output}`;
  const end = isTimedOut ? "[timed out; every process was ended]" : status !== 0 && `[exit status ${status}]`;
  return [text.trimEnd(), end].filter(Boolean).join("\n") || "[no output]";
}

const argument = (most: number) =>
  z
    .string()
    .regex(/^[^\0]+$/, "expected text, with no NUL")
    .refine((text) => Buffer.byteLength(text) <= most, `it is over ${most} bytes`);
const path = argument(4096);
const TOOLS = {
  bash: z.strictObject({ command: argument(LONGEST_COMMAND) }),
  read: z.strictObject({ path, from_line: z.int().min(1).optional() }),
  write: z.strictObject({ path, content: z.string() }),
  edit: z.strictObject({ path, old: z.string().min(1), new: z.string() }),
};

export function toolboxOf({ harness }: Job, run: Run): Toolbox {
  const bash = defineTool({
    description: "Runs a command in a new bash, in the working folder. Gives its output and errors.",
    parameters: TOOLS.bash,
    run: async ({ command }) => shown(await run(command)),
  });
  if (harness === "shell") return { bash };

  const output = async (command: string, input?: Buffer): Promise<Buffer> => {
    const ran = await run(command, input);
    if (ran.status !== 0) throw new ToolError(shown(ran));
    return ran.output;
  };
  const write = async (name: string, content: string): Promise<string> => {
    await output(`f=${shellWord(name)}; mkdir -p -- "$(dirname -- "$f")" && cat >"$f"`, Buffer.from(content));
    return WRITTEN;
  };
  return {
    bash,
    read_file: defineTool({
      description: `Gives a text file, up to ${SHOWN_BYTES} bytes of it.`,
      parameters: TOOLS.read,
      async run({ path: name, from_line: from = 1 }) {
        const file = shellWord(name);
        const bytes = await output(
          `head -c 1 <${file} >/dev/null && tail -n +${from} <${file} | head -c ${SHOWN_BYTES + 1}`,
        );
        const text = `${bytes.subarray(0, SHOWN_BYTES)}`;
        return bytes.length > SHOWN_BYTES
          ? `${text}\n[cut in line ${from + text.split("\n").length - 1}]`
          : text || "[empty]";
      },
    }),
    write_file: defineTool({
      description: "Writes a whole file, and makes its folders.",
      parameters: TOOLS.write,
      run: ({ path: name, content }) => write(name, content),
    }),
    edit_file: defineTool({
      description: "Replaces the text `old`, which must occur exactly once in the file, with `new`.",
      parameters: TOOLS.edit,
      async run({ path: name, old, new: replacement }) {
        const bytes = await output(`head -c ${2 ** 23} <${shellWord(name)}`);
        const parts = (bytes.length < 2 ** 23 ? textOf(bytes) : undefined)?.split(old);
        if (!parts) throw new ToolError("only a text file of under 8 MB can be edited");
        if (parts.length !== 2) throw new ToolError(`the old text occurs ${parts.length - 1} times`);
        return write(name, parts.join(replacement));
      },
    }),
  };
}

/** A skill is offered as agents meet it: by its name and description, to be read on demand. */
export function present(job: Job): Required<Pick<TaskContent, "prompt" | "tools">> {
  const { seconds, commandSeconds } = limitsOf(job);
  const skills = offeredSkills(job).map(
    ({ name, description }) => `- ${SKILLS}/${name}/SKILL.md: ${JSON.stringify(description)}`,
  );
  const system = [
    `You work in a Linux sandbox with no network. The working folder is ${workdirOf(job)}, and the files in ${foldersOf(job).join(", ")} are checked afterwards. A command may take ${commandSeconds} s, and all of them ${seconds} s. Reply without a tool call when you are done.`,
    ...(skills.length > 0
      ? [`These skills are at hand. Read one before work that it covers.\n${skills.join("\n")}`]
      : []),
  ];
  const unused: Run = () => Promise.reject(new Error("these tools are only described"));
  return {
    prompt: [
      { role: "system", content: system.join("\n\n") },
      { role: "user", content: job.instruction },
    ],
    tools: describeTools(toolboxOf(job, unused)),
  };
}
