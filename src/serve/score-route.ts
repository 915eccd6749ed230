import { responseSchema, transcriptOf } from "../actions/score.ts";
import { breathe } from "../core/concurrency.ts";
import { isJsonObject, tryJson } from "../core/json.ts";
import { tally } from "../core/lists.ts";
import type { Rollout } from "../core/rollout.ts";
import { parse, parseJson, Refusal } from "./refusal.ts";
import type { Service } from "./service.ts";
import { positionOfId, type Supplied } from "./supply.ts";

/** The file that `score` reads is the likeliest wrong body, and the parser's complaint would not say so. */
function parseBody(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (!isJsonObject(tryJson(text.split("\n", 1)[0]))) throw error;
    throw new Refusal("INVALID_JSON", "this looks like JSON Lines; send several responses as one JSON array");
  }
}

function check(service: Service, item: unknown, place?: number) {
  try {
    const given = parse(responseSchema, item);
    return { given, position: positionOfId(service.supply, given.task) };
  } catch (error) {
    if (place === undefined || !(error instanceof Refusal)) throw error;
    const field = [place, error.field].filter((part) => part !== undefined).join(".");
    throw new Refusal(error.code, `item ${place}: ${error.message}`, { field });
  }
}

/** A batch is checked and let in whole, or not at all. */
export async function scoreRequest(
  service: Service,
  text: string,
  { maxQueue, signal }: { maxQueue: number; signal: AbortSignal },
): Promise<Rollout | Rollout[]> {
  const body = parseBody(text);
  const isBatch = Array.isArray(body);
  if (isBatch && body.length > maxQueue) {
    const message = `a batch may have ${maxQueue} responses (--max-queue), and this one has ${body.length}`;
    throw new Refusal("VALIDATION_ERROR", message, { status: 413 });
  }
  const items = isBatch ? body.map((item, place) => check(service, item, place)) : [check(service, body)];
  const tasks: Supplied[] = [];
  for (const { position } of items) {
    await breathe(signal);
    tasks.push(await service.supply.at(position));
  }

  for (const [env, count] of tally(tasks.map(({ env }) => env)))
    if (service.queueOf(env).length + count > maxQueue)
      throw new Refusal("CAPACITY_REACHED", `the queue of ${env.name} is full (--max-queue); try again`);

  const nextSample = new Map<string, number>();
  const rollouts = await Promise.all(
    items.map(({ given }, place) => {
      const sample = given.sample ?? nextSample.get(given.task) ?? 0;
      nextSample.set(given.task, Math.max(nextSample.get(given.task) ?? 0, sample + 1));
      return service.score(transcriptOf(given, sample), tasks[place], signal);
    }),
  );
  return isBatch ? rollouts : rollouts[0];
}
