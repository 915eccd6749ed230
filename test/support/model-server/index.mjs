import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { prepareModel } from "./model.mjs";
import { findLlamaServer } from "./program.mjs";

const HOST = "127.0.0.1";
const TETHER = fileURLToPath(new URL("tether.mjs", import.meta.url));
const START_TIMEOUT_MS = 120_000;
const LOG_TAIL_CHARACTERS = 4000;

/**
 * Starts llama.cpp's server on a small real model, installing both on first use.
 *
 * @param {object} [options]
 * @param {number} [options.contextSize] Tokens for each slot. The server rounds it up to a multiple of 256.
 * @param {number} [options.slots] Requests served at once.
 * @param {string} [options.model] A SmolLM2 model on Hugging Face.
 * @param {string[]} [options.args] More arguments for `llama-server`.
 * @returns {Promise<{ url: string, stop(): Promise<void> }>} `url` has no `/v1`.
 */
export async function startModelServer({
  contextSize = 4096,
  slots = 1,
  model = "HuggingFaceTB/SmolLM2-135M-Instruct",
  args = [],
} = {}) {
  const program = await findLlamaServer();
  const modelFile = await prepareModel(model);
  const port = await freePort();
  const flags = Object.entries({
    "--model": modelFile,
    "--alias": model,
    "--host": HOST,
    "--port": port,
    "--ctx-size": contextSize * slots, // The server divides it among the slots.
    "--parallel": slots,
    "--threads": Math.min(availableParallelism(), 4),
  });
  const server = launch(program, [...flags.flat().map(String), ...args]);
  const url = `http://${HOST}:${port}`;
  try {
    await waitUntilHealthy(url, server);
  } catch (error) {
    await server.stop();
    throw new Error(`${error.message} Its log ends:\n${server.logTail()}`);
  }
  return { url, stop: server.stop };
}

function launch(program, args) {
  // By default idle threads spin, which starves the working ones when other tests share the cores.
  const child = spawn(process.execPath, [TETHER, program, ...args], {
    env: { OMP_WAIT_POLICY: "passive", ...process.env },
  });
  let log = "";
  const record = (text) => {
    log = (log + text).slice(-LOG_TAIL_CHARACTERS);
  };
  child.stdout.on("data", record);
  child.stderr.on("data", record);
  child.on("error", record);
  const closed = new Promise((resolve) => child.on("close", resolve));
  return {
    logTail: () => log,
    hasExited: () => child.exitCode !== null || child.signalCode !== null,
    async stop() {
      child.stdin.destroy();
      await closed;
    },
  };
}

async function waitUntilHealthy(url, server) {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isHealthy(url))) {
    if (server.hasExited()) throw new Error("llama-server exited before it was ready.");
    if (Date.now() > deadline) throw new Error(`llama-server was not ready after ${START_TIMEOUT_MS / 1000} s.`);
    await sleep(100);
  }
}

async function isHealthy(url) {
  try {
    const response = await fetch(`${url}/health`, { signal: AbortSignal.timeout(2000) });
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
