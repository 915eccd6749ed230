// The yardstick for generation: parse each line of the files, and write it out again.
import { closeSync, createReadStream, openSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";

const [target, ...sources] = process.argv.slice(2);
const out = openSync(target, "w");
for (const source of sources) {
  for await (const line of createInterface({ input: createReadStream(source) })) {
    writeSync(out, `${JSON.stringify(JSON.parse(line))}\n`);
  }
}
closeSync(out);
