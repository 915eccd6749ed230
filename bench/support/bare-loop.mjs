// The yardstick for `run`: send the same prompts over kept-alive connections, parse the replies, and do nothing else.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";

const [file, port, samples, jobs] = process.argv.slice(2);
const prompts = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).prompt);
const options = {
  host: "127.0.0.1",
  port,
  path: "/v1/chat/completions",
  method: "POST",
  agent: new Agent({ keepAlive: true }),
};

const send = (messages) =>
  new Promise((resolve, reject) => {
    request(options, (response) => {
      let text = "";
      response.on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () => resolve(JSON.parse(text)));
    })
      .on("error", reject)
      .end(JSON.stringify({ model: "m", messages }));
  });

let next = 0;
async function loop() {
  while (next < prompts.length * samples) await send(prompts[Math.floor(next++ / samples)]);
}
await Promise.all(Array.from({ length: jobs }, loop));
