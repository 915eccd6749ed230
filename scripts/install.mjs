// Installs the locked dependencies, unless this very lock file was the last one installed.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

const lock = "package-lock.json";
const installed = "node_modules/.installed-lock.json";

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  // No dependency needs its install script, and "prepare" would build a second time.
  execSync("npm ci --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
  copyFileSync(lock, installed);
}
