// Reads a JSON Lines file in the plain way, and keeps nothing: node read-once.mjs FILE bytes|parsed
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

const input = createReadStream(process.argv[2], { highWaterMark: 2 ** 20 });
if (process.argv[3] === "bytes") input.resume();
else createInterface({ input }).on("line", (line) => JSON.parse(line));
