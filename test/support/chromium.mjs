import { execFile } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { promisify } from "node:util";
import { findChromium, HOW_TO_GET_CHROMIUM } from "../../dist/sandbox/browser-path.js";
import { cachedFolder } from "./model-server/cache.mjs";

const PACKAGES = ["chromium-headless-shell", "fonts-liberation", "fonts-wqy-microhei"];

async function install(folder) {
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" }, maxBuffer: Number.POSITIVE_INFINITY };
  const apt = (...args) => promisify(execFile)("apt-get", ["-o", "DPkg::Lock::Timeout=300", ...args], options);
  await apt("update");
  await apt("install", "--yes", "--no-install-recommends", ...PACKAGES);
  await mkdir(folder);
}

/** Installs Chromium from the system's packages, if this machine has none. */
export async function ensureChromium() {
  if (findChromium()) return;
  if (process.getuid?.() !== 0) throw new Error(`These tests need Chromium: ${HOW_TO_GET_CHROMIUM}.`);
  // The folder only serves as a lock between test files, which share a parent process.
  await cachedFolder(`chromium-installed-${process.ppid}`, install);
}
