import { DEFAULT_LIMIT } from "../audit/payoff.ts";
import { counted, InputError, quote } from "../core/errors.ts";
import { type Dataset, type DatasetOptions, flawsText, readDataset } from "../envs/dataset/read.ts";

export type { DatasetOptions };

function notesOn({ columns, unused, splits, chance, repeats, skipped }: Dataset): string[] {
  const named = (names: string[]): string => names.map((name) => quote(name)).join(", ");
  const choices = columns.choices.length > 0 ? `, choices from ${named(columns.choices)}` : "";
  return [
    `Questions come from ${named(columns.question)}${choices}, and answers from ${quote(columns.answer)}.`,
    unused.length > 0 && `Not shown to the policy: ${named(unused)}.`,
    `${counted(splits.train.length, "question")} to train on, and ${splits.eval.length} for eval.`,
    repeats > 0 && `Left out as repeats: ${counted(repeats, "row")}.`,
    skipped.length > 0 && `Left out as unusable: ${counted(skipped.length, "row")}.${flawsText(skipped)}`,
    chance === 0 &&
      splits.train.length * DEFAULT_LIMIT < 1 &&
      "With so few questions, one constant answer pays too often, and the audit may fail.",
    chance > 0 && `A guess earns ${chance.toFixed(2)} on average, and the audit allows for that.`,
  ].filter((note) => note !== false);
}

/** The module for the file at `path`, which it finds at `url`. The columns that were guessed are written into it. */
export async function datasetModule(name: string, path: string, url: string, options: DatasetOptions) {
  const dataset = await readDataset(path, options);
  if (dataset.splits.train.length === 0)
    throw new InputError(`${path}: no question falls into the train split; add rows`);
  const { question, answer, choices } = dataset.columns;
  const { type, evalShare, skipBadRows } = options;
  const single = (names: string[]) => (names.length > 1 ? names : names[0]);
  const fields = Object.entries({
    question: single(question),
    choices: single(choices),
    answer,
    type,
    evalShare,
    skipBadRows,
  })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  ${key}: ${JSON.stringify(value)},\n`);
  const source = `import { datasetEnvironment } from "gymsmith";

export default datasetEnvironment({
  name: ${JSON.stringify(name)},
  file: new URL(${JSON.stringify(url)}, import.meta.url),
${fields.join("")}});
`;
  return { source, notes: notesOn(dataset) };
}
