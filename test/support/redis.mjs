import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cachedFolder } from "./model-server/cache.mjs";
import { findProgram, installFromConda } from "./programs.mjs";

const TETHER = fileURLToPath(new URL("./model-server/tether.mjs", import.meta.url));

/** The path of a Valkey or Redis server, installed from conda-forge if this machine has none. */
export async function ensureRedis() {
  const install = (prefix) => installFromConda(prefix, ["valkey-server"], "These tests need Valkey or Redis.");
  const own = findProgram("valkey-server") ?? findProgram("redis-server");
  return own ?? join(await cachedFolder("valkey", install), "bin", "valkey-server");
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A server on loopback that saves nothing unless `args` say so. `kill` is kill -9, and `start` brings it back. */
export async function startRedis(...args) {
  const command = [await ensureRedis(), "--port", `${await freePort()}`, "--bind", "127.0.0.1", "--save", "", ...args];
  let child;
  let ended;
  const start = () =>
    new Promise((resolve, reject) => {
      child = spawn(process.execPath, [TETHER, ...command], { stdio: ["pipe", "pipe", "inherit"] });
      let log = "";
      ended = once(child, "close").then(() => reject(new Error(`Redis ended:\n${log}`)));
      child.stdout.on("data", (chunk) => {
        log += chunk;
        if (/Ready to accept/i.test(log)) resolve();
      });
    });
  await start();
  const kill = () => {
    child.stdin.destroy();
    return ended;
  };
  return { port: Number(command[2]), url: `redis://127.0.0.1:${command[2]}`, start, kill };
}
