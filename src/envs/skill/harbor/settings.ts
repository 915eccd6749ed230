/** A task.toml, as far as a sandbox can honour it. */

import { parse } from "smol-toml";
import { z } from "zod";
import { InputError, messageOf } from "../../../core/errors.ts";
import { parseAt } from "../../../core/schema.ts";
import type { Job } from "../job.ts";
import type { Warn } from "./folder.ts";

const table = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((given) => given ?? {}, z.looseObject(shape).partial());
const positive = z.number().positive();
const env = z.record(z.string(), z.string());
const size = z.string().regex(/^\s*\d+(?:\.\d+)?\s*[KMG]i?B?\s*$/i, 'expected a size such as "2G"');

const schema = z.looseObject({
  metadata: table({}),
  agent: table({ timeout_sec: positive }),
  verifier: table({ timeout_sec: positive, env }),
  solution: table({ env }),
  environment: table({
    ...{ memory_mb: positive, storage_mb: positive, memory: size, storage: size },
    ...{ workdir: z.string(), skills_dir: z.string(), docker_image: z.string(), os: z.string(), env },
  }),
});

const NO_NETWORK = "the sandbox has no network";
const UNSUPPORTED = {
  docker_image: "the sandbox has the host's programs, and none of the image's files",
  gpus: "the sandbox has no GPU",
  gpu_types: "the sandbox has no GPU",
  tpu: "the sandbox has no TPU",
  mcp_servers: "no MCP server is offered",
  healthcheck: "no service is started",
  network_mode: NO_NETWORK,
  allow_internet: NO_NETWORK,
  allowed_hosts: NO_NETWORK,
  user: "the sandbox has one user, who is not root",
  environment: "the verifier gets the task's own folders and programs",
  collect: "the verifier gets the task's own folders",
};

const isSet = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 : !!value && value !== "no-network";

const megabytes = (text?: string): number | undefined =>
  text ? Number.parseFloat(text) * 1024 ** ("KMG".indexOf(text.toUpperCase().replace(/[^KMG]/g, "")) - 1) : undefined;

export interface Settings {
  limits: Job["limits"];
  verifierSeconds: number;
  workdir?: string;
  skillsFolder?: string;
  variables: Record<"environment" | "verifier" | "solution", Record<string, string>>;
  tags: Record<string, string>;
}

function tomlOf(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    const line = error instanceof Error && "line" in error ? `, line ${error.line}` : "";
    throw new InputError(`task.toml${line}: ${messageOf(error).split("\n")[0]}`);
  }
}

export function readSettings(text: string, warn: Warn): Settings {
  const toml = parseAt("task.toml", schema, tomlOf(text));
  const { metadata, agent, verifier, environment } = toml;
  if (isSet(toml.steps)) throw new InputError("task.toml: tasks with [[steps]] are not supported");
  if (/windows/i.test(environment.os ?? "")) throw new InputError("task.toml: tasks for Windows are not supported");
  for (const [name, keys] of Object.entries({ environment, agent, verifier })) {
    for (const [key, why] of Object.entries(UNSUPPORTED))
      if (isSet(keys[key])) warn(`task.toml: ${name}.${key} is not supported: ${why}`);
  }

  const clamped = (key: string, value: number, least: number, most: number): number => {
    const kept = Math.min(most, Math.max(least, Math.ceil(value)));
    if (kept !== Math.ceil(value)) warn(`task.toml: ${key} is set to ${kept}, the nearest to ${value} that is allowed`);
    return kept;
  };
  const seconds = (key: string, value = 600): number => clamped(key, value, 1, 86_400);
  const memory = environment.memory_mb ?? megabytes(environment.memory);
  const disk = environment.storage_mb ?? megabytes(environment.storage);
  const time = seconds("agent.timeout_sec", agent.timeout_sec);

  // The host's variables may be keys, and a task is a stranger's.
  const variablesOf = (name: keyof Settings["variables"]): Record<string, string> =>
    Object.fromEntries(
      Object.entries(toml[name].env ?? {}).flatMap(([key, value]) => {
        const [isTemplate, fallback] = /^\$\{[^}:]+(?::-(.*))?\}$/s.exec(value) ?? [];
        if (!isTemplate) return [[key, value]];
        const outcome = fallback === undefined ? "it is left unset" : "its default is used";
        warn(`task.toml: ${name}.env.${key} is never read from the host; ${outcome}`);
        return fallback === undefined ? [] : [[key, fallback]];
      }),
    );

  return {
    limits: {
      seconds: time,
      commandSeconds: time,
      ...(memory && { memoryMb: clamped("environment.memory_mb", memory, 64, 2 ** 20) }),
      ...(disk && { diskMb: clamped("environment.storage_mb", disk, 1, 1024) }),
    },
    verifierSeconds: seconds("verifier.timeout_sec", verifier.timeout_sec),
    workdir: environment.workdir,
    skillsFolder: environment.skills_dir,
    variables: {
      environment: variablesOf("environment"),
      verifier: variablesOf("verifier"),
      solution: variablesOf("solution"),
    },
    tags: Object.fromEntries(
      ["category", "difficulty"].flatMap((key) => (typeof metadata[key] === "string" ? [[key, metadata[key]]] : [])),
    ),
  };
}
