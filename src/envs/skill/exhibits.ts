/** From the task and the record alone: no command is run again. */

import { posix } from "node:path";
import { shortened } from "../../core/errors.ts";
import type { Exhibit, Mark } from "../../core/exhibit.ts";
import { callsOf, type Message } from "../../core/messages.ts";
import type { Rollout } from "../../core/rollout.ts";
import type { Task } from "../../core/task.ts";
import { argumentsOf } from "../../core/tools.ts";
import { fileEntry, type Tree } from "../../sandbox/tree.ts";
import { WRITTEN } from "./harness.ts";
import { type Check, type Job, SKILLS, SOLUTION, textOf, treeOf, workdirOf } from "./job.ts";
import { inOrder } from "./verifier.ts";
import { inputsOf, skillsIn } from "./workspace.ts";

const SHOWN_CHARACTERS = 20_000;

function filesOf(tree: Tree, mark: Mark) {
  return [...tree].flatMap(([path, entry]) => {
    if (entry.type === "folder") return [];
    const text = entry.type === "link" ? `[a link to ${entry.target}]` : textOf(entry.bytes);
    return { path, text: shortened(text ?? "[not text]", SHOWN_CHARACTERS), mark };
  });
}

/** What the file tools wrote. A tool's answer follows its turn, in the order of the calls. */
function writtenIn(job: Job, messages: readonly Message[]): Tree {
  const [inputs, written]: Tree[] = [inputsOf(job), new Map()];
  for (const [at, message] of messages.entries()) {
    for (const [index, call] of callsOf(message).entries()) {
      if (messages[at + 1 + index]?.content !== WRITTEN) continue;
      const { path = "", content, old, new: replacement } = Object(argumentsOf(call));
      const place = posix.resolve(workdirOf(job), `${path}`);
      const before = written.get(place) ?? inputs.get(place);
      if (call.function.name === "write_file") written.set(place, fileEntry(`${content}`));
      if (call.function.name === "edit_file" && before?.type === "file")
        written.set(place, fileEntry(`${before.bytes}`.split(old).join(replacement)));
    }
  }
  return written;
}

function describe(check: Check): [subject: string, wanted: string] {
  if (check.type === "script") return ["test.sh", "the reward that it writes"];
  if (check.type === "command") return [check.run, check.output];
  if (check.type === "unchanged") return ["the inputs", ["unchanged", ...(check.except ?? [])].join(", but for ")];
  const { type: _, path, ...wanted } = check;
  return [path, JSON.stringify(wanted)];
}

function markOf(value: number | undefined): Mark {
  if (value === undefined) return { label: "no result", tone: "faint" };
  if (value === 1) return { label: "passed", tone: "good" };
  return value === 0 ? { label: "failed", tone: "bad" } : { label: `scored ${value}`, tone: "changed" };
}

export function exhibitsOf({ secret: job }: Task<Job>, { messages, trace, notes }: Rollout): Exhibit[] {
  const values = Array.isArray(trace.checks) ? trace.checks : [];
  const { solution = {} } = job;
  const tests = job.checks.flatMap((check) => (check.type === "script" ? [...treeOf(check.files, "/tests")] : []));
  const solving = treeOf(typeof solution === "string" ? { "solve.sh": solution } : solution, SOLUTION);
  return [
    {
      type: "table",
      title: "Checks",
      note: notes.verifier?.reason,
      columns: ["Check", "Of", "Wants"],
      rows: inOrder(job.checks).map((check, index) => ({
        cells: [check.type, ...describe(check).map((text) => shortened(text, 200))],
        mark: markOf(values[index]),
      })),
    },
    {
      type: "files",
      title: "Files",
      note: "What shell commands wrote is not kept. A written file is as the file tools left it.",
      files: [
        ...filesOf(writtenIn(job, messages), { label: "written", tone: "changed" }),
        ...filesOf(inputsOf(job), { label: "input", tone: "faint" }),
        ...filesOf(skillsIn(job, SKILLS), { label: "skill", tone: "good" }),
        ...filesOf(new Map([...tests, ...solving]), { label: "hidden", tone: "faint" }),
      ],
    },
  ];
}
