import { findChromium } from "../../dist/sandbox/browser-path.js";
import { installFromApt } from "./debian.mjs";

/** Installs Chromium from the system's packages, if this machine has none. */
export async function ensureChromium() {
  if (!findChromium()) await installFromApt(["chromium-headless-shell", "fonts-liberation", "fonts-wqy-microhei"]);
}
