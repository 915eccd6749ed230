import { fileURLToPath } from "node:url";
import { z } from "zod";
import { ANSWER_TYPES } from "../../core/answer.ts";
import type { Environment } from "../../core/environment.ts";
import { InputError } from "../../core/errors.ts";
import { say } from "../../core/messages.ts";
import { parseAt } from "../../core/schema.ts";
import { defineEnvironment } from "../define.ts";
import { withExhibits } from "../exhibits.ts";
import { type Dataset, type DatasetOptions, letterOf, readDataset } from "./read.ts";

export interface DatasetDefinition extends DatasetOptions, Pick<Environment, "exhibits"> {
  name: string;
  /** CSV, TSV, JSON Lines or a JSON list. A URL keeps a path relative to the module. */
  file: string | URL;
  /** Raise it when the file changes, since a task's id does not follow its row. */
  version?: number;
}

const secretSchema = z.object({
  answer: z.string().min(1),
  type: z.enum(ANSWER_TYPES),
  /** What an even guess earns on the dataset. */
  chance: z.number().min(0).max(0.5),
});

/** Answers are never quite even. Beyond this, the commonest one pays for no work, and the audit says so. */
const SKEW_ALLOWED = 0.1;

/** Questions and answers from a file. It is read at the first draw, so tasks can be played and scored without it. */
export function datasetEnvironment(definition: DatasetDefinition): Environment<z.infer<typeof secretSchema>, string> {
  const { name, file, version } = definition;
  if (!file) throw new InputError(`the dataset ${name} needs a file`);
  const path = typeof file === "string" ? file : fileURLToPath(file);
  let reading: Promise<Dataset> | undefined;
  const env = defineEnvironment<z.infer<typeof secretSchema>>({
    name,
    version,
    summary: `the questions of ${path}`,
    async generate({ split, turn }) {
      reading ??= readDataset(path, definition);
      const { splits, labels, chance } = await reading;
      if (splits[split].length === 0)
        throw new InputError(`${path}: no question falls into the ${split} split; add rows, or change evalShare`);
      const { question, choices, answer, type } = splits[split][turn % splits[split].length];
      const lettered = choices.map((choice, index) => `${letterOf(index)}. ${choice}`).join("\n");
      const listed = labels.length > 0 ? ` with one of: ${labels.join(", ")}` : "";
      const request = `End with a line "Answer: ..."${lettered ? " with the letter of your choice" : listed}.`;
      return { prompt: [question, lettered, request].filter(Boolean).join("\n\n"), secret: { answer, type, chance } };
    },
    checkSecret: (secret) => void parseAt("secret", secretSchema, secret),
    // Nothing here can work an answer out. This shows only that the file's answer earns the reward.
    reference: (task) => () => say(`Answer: ${task.secret.answer}`),
    cheatLimit: (policy, { secret: { chance } }) =>
      chance > 0 && /^(?:constant$|random$|search:)/.test(policy) ? +(chance + SKEW_ALLOWED).toFixed(3) : undefined,
  });
  return withExhibits(env, definition.exhibits);
}
