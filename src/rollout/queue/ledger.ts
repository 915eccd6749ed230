import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { addUsage, noUsage, type Usage } from "../../core/messages.ts";
import type { Ledger } from "../../models/budget.ts";
import { KEPT_SECONDS } from "./protocol.ts";
import { resultsOf } from "./redis.ts";

/**
 * What all the workers of a run have spent. Each has totals of its own in one sorted set, which only ever rise. So a
 * command that is sent twice does no harm, and anyone who has seen the totals can restore them to an empty Redis.
 */
export function sharedLedger(redis: Redis, key: string, earlier: Usage): Ledger {
  const id = randomUUID();
  const own = noUsage();
  const totals = new Map<string, number>();
  const raise = (member: string, total: number) => totals.set(member, Math.max(total, totals.get(member) ?? 0));
  return async (usage) => {
    addUsage(own, usage);
    for (const [kind, total] of Object.entries(own)) raise(`${kind} ${id}`, total);
    const known = [...totals].flatMap(([member, total]) => [total, member]);
    const batch = redis.multi().zadd(key, "GT", ...known);
    const [, , stored] = await resultsOf(batch.expire(key, KEPT_SECONDS).zrange(key, "0", "-1", "WITHSCORES"));
    const pairs = stored as string[];
    for (let at = 0; at < pairs.length; at += 2) raise(pairs[at], Number(pairs[at + 1]));
    const spent = { ...earlier };
    for (const [member, total] of totals) spent[member.split(" ")[0] as keyof Usage] += total;
    return spent;
  };
}
