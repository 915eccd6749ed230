import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cachePath } from "./model-server/cache.mjs";
import { ensurePython, TORCH } from "./python.mjs";
import { freePort } from "./redis.mjs";

const CLIENT = ["tinker==0.25.0", "transformers==5.16.1"];

/** SkyRL takes any releases of these, but this Flax does not load on a later JAX. */
const JAX = ["jax==0.11.2", "flax==0.12.12"];

/** The server imports PyTorch even where it runs on JAX, and starts only under uv. */
const serverPython = () => ensurePython("skyrl", [TORCH, "skyrl[tinker,jax]==0.4.0", ...JAX, ...CLIENT, "uv==0.13.15"]);

/** What gymsmith sets up for itself, which has no PyTorch. */
export const tinkerPython = () => ensurePython("tinker", [...CLIENT, "jinja2==3.1.6"]);

/** Ends its whole process group when the server ends or stdin closes, so also when the tests are killed. */
const GUARD = 'exec 3<&0; { read -r _ <&3; kill -9 0; } & "$@"; kill -9 0';

/** A real SkyRL server on JAX, for the model in the folder `model`. It keeps its state in `folder`. */
export async function startSkyrl(model, folder) {
  const bin = dirname(await serverPython());
  const port = await freePort();
  // JAX compiles for each size of batch, so there is only one.
  const sizes = { train_micro_batch_size: 1, sample_max_num_sequences: 8 };
  const config = { ...sizes, max_lora_adapters: 16, max_lora_rank: 8, shard_attention_heads: false };
  const command = [
    ...["uv", "run", "--no-project", "--offline", "-m", "skyrl.tinker.api", "--host", "127.0.0.1", "--port", `${port}`],
    ...["--base-model", model, "--backend", "jax", "--backend-config", JSON.stringify(config)],
    ...["--checkpoints-base", join(folder, "weights"), "--database-url", `sqlite:///${join(folder, "tinker.db")}`],
  ];
  const env = {
    ...process.env,
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    VIRTUAL_ENV: dirname(bin),
    HF_HUB_OFFLINE: "1",
    JAX_PLATFORMS: "cpu",
    // With a tiny model, JAX spends its time compiling.
    JAX_DISABLE_MOST_OPTIMIZATIONS: "1",
    JAX_COMPILATION_CACHE_DIR: cachePath("jax"),
    JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS: "0",
  };
  const child = spawn("sh", ["-c", GUARD, "sh", ...command], { cwd: folder, env, detached: true });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log = (log + text).slice(-4000)));
  // Every process of the server holds the pipes, so they close with the last of them.
  const closed = once(child, "close");
  // Its engine starts later than its API, and may take it down.
  let isWanted = true;
  closed.then(() => isWanted && console.error(`SkyRL ended:\n${log}`));
  const baseUrl = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${baseUrl}/api/v1/healthz`).catch(() => undefined))?.ok) {
    if (child.signalCode) throw new Error(`SkyRL did not start:\n${log}`);
    await sleep(200);
  }
  return {
    baseUrl,
    async stop() {
      isWanted = false;
      child.stdin.destroy();
      await closed;
    },
  };
}
