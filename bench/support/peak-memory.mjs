// Preloaded into a measured process: writes the peak resident memory of all its threads, in kB, to descriptor 3.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread) process.on("exit", () => writeSync(3, `${process.resourceUsage().maxRSS * 1.024}`));
