import { InputError, quote } from "../core/errors.ts";
import { canonicalJson } from "../core/hash.ts";
import type { Model } from "../core/model.ts";
import { parseAt } from "../core/schema.ts";
import type { Coordinator } from "../rollout/queue/coordinator.ts";
import type { Manifest } from "../rollout/stored-run.ts";
import { isScripted, type Player, type PlayerOptions, policyNameOf } from "./player.ts";
import { recordedSettings, type ScoringOptions, type Workbench } from "./workbench.ts";

/** A run whose rollouts are left to workers. */

/** Any other kind of model names a folder, or lives in the caller's process. Workers check this too. */
export function checkRoles(policy: string | Model, judge?: string | Model): void {
  for (const model of isScripted(policy) ? [judge] : [policy, judge]) {
    if (model === undefined || (typeof model === "string" && /^(?:openai|anthropic):./.test(model))) continue;
    throw new InputError(
      `workers cannot reach the model ${quote(policyNameOf(model))}; with --redis, give openai:MODEL or anthropic:MODEL`,
    );
  }
}

/** The options for a process that only keeps the folder: it needs the judge's name, and no key. */
export function coordinating(options: ScoringOptions & PlayerOptions): ScoringOptions {
  const { policy, settings = {}, judge, judgeSettings = {}, onWarning } = options;
  checkRoles(policy, judge);
  if (options.partner !== undefined) throw new InputError("workers have no --partner; leave out that or --redis");
  const both = [settings, judgeSettings];
  if (both.some(({ extra }) => canonicalJson(extra) !== canonicalJson(recordedSettings({ extra }).extra)))
    throw new InputError("--extra or --judge-extra has a field that looks like a key, and no key goes into Redis");
  if (both.some((own) => (own.baseUrl ?? own.apiKey ?? own.timeout ?? own.retries ?? own.maxWait) !== undefined))
    onWarning?.(
      "with --redis, each worker uses its own --base-url, key, timeout and retries, and not those given here",
    );
  const complete = () => Promise.reject(new Error("only workers ask the judge"));
  return { ...options, judge: judge && { name: policyNameOf(judge), complete } };
}

export async function remotePlayer(url: string, out: string, manifest: Manifest, bench: Workbench): Promise<Player> {
  const [{ RedisLink }, { Coordinator }, { planSchema }] = await Promise.all([
    import("../rollout/queue/redis.ts"),
    import("../rollout/queue/coordinator.ts"),
    import("../rollout/queue/protocol.ts"),
  ]);
  const link = await RedisLink.open(url, bench.options.onWarning);
  let coordinator: Coordinator | undefined;
  const plan = () =>
    parseAt("the run", planSchema, { ...manifest, caps: bench.budget.caps, spent: bench.budget.spent });
  return {
    async play(assignment) {
      // Only by now is the folder open, and what earlier starts have spent known.
      coordinator ??= new Coordinator(link, out, plan(), bench.options);
      return coordinator.play(assignment);
    },
    stop: (cause) => coordinator?.stop(cause),
    close: () => (coordinator ?? link).close(),
  };
}
