// Builds a fresh clone, as an install from a git URL needs. npm also runs this at each `npx gymsmith` in a checkout,
// so a build that exists is left alone.
import { existsSync } from "node:fs";

if (!existsSync("dist")) await import("./build.mjs");
