import { InputError } from "../../core/errors.ts";
import { isJsonObject } from "../../core/json.ts";
import { parseJson, readText } from "../../core/jsonl.ts";
import type { Rng } from "../../core/rng.ts";
import { type Appraisal, appraise } from "./admission.ts";
import type { Family } from "./family.ts";
import { NoOptimum } from "./highs.ts";
import { checkParams, checkPosted, type Instance, post } from "./instance.ts";

const POSTINGS_TRIED = 20;

async function readObject(path: string): Promise<Record<string, unknown>> {
  const json = parseJson(path, await readText(path));
  if (isJsonObject(json)) return json;
  throw new InputError(`${path}: expected one JSON object with the parameters`);
}

/** A user's own instance. It may be weaker than a sampled one, but must leave something to earn. */
export async function readInstance(family: Family, path: string, rng: Rng): Promise<Appraisal> {
  const { posted, ...given } = await readObject(path);
  const place = `${path} (mechanism/${family.name})`;
  const params = checkParams(family, given, place);
  if (posted !== undefined && family.prior) {
    throw new InputError(`${place}: remove "posted", since this family shows no estimates`);
  }
  const judge = (instance: Instance) =>
    appraise(family, instance).catch((error) => {
      throw error instanceof NoOptimum ? new InputError(`${place}: ${error.message}`) : error;
    });
  let best = await judge(
    posted === undefined
      ? post(family, params, rng)
      : { ...checkPosted(family, params, posted, place), ownPosted: true },
  );
  for (let tries = 1; posted === undefined && (best.fatal || best.weakness) && tries < POSTINGS_TRIED; tries++) {
    const next = await judge(post(family, params, rng));
    if (best.fatal || !(next.fatal || next.weakness)) best = next;
  }
  if (best.fatal) throw new InputError(`${place}: ${best.fatal}`);
  if (best.weakness) process.emitWarning(`${place} makes a weak task: ${best.weakness}`);
  return best;
}
