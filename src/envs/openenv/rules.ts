import { z } from "zod";
import type { OptionSpec } from "../../core/environment.ts";
import { InputError, quote } from "../../core/errors.ts";
import { isJsonObject, tryJson } from "../../core/json.ts";
import type { Options } from "../../core/task.ts";

/** What the protocol leaves open, and a user must say. */

const RETURNS = ["sum", "last"] as const;
const UNREWARDED = ["unscored", "zero"] as const;
const LONGEST_TIMEOUT = 86_400;

export const OPTIONS: Record<string, OptionSpec> = {
  range: { type: "text", default: "0..1", summary: "LOW..HIGH: the returns of an episode that count as 0 and as 1" },
  return: { type: "choice", choices: RETURNS, default: "sum", summary: "of the rewards that the steps give" },
  unrewarded: {
    type: "choice",
    choices: UNREWARDED,
    default: "unscored",
    summary: "an episode that the server ends with only null rewards",
  },
  steps: { type: "integer", min: 1, max: 100_000, default: 100, summary: "the most that an episode takes" },
  reset: { type: "text", summary: "a JSON object of further arguments for the server's reset" },
  instructions: { type: "text", summary: "what the policy should do, where the observations do not say" },
  hide: { type: "text", summary: "fields of the observations that the policy does not see, with commas" },
  timeout: { type: "integer", min: 1, max: LONGEST_TIMEOUT, default: 60, summary: "seconds to wait for a reply" },
};

const rulesSchema = z
  .object({
    low: z.number(),
    high: z.number(),
    return: z.enum(RETURNS),
    unrewarded: z.enum(UNREWARDED),
    steps: z.int().min(1),
    reset: z.record(z.string(), z.unknown()),
    hide: z.array(z.string()),
    timeout: z.int().min(1).max(LONGEST_TIMEOUT),
  })
  .refine(({ low, high }) => low < high, "low must be less than high");

export type Rules = z.infer<typeof rulesSchema>;

export const secretSchema = z.object({
  seed: z.int(),
  /** One action of the server's schema, its MCP tools, or whole messages as `gymsmith serve` takes them. */
  form: z.enum(["action", "tools", "messages"]),
  /** A hash of the first observation, as the prompt shows it. */
  opening: z.string(),
  rules: rulesSchema,
});

export type Secret = z.infer<typeof secretSchema>;

export function rulesOf(options: Options): Rules {
  const [range, reset, hide] = [options.range, options.reset ?? "{}", options.hide ?? ""].map(String);
  const [, low, high] = (/^(-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?)$/.exec(range.replaceAll(" ", "")) ?? []).map(Number);
  if (!(low < high && Number.isFinite(high - low)))
    throw new InputError(`--set range must be LOW..HIGH with the lower first, such as -1..1, not ${quote(range)}`);
  const given = tryJson(reset);
  if (!isJsonObject(given)) throw new InputError(`--set reset must be a JSON object, not ${quote(reset)}`);
  if ("seed" in given) throw new InputError("--set reset may hold no seed; each task gets its own from --seed");
  const hidden = hide.split(",").flatMap((field) => field.trim() || []);
  return rulesSchema.parse({ ...options, low, high, reset: given, hide: hidden });
}
