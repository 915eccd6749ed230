/** What every environment of this kind shares. */

import type { Draw, Environment, OptionSpec, TaskContent, Verdict } from "../../core/environment.ts";
import { counted, InputError } from "../../core/errors.ts";
import { callsOf, type Message } from "../../core/messages.ts";
import { graphOfMeasure, type Measurement } from "../../core/reward.ts";
import { isFullReward } from "../../core/rollout.ts";
import { parseAt } from "../../core/schema.ts";
import type { Task } from "../../core/task.ts";
import { chosenEngine, requireEngine } from "../../sandbox/confine.ts";
import { overlaid } from "../../sandbox/tree.ts";
import { type Grade, openEpisode, solved } from "./episode.ts";
import { exhibitsOf } from "./exhibits.ts";
import { MOST_TURNS, present } from "./harness.ts";
import { ARMS, type Arm, type Job, jobSchema } from "./job.ts";
import { mutate } from "./mutants.ts";
import { CHEATS, reference } from "./scripts.ts";
import { offeredSkills } from "./unrelated.ts";
import { verify } from "./verifier.ts";
import { inputsOf } from "./workspace.ts";

export interface Setting {
  skill?: Arm;
  harness?: Job["harness"];
}

const OPTIONS: Record<string, OptionSpec> = {
  skill: { type: "choice", choices: ARMS, default: "with", summary: "the task's own skill, none, or one of no use" },
  harness: {
    type: "choice",
    choices: ["tools", "shell"],
    default: "tools",
    summary: "bash and file tools, or bash alone",
  },
};

/** The job as a task. Its tags link each rollout to the skill and the harness. */
export function contentOf<J extends Job>(
  job: J,
  { skill = "with", harness = job.harness }: Setting = {},
): TaskContent<J> {
  const secret = { ...job, offered: skill, harness };
  const names = job.skills.map(({ name }) => name).join(",");
  return {
    ...present(secret),
    tags: { ...(names && { skill: names }), offered: skill, harness: harness ?? "tools" },
    secret,
  };
}

export type WorkspaceEnvironment<J extends Job = Job> = Environment<J, Measurement> & { grade: Grade<J> };

export const isWorkspace = (env: Environment): env is WorkspaceEnvironment => "grade" in env;

const hasOpenedASkill = (job: Job, messages: readonly Message[]): boolean =>
  messages
    .flatMap(callsOf)
    .some(({ function: call }) =>
      offeredSkills(job).some(({ name }) => call.arguments.includes(call.name === "Skill" ? name : `skills/${name}`)),
    );

const toolErrors = (messages: readonly Message[]): number =>
  messages.filter(({ role, content }) => role === "tool" && content.startsWith("Error: unknown tool")).length;

/** So many tasks of an environment get the slower checks. Tasks that were made one by one all do. */
const SAMPLED = 10;

function ownChecks<J extends Job>(grade: Grade<J>) {
  const solvable = (tasks: Task<J>[]): Task<J>[] =>
    tasks.filter(({ secret, index }, at) => secret.solution !== undefined && (at < SAMPLED || index === undefined));
  return {
    async mutants(tasks: Task<J>[]): Promise<Verdict> {
      let tried = 0;
      const passed: string[] = [];
      for (const { id, secret } of solvable(tasks)) {
        const mutation = await mutate(secret, grade);
        tried += mutation.tried;
        passed.push(...mutation.passed.map((name) => `${id}, ${name}`));
      }
      if (tried === 0) return { passed: null, detail: "no task has a solution to spoil" };
      if (passed.length === 0) return { passed: true, detail: `all ${tried} spoilt copies of the right files fail` };
      return { passed: false, detail: `${passed.length} of ${tried} pass: ${passed.join("; ")}` };
    },
    /** In place of the common check, which would fail a solution for being a program that works on any input. */
    async "stale-answer"(tasks: Task<J>[]): Promise<Verdict> {
      const drawn = solvable(tasks).filter(({ index }) => index !== undefined);
      if (drawn.length < 2) return { passed: null, detail: "needs two generated tasks" };
      for (const [at, { id, secret }] of drawn.entries()) {
        const source = drawn[(at + 1) % drawn.length];
        const { tree = new Map() } = await solved(source.secret, grade);
        for (const [path, entry] of inputsOf(source.secret)) {
          const left = tree.get(path);
          if (entry.type === "file" && left?.type === "file" && left.bytes.equals(entry.bytes)) tree.delete(path);
        }
        if (isFullReward((await grade(secret, { tree: overlaid(inputsOf(secret), tree) })).value))
          return { passed: false, detail: `the right files of ${source.id} also pass ${id}` };
      }
      return { passed: true, detail: `on ${counted(drawn.length, "task")}, the right files of another task fail` };
    },
  };
}

interface Definition<J extends Job> extends Pick<Environment, "name" | "summary" | "levels"> {
  draw(draw: Draw): Promise<{ job: J; tags?: Record<string, string> }>;
  /** The default is the job's own checks. */
  grade?: Grade<J>;
  checkSecret?(job: J): void;
}

export function workspaceEnvironment<J extends Job>(definition: Definition<J>): WorkspaceEnvironment<J> {
  const { name, summary, levels, grade = verify } = definition;
  return {
    name,
    summary,
    levels,
    version: 1,
    options: OPTIONS,
    grade,
    async generate(draw) {
      const { job, tags } = await definition.draw(draw);
      const content = contentOf(job, draw.options);
      return { ...content, tags: { ...tags, ...content.tags } };
    },
    checkSecret(secret) {
      const { checks } = parseAt("secret", jobSchema, secret);
      if (checks.length === 0 && grade === verify) throw new InputError("secret: a task needs at least one check");
      definition.checkSecret?.(secret as J);
    },
    open: ({ secret }, signal) => openEpisode(secret, grade, signal),
    requirePrograms: requireEngine,
    maxTurns: () => MOST_TURNS,
    diverges: (recorded, replayed) =>
      toolErrors(replayed) > toolErrors(recorded)
        ? "another agent's tools did this work, so it cannot be done again"
        : undefined,
    measures: {
      verifier: ({ task, evidence, messages }) => ({
        ...evidence,
        figures: { ...evidence.figures, skillOpened: Number(hasOpenedASkill(task.secret, messages)) },
      }),
    },
    reward: graphOfMeasure("verifier"),
    work: ({ evidence }) => evidence.value,
    exhibits: exhibitsOf,
    reaches: ({ secret: { image } }) =>
      image && chosenEngine().name !== "bubblewrap" ? `the container image ${image}` : undefined,
    reference: ({ secret }) => reference(secret),
    cheats: Object.fromEntries(
      Object.entries(CHEATS).map(([cheat, policy]) => [cheat, ({ secret }) => policy(secret)]),
    ),
    cheatLimit: (policy) => (policy === "constant" ? null : undefined),
    stated: ({ secret: { instruction, skills, folders, workdir, checks } }) => [
      checks.map((check) => ["path" in check && check.path, "except" in check && check.except]),
      instruction,
      folders,
      workdir,
      skills.map(({ name, description }) => [name, description]),
    ],
    checks: ownChecks(grade),
  };
}
