import type { Environment, OptionSpec } from "../core/environment.ts";
import { InputError, quote, unknownChoice } from "../core/errors.ts";
import { lookup } from "../core/lists.ts";
import { checkInteger } from "../core/schema.ts";
import type { Options, OptionValue } from "../core/task.ts";

function readOption(key: string, spec: OptionSpec, given: OptionValue): OptionValue {
  const text = String(given);
  const choose = (choice: string, choices: readonly string[]): string => {
    if (!choices.includes(choice)) throw new InputError(`--set ${key}: ${unknownChoice("value", choice, choices)}`);
    return choice;
  };
  switch (spec.type) {
    case "choice":
      return choose(text, spec.choices);
    case "choices":
      return text.split(",").map((choice) => choose(choice.trim(), spec.choices));
    case "boolean":
      return choose(text, ["true", "false"]) === "true";
    case "integer":
      if (!/^-?\d+$/.test(text)) throw new InputError(`--set ${key} must be a whole number, not ${quote(text)}`);
      return checkInteger(`--set ${key}`, Number(text), spec.min, spec.max);
    case "text":
    case "file":
      return text;
  }
}

/** Each environment's options, typed and with their defaults. A key must be known to at least one of them. */
export function resolveOptions(envs: readonly Environment[], given: Options): Options[] {
  const known = new Set(envs.flatMap((env) => Object.keys(env.options ?? {})));
  for (const key of Object.keys(given)) {
    if (!known.has(key)) throw new InputError(`--set: ${unknownChoice("option", key, known)}`);
  }
  return envs.map((env) => {
    const options: Options = {};
    for (const [key, spec] of Object.entries(env.options ?? {})) {
      const value = lookup(given, key) ?? spec.default;
      if (value !== undefined) options[key] = readOption(key, spec, value);
    }
    return options;
  });
}
