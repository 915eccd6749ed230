import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { promisify } from "node:util";

/** Like a shell, takes either a path or a name to look up on PATH. */
export function findProgram(name) {
  const folders = name.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

/** Installs conda-forge's `packages` at `prefix`. `need` begins the error on a machine that has no installer. */
export async function installFromConda(prefix, packages, need) {
  const installer = ["micromamba", "mamba", "conda"].map(findProgram).find(Boolean);
  if (!installer) throw new Error(`${need} Put micromamba, mamba or conda on PATH to have it installed for you.`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await runToEnd(installer, ["create", "--yes", "--prefix", prefix, ...channel, ...packages]);
}

export function runToEnd(program, args, options) {
  return promisify(execFile)(program, args, { maxBuffer: Number.POSITIVE_INFINITY, ...options });
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
