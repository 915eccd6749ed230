import { ensureChromium } from "./chromium.mjs";
import { ensureSandbox } from "./debian.mjs";

/** Runs before any test, so that none depends on what another has installed. */
export async function setup() {
  // Where these cannot be installed, the tests that need neither can still be run.
  for (const ensure of [ensureChromium, ensureSandbox]) await ensure().catch((error) => console.warn(error.message));
}
