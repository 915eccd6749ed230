import { setImmediate } from "node:timers/promises";
import { InputError } from "../../core/errors.ts";
import { shortHash } from "../../core/hash.ts";
import type { Model } from "../../core/model.ts";
import type { ModelSettings } from "../settings.ts";
import { findCheckpoint, isQuantized } from "./checkpoint.ts";
import { answerTurns, Dialogue, type Turn } from "./dialogue.ts";
import { Learner } from "./learner.ts";
import { ensurePython } from "./python.ts";

const DEFAULT_MAX_TOKENS = 1024;

/** Requests that come while the learner is busy make up its next batch. It starts with the first of them. */
export function checkpointModel(name: string, settings: ModelSettings): Model {
  const { folder, progress } = findCheckpoint(name);
  const { maxTokens: trainedWith = DEFAULT_MAX_TOKENS, ...where } = progress?.learner ?? { backend: "torch" };
  const { temperature = 1, topP, maxTokens = trainedWith, seed = 0, onWarning } = settings;
  const waiting: Turn[] = [];
  let learner: Learner | undefined;
  let opened: Promise<Learner> | undefined;
  let queue = Promise.resolve();
  let requests = 0;

  const open = async (): Promise<Learner> => {
    const quantizes = isQuantized(folder);
    learner = new Learner(await ensurePython({ backend: where.backend, quantizes, onNote: onWarning }));
    return learner.open({ ...where, model: folder });
  };
  const answerWaiting = async (): Promise<void> => {
    if (waiting.length === 0) return;
    try {
      opened ??= open();
      const ready = await opened;
      await setImmediate();
      await answerTurns(ready, waiting.splice(0), { temperature, topP, maxTokens });
    } catch (error) {
      for (const { reject } of waiting.splice(0)) reject(error);
    }
  };
  return {
    name: `checkpoint:${name}`,
    complete: ({ key = `${requests++}`, images, ...view }) =>
      new Promise((resolve, reject) => {
        if (images?.length) throw new InputError(`checkpoint:${name} reads text alone, and was shown an image`);
        const opening = view.messages.find(({ role }) => role === "user")?.content ?? "";
        const dialogue = new Dialogue(shortHash(opening), [seed, key, view.messages.length]);
        waiting.push({ dialogue, view, resolve, reject });
        queue = queue.then(answerWaiting);
      }),
    close: async () => void (await learner?.close()),
  };
}
