/** A task as the files of a Harbor task, which verify without gymsmith. */

import { readFileSync } from "node:fs";
import { stringify } from "smol-toml";
import { InputError } from "../../../core/errors.ts";
import type { Task } from "../../../core/task.ts";
import { workerFile } from "../../../core/worker-file.ts";
import { DEFAULT_IMAGE } from "../../../sandbox/confine.ts";
import { shellWord } from "../../../sandbox/shell.ts";
import { fileEntry, type Tree } from "../../../sandbox/tree.ts";
import { type Check, foldersOf, type Job, limitsOf, SKILLS, SOLUTION, storedOf, treeOf, workdirOf } from "../job.ts";
import { standIns, standInVariables } from "../stand-ins.ts";
import { offeredSkills } from "../unrelated.ts";
import { inputHashes } from "../verifier.ts";
import { inputsOf, skillsIn, variablesOf } from "../workspace.ts";
import { moved } from "./folder.ts";
import type { Plan } from "./runner.ts";

const OURS = "/tests/gymsmith";
const STAND_INS = "/tests/.stand-ins";
/** As in the sandbox. */
const VARIABLES = { LANG: "C.UTF-8", TZ: "UTC", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };

const TEST = `#!/bin/bash
# The checks are in plan.json, which is removed before anything runs. They write /logs/verifier/reward.txt.
mkdir -p /logs/verifier
rm -rf /logs/verifier/reward.*
PATH=/usr/local/bin:/usr/bin:/bin:$PATH
node ${OURS}/harbor/runner.js ${OURS}/plan.json || { rm -rf /logs/verifier/reward.*; echo 0 >/logs/verifier/reward.txt; }
`;

function quoted(text: string): string {
  if (/[\r\n]/.test(text)) throw new InputError(`a Dockerfile cannot hold the line break in ${JSON.stringify(text)}`);
  return `"${text.replace(/["$\\]/g, "\\$&")}"`;
}

function dockerfileOf(job: Job, inputs: Tree): string {
  // Git keeps no empty folder.
  const paths = [...inputs.keys()];
  const empty = paths.filter(
    (path) => inputs.get(path)?.type === "folder" && !paths.some((other) => other.startsWith(`${path}/`)),
  );
  const filled = foldersOf(job).filter((top) =>
    [...moved(inputs, top, "").values()].some(({ type }) => type !== "folder"),
  );
  const needsPytest = !job.image && JSON.stringify([job.checks, job.solution, job.instruction]).includes("pytest");
  const lines = [
    `FROM ${job.image ?? DEFAULT_IMAGE}`,
    needsPytest && "RUN apt-get update && apt-get install -y --no-install-recommends python3-pytest",
    ...Object.entries({ ...VARIABLES, ...variablesOf(job) }).map(([key, value]) => `ENV ${key}=${quoted(value)}`),
    `RUN mkdir -p ${[...foldersOf(job), ...empty].map(shellWord).join(" ")}`,
    ...filled.map((top) => `COPY files${top}/ ${top}/`),
    offeredSkills(job).length > 0 && `COPY skills/ ${SKILLS}/`,
    `WORKDIR ${quoted(workdirOf(job))}`,
    job.setup && "COPY setup.sh /tmp/setup.sh\nRUN bash -e /tmp/setup.sh && rm /tmp/setup.sh",
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

/** A test script takes its stand-ins along, since the container has no network either. */
function portable(check: Check, job: Job): Check {
  if (check.type !== "script") return check;
  const added = [...standIns(foldersOf(job), STAND_INS)].map(([path, entry]) => [path, storedOf(entry)]);
  const env = { ...check.env, ...standInVariables(job.env?.PATH, STAND_INS) };
  return { ...check, files: { ...check.files, ...Object.fromEntries(added) }, env };
}

function settingsOf({ id, env, envVersion, level, split, tags, secret: job }: Task<Job>, name: string): object {
  const { seconds, commandSeconds, memoryMb, diskMb } = limitsOf(job);
  const times = job.checks.map((check) =>
    check.type === "script" ? check.seconds : check.type === "command" ? commandSeconds : 0,
  );
  return {
    schema_version: "1.3",
    task: { name: `gymsmith/${name}` },
    metadata: { category: tags?.category, gymsmith: { task: id, env, env_version: envVersion, level, split, tags } },
    agent: { timeout_sec: seconds },
    verifier: { timeout_sec: times.reduce((all, each) => all + each, 60) },
    environment: {
      network_mode: "no-network",
      memory_mb: memoryMb,
      storage_mb: Math.max(1024, diskMb),
      workdir: workdirOf(job),
      ...(offeredSkills(job).length > 0 && { skills_dir: SKILLS }),
    },
  };
}

/** Why no task of this one's environment can be written, if none can. */
export function obstacleTo({ env }: Task): string | undefined {
  if (!env.startsWith("skill/")) return `${env} has no workspace; only skill tasks do`;
  return env.startsWith("skill/mechanism/") ? "its reward needs gymsmith's solver" : undefined;
}

export function harborFiles(task: Task<Job>, name: string): Tree {
  const job = task.secret;
  const inputs = inputsOf(job);
  const runs = ({ type }: Check): number => Number(type === "command" || type === "script");
  const plan: Plan = {
    workdir: workdirOf(job),
    folders: foldersOf(job),
    commandSeconds: limitsOf(job).commandSeconds,
    inputs: inputHashes(job),
    checks: job.checks.toSorted((a, b) => runs(a) - runs(b)).map((check) => portable(check, job)),
  };
  const { solution = {} } = job;
  const tree: Tree = new Map([
    ["/instruction.md", fileEntry(`${job.instruction}\n`)],
    ["/task.toml", fileEntry(stringify(settingsOf(task, name)))],
    ["/environment/Dockerfile", fileEntry(dockerfileOf(job, inputs))],
    ...moved(inputs, "", "/environment/files"),
    ...skillsIn(job, "/environment/skills"),
    ...treeOf(typeof solution === "string" ? { "solve.sh": solution } : solution, SOLUTION),
    ["/tests/test.sh", fileEntry(TEST, true)],
    [`${OURS}/plan.json`, fileEntry(`${JSON.stringify(plan, null, 2)}\n`)],
    [`${OURS}/package.json`, fileEntry('{ "type": "module" }\n')],
  ]);
  for (const file of ["kit", "harbor/runner"])
    tree.set(`${OURS}/${file}.js`, fileEntry(readFileSync(workerFile(`envs/skill/${file}`))));
  if (job.setup) tree.set("/environment/setup.sh", fileEntry(`${job.setup}\n`));
  // Harbor starts it as a program, and gymsmith with bash.
  const solve = tree.get(`${SOLUTION}/solve.sh`);
  if (solve?.type === "file") {
    const start = /^#!.*\bbash\b/.test(`${solve.bytes}`) ? "" : "#!/bin/bash\n";
    tree.set(`${SOLUTION}/solve.sh`, fileEntry(Buffer.concat([Buffer.from(start), solve.bytes]), true));
  }
  return tree;
}
