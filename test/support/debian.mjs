import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { cachedFolder } from "./model-server/cache.mjs";
import { findProgram, runToEnd } from "./programs.mjs";

export async function installFromApt(packages) {
  if (process.getuid?.() !== 0) throw new Error(`These tests need: apt-get install ${packages.join(" ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  // The lists have a lock that apt does not wait for.
  const apt = (...args) =>
    runToEnd("flock", ["/run/lock/gymsmith-apt", "apt-get", "-o", "DPkg::Lock::Timeout=300", ...args], { env });
  // The folder only serves as a lock between test files, which share a parent process.
  await cachedFolder(`${packages[0]}-installed-${process.ppid}`, async (folder) => {
    await apt("update");
    await apt("install", "--yes", "--no-install-recommends", ...packages);
    await mkdir(folder);
  });
}

/** bubblewrap, and the programs that tasks use inside it. */
export async function ensureSandbox() {
  if (findProgram("bwrap") && ["git", "pytest"].every((name) => existsSync(`/usr/bin/${name}`))) return;
  await installFromApt(["bubblewrap", "git", "python3-pytest"]);
}
