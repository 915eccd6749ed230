import { Queue } from "bullmq";
import type { Verdict } from "../../core/environment.ts";
import { buildOf, QUEUE } from "./protocol.ts";
import { RedisLink } from "./redis.ts";

const OLDEST_REDIS = "6.2";

/** Whether this server can carry a run, and how many workers are on it. */
export async function checkQueue(url: string): Promise<Verdict> {
  const link = await RedisLink.open(url);
  try {
    const info = await link.redis.info();
    const field = (name: string) => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
    const version = field("redis_version") ?? "0";
    const server = `${field("valkey_version") ? `Valkey ${field("valkey_version")}` : `Redis ${version}`} at ${link.address}`;
    if (version.localeCompare(OLDEST_REDIS, "en", { numeric: true }) < 0)
      return { passed: false, detail: `${server}; install ${OLDEST_REDIS} or later` };
    if ((field("maxmemory_policy") ?? "noeviction") !== "noeviction")
      return { passed: false, detail: `${server} may drop keys; set its maxmemory-policy to noeviction` };
    const queue = new Queue(QUEUE, { connection: link.redis, skipMetasUpdate: true }).on("error", () => {});
    return { passed: true, detail: `${server}; workers: ${await queue.getWorkersCount()}; they must run ${buildOf()}` };
  } catch (error) {
    throw link.failure(error);
  } finally {
    await link.close();
  }
}
