import { existsSync } from "node:fs";
import { findProgram, runToEnd } from "./programs.mjs";

export async function installFromApt(packages) {
  if (process.getuid?.() !== 0) throw new Error(`These tests need: apt-get install ${packages.join(" ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  const apt = (...args) => runToEnd("apt-get", ["-o", "DPkg::Lock::Timeout=300", ...args], { env });
  await apt("update");
  await apt("install", "--yes", "--no-install-recommends", ...packages);
}

/** bubblewrap, and the programs that tasks use inside it. */
export async function ensureSandbox() {
  if (findProgram("bwrap") && ["git", "pytest"].every((name) => existsSync(`/usr/bin/${name}`))) return;
  await installFromApt(["bubblewrap", "git", "python3-pytest"]);
}
