import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { cachedFolder } from "./cache.mjs";

// Pinned, because tests depend on the shape of the server's replies.
const BUILD = "9222";

/** The path of `llama-server`, installed from conda-forge if this machine has none. */
export async function findLlamaServer() {
  const chosen = process.env.LLAMA_SERVER;
  if (chosen) {
    const path = findProgram(chosen);
    if (!path) throw new Error(`LLAMA_SERVER is "${chosen}", which is not a program that can be run.`);
    return path;
  }
  return findProgram("llama-server") ?? join(await cachedFolder(`llama.cpp-${BUILD}`, install), "bin", "llama-server");
}

async function install(prefix) {
  const installer = ["micromamba", "mamba", "conda"].map(findProgram).find(Boolean);
  if (!installer) {
    throw new Error(
      "These tests need llama.cpp's llama-server. Put it on PATH (for example `brew install llama.cpp`), " +
        "set LLAMA_SERVER to its path, or put micromamba, mamba or conda on PATH to have it installed for you.",
    );
  }
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, `llama.cpp=${BUILD}=cpu*`];
  await promisify(execFile)(installer, args, { maxBuffer: Number.POSITIVE_INFINITY });
}

/** Like a shell, takes either a path or a name to look up on PATH. */
function findProgram(name) {
  const folders = name.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
