// Reads a JSON Lines file, and neither checks nor keeps anything: node read-once.mjs FILE bytes|parsed
// Our reader of lines is the baseline, since it is faster than node:readline.
import { createReadStream } from "node:fs";
import { readLines } from "../../dist/core/jsonl.js";

const [path, how] = process.argv.slice(2);
if (how === "bytes") createReadStream(path, { highWaterMark: 2 ** 20 }).resume();
else for await (const { bytes } of readLines(path)) JSON.parse(bytes.toString());
