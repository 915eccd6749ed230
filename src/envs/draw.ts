import type { Environment } from "../core/environment.ts";
import { RejectedDraw, StopError } from "../core/errors.ts";
import { digest, shortHash } from "../core/hash.ts";
import { readText } from "../core/jsonl.ts";
import { Rng } from "../core/rng.ts";
import { FORMAT, type Options, type Split, type Task } from "../core/task.ts";
import { whileUnchanged } from "./file-memo.ts";

/** With the environment, all that a task depends on. */
export interface Coordinates {
  seed: number;
  level: number;
  split: Split;
  index: number;
  /** As `resolveOptions` gives them. */
  options: Options;
}

const MAX_DRAWS = 2000;

const hashOfFile = whileUnchanged(async (path) => shortHash(await readText(path), 32));

/** Draws until the environment admits a task. Options do not move the seed, so they can show one instance two ways. */
export async function drawTask<Secret>(env: Environment<Secret>, coordinates: Coordinates): Promise<Task<Secret>> {
  const { seed, level, split, index, options } = coordinates;
  const turn = index + digest([seed, split]).readUInt16LE(0);
  const files = Object.keys(options).filter((key) => env.options?.[key]?.type === "file");
  const contents = await Promise.all(files.map((key) => hashOfFile(String(options[key]))));
  const hash = shortHash([
    env.name,
    env.version,
    seed,
    level,
    split,
    index,
    options,
    ...contents,
    ...(env.source ? [env.source] : []),
  ]);
  const id = `${env.name.replace(/[^\w.]+/g, "-")}-${hash}`;
  let reason = "";
  for (let attempt = 0; attempt < MAX_DRAWS; attempt++) {
    const rng = new Rng(env.name, split, seed, level, index, attempt);
    try {
      const { prompt, tools = [], tags, secret } = await env.generate({ rng, level, split, options, turn });
      const origin = { env: env.name, envVersion: env.version, module: env.module, seed, index, level, split, options };
      return { format: FORMAT, id, ...origin, tags, prompt, tools, secret, ...(env.source && { source: env.source }) };
    } catch (error) {
      if (!(error instanceof RejectedDraw)) throw error;
      reason = error.message;
    }
  }
  throw new StopError(`${env.name} admitted none of ${MAX_DRAWS} draws at level ${level}. The last one: ${reason}`);
}
