import { type Command, InvalidArgumentError, Option } from "commander";
import type { ScoringOptions } from "../actions/workbench.ts";
import { isJsonObject, tryJson } from "../core/json.ts";
import type { Options } from "../core/task.ts";
import { type Connection, judgeConnection } from "../models/settings.ts";
import { warn } from "./terminal.ts";

/** Flags that several commands share. Their names are those of the library's options. */

export function integer(text: string): number {
  if (!/^-?\d+$/.test(text) || !Number.isSafeInteger(Number(text)))
    throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export function amount(text: string): number {
  if (!/^(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?$/.test(text)) throw new InvalidArgumentError("Give a number, 0 or more.");
  return Number(text);
}

export function jsonObject(text: string): Record<string, unknown> {
  const value = tryJson(text);
  if (isJsonObject(value)) return value;
  throw new InvalidArgumentError(`Give a JSON object, such as '{"top_k": 20}'.`);
}

export function setting(text: string, earlier: Options = {}): Options {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Give KEY=VALUE.");
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

function price(text: string): { input: number; output: number } {
  const [input, output, ...rest] = text.split(",").map((part) => amount(part.trim()));
  if (output === undefined || rest.length > 0) throw new InvalidArgumentError("Give two prices, such as 3,15.");
  return { input, output };
}

export function addCorpusFlags(command: Command, defaultLevel: string): Command {
  return command
    .option("--seed <n>", "the same seed gives the same tasks (default: 0)", integer)
    .option("--level <levels>", `a level, a range such as 2-4, or "all" (default: ${defaultLevel})`)
    .addOption(new Option("--split <split>", "the two share no task (default: train)").choices(["train", "eval"]))
    .option("--set <key=value>", 'an option of the environment; "gymsmith list ENV" shows them', setting);
}

export const envFlag = (): Option => new Option("--env <module>", "the tasks' environment, if its module has moved");
export const rewardFlag = (): Option =>
  new Option("--reward <file>", "a reward graph (YAML or JSON) in place of the environment's");

export function addSamplingFlags(command: Command): Command {
  return command
    .optionsGroup("Sampling:")
    .option("--temperature <t>", "default: the server's", amount)
    .option("--top-p <p>", "default: the server's", amount)
    .option("--max-tokens <n>", "for one reply", integer)
    .option("--seed <n>", "each request gets a seed that is hashed from this one", integer)
    .addOption(
      new Option("--tools <form>", '"text" is for servers that drop tools (default: native)').choices([
        "native",
        "text",
      ]),
    )
    .option("--extra <json>", "further fields for each request", jsonObject);
}

export function addConnectionFlags(command: Command): Command {
  return command
    .optionsGroup("Connection:")
    .option("--base-url <url>", "the model's server (default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL)")
    .option("--timeout <seconds>", "for one request (default: 3600)", amount)
    .option("--retries <n>", "further tries after a provider's error (default: 5)", (text) =>
      integer(`${amount(text)}`),
    )
    .option(
      "--max-wait <seconds>",
      "the longest that one request waits between its tries, in all (default: 600)",
      amount,
    );
}

export function addJudgeFlags(command: Command): Command {
  addConnectionFlags(command)
    .optionsGroup("Judge:")
    .option("--judge <model>", "the model for the reward's judge nodes")
    .option("--judge-base-url <url>", "the judge's server, if it is another")
    .option("--judge-extra <json>", "further fields for the judge's requests", jsonObject);
  return addCapFlags(command);
}

export function addCapFlags(command: Command): Command {
  return command
    .optionsGroup("Caps:")
    .option("--max-total-tokens <n>", "stop when policy and judge have spent so many", amount)
    .option("--max-cost <amount>", "stop at this cost; needs --price", amount)
    .option("--price <input,output>", "for a million tokens", price);
}

export interface ScoringFlags extends Omit<ScoringOptions, "judge">, Connection {
  judge?: string;
  judgeBaseUrl?: string;
  judgeExtra?: Record<string, unknown>;
  json?: boolean;
}

export function scoringOptions(flags: ScoringFlags & { policy?: string }): ScoringOptions {
  return { ...flags, onWarning: warn, judgeSettings: { ...judgeConnection(flags), extra: flags.judgeExtra } };
}
