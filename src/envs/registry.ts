import { existsSync } from "node:fs";
import type { Environment } from "../core/environment.ts";
import { InputError, unknownChoice } from "../core/errors.ts";
import { lookup } from "../core/lists.ts";
import type { Task } from "../core/task.ts";
import { readYaml } from "../core/yaml.ts";
import { isWrittenPath, writtenEnvironment } from "./written.ts";

/** What the index of an environment kind exports. */
export interface Kind {
  environments: Environment[];
  /** Named groups, such as "mechanism/train", with the names of their members. */
  selections?: Record<string, string[]>;
  /** These only play tasks that were made elsewhere, so no name or prefix selects them. */
  unlisted?: Environment[];
}

/** Loaded on demand, so that a command pays only for the kinds that it uses. */
const KINDS: Record<string, () => Promise<Kind>> = {
  history: () => import("./history/index.ts"),
  mechanism: () => import("./mechanism/index.ts"),
  courseware: () => import("./courseware/index.ts"),
  open: () => import("./open/index.ts"),
  skill: () => import("./skill/index.ts"),
};

const loadKinds = (): Promise<Kind[]> => Promise.all(Object.values(KINDS).map((load) => load()));

export async function listEnvironments(): Promise<Environment[]> {
  return (await loadKinds()).flatMap((kind) => kind.environments);
}

export async function listSelections(): Promise<Record<string, string[]>> {
  return Object.assign({}, ...(await loadKinds()).map((kind) => kind.selections));
}

const kindOf = async (name: string): Promise<Kind | undefined> => lookup(KINDS, name.split("/")[0])?.();

async function findBuiltIn(spec: string): Promise<Environment[]> {
  const name = spec.replace(/\/\*?$/, "");
  const kind = await kindOf(name);
  const members = lookup(kind?.selections ?? {}, name) ?? [name];
  return (kind?.environments ?? []).filter((env) => members.includes(env.name) || env.name.startsWith(`${name}/`));
}

const isServer = (spec: string): boolean => spec.startsWith("openenv:");

export function isModulePath(spec: string): boolean {
  return !isServer(spec) && (/\.[cm]?[jt]s$/.test(spec) || isWrittenPath(spec));
}

export async function isBuiltIn(spec: string): Promise<boolean> {
  return (await findBuiltIn(spec)).length > 0;
}

async function find(spec: string): Promise<Environment[]> {
  if (isServer(spec)) return [await (await import("./openenv/index.ts")).connect(spec)];
  if (isWrittenPath(spec)) return [await writtenEnvironment(spec, await readYaml(spec))];
  return isModulePath(spec) ? (await import("./module.ts")).loadModule(spec) : findBuiltIn(spec);
}

/** `spec` is a name, a prefix, a selection, the path of a module or `openenv:URL`, or several of these with commas. */
export async function loadEnvironments(spec: string): Promise<Environment[]> {
  const found: Environment[] = [];
  for (const part of isModulePath(spec) && existsSync(spec) ? [spec] : spec.split(",").map((text) => text.trim())) {
    const envs = await find(part);
    if (envs.length === 0) {
      const names = (await listEnvironments()).map((env) => env.name);
      const choices = [...Object.keys(KINDS), ...Object.keys(await listSelections()), ...names];
      throw new InputError(`${unknownChoice("environment", part, choices)} "gymsmith list" shows them all.`);
    }
    found.push(...envs);
  }
  return [...new Set(found)];
}

/** As `loadEnvironments` takes them, or the environments themselves. */
export type EnvironmentSource = string | Environment | readonly Environment[];

export async function environmentsFrom(source: EnvironmentSource): Promise<readonly Environment[]> {
  return typeof source === "string" ? loadEnvironments(source) : [source].flat();
}

/** The environment that made a task: one of those given, else that of the task's module, else a built-in one. */
export async function environmentOf(task: Task, given: readonly Environment[] = []): Promise<Environment> {
  if (task.source) return writtenEnvironment("source", task.source);
  const isWanted = ({ name }: Environment): boolean => name === task.env;
  if (given.some(isWanted)) return given.find(isWanted) as Environment;
  if (task.module && isServer(task.module)) return (await import("./openenv/index.ts")).environmentOfTask(task);
  if (task.module !== undefined && !(isModulePath(task.module) && existsSync(task.module))) {
    throw new InputError(`the module of ${task.env} is not at ${task.module}; give its path with --env`);
  }
  const { environments = [], unlisted = [] } = task.module ? {} : ((await kindOf(task.env)) ?? {});
  const known = task.module ? await loadEnvironments(task.module) : [...environments, ...unlisted];
  const env = known.find(isWanted);
  if (env) return env;
  const names = [...given, ...known, ...(await listEnvironments())].map(({ name }) => name);
  throw new InputError(
    `${unknownChoice("environment", task.env, names)} For one of your own, give its module with --env.`,
  );
}
