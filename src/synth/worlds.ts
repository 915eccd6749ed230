/** A history world from a specification. */

import { basename, extname } from "node:path";
import { certify } from "../audit/certificate.ts";
import { Trial } from "../audit/trial.ts";
import { breathe } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { readText } from "../core/jsonl.ts";
import type { Message } from "../core/messages.ts";
import { parseAt } from "../core/schema.ts";
import { slugOf } from "../core/slug.ts";
import { FORMAT, type Task } from "../core/task.ts";
import { readYaml } from "../core/yaml.ts";
import { drawTask } from "../envs/draw.ts";
import { compileWorld } from "../envs/history/world.ts";
import { simulatorSchema, type WorldFile } from "../envs/history/written/file.ts";
import { worldEnvironment } from "../envs/history/written/index.ts";
import { casesOf, disagreements, quizOf } from "../envs/history/written/quiz.ts";
import {
  contradictionSchema,
  DRAFTING,
  PARTS,
  partsSchema,
  type Spec,
  specSchema,
  WRITING,
} from "../envs/history/written/request.ts";
import { simulatorOf } from "../envs/history/written/simulator.ts";
import { isWrittenPath } from "../envs/written.ts";
import { createScorer } from "../reward/scorer.ts";
import { type Ask, asking, type Commission, type Desk, Hopeless, jsonIn, parseDraft } from "./desk.ts";

/** Every family of question at every level. */
const AUDITED_TASKS = 35;

export interface NamedSpec extends Spec {
  name: string;
  path: string;
}

/** The ten parts in YAML, or a paragraph: as `description`, or as a text file. */
export async function readSpec(path: string): Promise<NamedSpec> {
  const given = isWrittenPath(path) || /\.json$/i.test(path) ? await readYaml(path) : await readText(path);
  const spec = parseStored(
    { place: path, value: typeof given === "string" ? { description: given } : (given ?? {}) },
    specSchema,
  );
  const missing = spec.description
    ? []
    : (partsSchema.safeParse(spec).error?.issues ?? []).map(({ path: [part] }) => part as keyof typeof PARTS);
  if (missing.length > 0) {
    const parts = missing.map((part) => `"${part}" (${PARTS[part]})`).join(", ");
    throw new InputError(
      `${path} lacks ${parts}; write each, or give a "description" from which the model drafts the rest`,
    );
  }
  const name = slugOf(spec.name ?? basename(path, extname(path)).replace(/\.spec$/, ""));
  return { ...spec, name, path, languages: [...new Set(["en" as const, ...spec.languages])] };
}

async function certifyWorld(env: Environment, { languages }: WorldFile, signal?: AbortSignal): Promise<void> {
  const { checks = {}, ...rest } = env;
  const failures: string[] = [];
  for (const [name, check] of Object.entries(checks)) {
    await breathe(signal);
    const { passed, detail } = await check([]);
    if (!passed && !failures.some((failure) => failure.endsWith(detail))) failures.push(`${name}: ${detail}`);
    // Each further check would meet the same error, perhaps after the same wait.
    if (detail.startsWith("world ") || detail.includes(" limit ")) break;
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
  const tasks: Task[] = [];
  for (let index = 0; index < AUDITED_TASKS; index++) {
    await breathe(signal);
    const options = { lang: languages[index % languages.length] };
    tasks.push(await drawTask(env, { seed: 0, level: (index % env.levels) + 1, split: "train", index, options }));
  }
  const certificate = await certify(new Trial(rest, tasks, createScorer(env), signal));
  const failed = certificate.checks.filter(({ passed }) => passed === false);
  if (failed.length > 0)
    throw new Error(failed.map(({ name, detail }) => `the audit's check ${name}: ${detail}`).join("\n"));
}

async function checkWords(file: WorldFile, ask: Ask): Promise<void> {
  const { declaration, within } = simulatorOf(file);
  const world = compileWorld(declaration);
  const cases = await within(() => casesOf(world));
  const faults = disagreements(cases, await ask(quizOf(world, cases)));
  if (faults.length > 0)
    throw new Error(
      `the words and the code disagree; mend whichever is wrong or unclear:\n${faults.slice(0, 4).join("\n")}`,
    );
}

export function worldCommission({ path, name, format: _, ...spec }: NamedSpec, desk: Desk): Commission {
  const refuseContradiction = (json: unknown): unknown => {
    const { contradiction } = contradictionSchema.safeParse(json).data ?? {};
    if (contradiction)
      throw new Hopeless(`${path}: the part "${contradiction.part}" is contradictory: ${contradiction.reason}`);
    return json;
  };
  return {
    name,
    async brief(ask): Promise<Message[]> {
      if (partsSchema.safeParse(spec).success) return asking(WRITING, spec);
      let parts: object;
      for (let messages = asking(DRAFTING, spec), tries = 1; ; tries++) {
        const reply = await ask(messages);
        try {
          parts = parseAt("the drafted specification", partsSchema, {
            ...Object(refuseContradiction(jsonIn(reply))),
            ...spec,
          });
          break;
        } catch (error) {
          if (error instanceof Hopeless || tries === 3) throw new Hopeless(messageOf(error));
          messages = [...messages, { role: "assistant", content: reply }, { role: "user", content: messageOf(error) }];
        }
      }
      await desk.write(`${name}.parts.yaml`, { format: FORMAT, name, ...spec, ...parts });
      return asking(WRITING, { ...spec, ...parts });
    },
    async admit(draft, ask) {
      const { theme, languages } = spec;
      const simulator = parseDraft(simulatorSchema, refuseContradiction(draft));
      const file: WorldFile = {
        format: FORMAT,
        kind: "world",
        name,
        writtenBy: desk.author,
        languages,
        ...simulator,
        ...(theme && { theme }),
      };
      await certifyWorld(worldEnvironment(file), file, desk.signal);
      await checkWords(file, ask);
      return { file, domain: file.theme };
    },
  };
}
