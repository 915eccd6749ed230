import { join } from "node:path";
import { findProgram, installFromConda } from "../programs.mjs";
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

function install(prefix) {
  const need =
    "These tests need llama.cpp's llama-server, on PATH (for example `brew install llama.cpp`) or in LLAMA_SERVER.";
  return installFromConda(prefix, [`llama.cpp=${BUILD}=cpu*`], need);
}
