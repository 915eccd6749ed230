// A chat server that answers at once. It prints its port, and ends when its input does.
import { createServer } from "node:http";

const reply = JSON.stringify({
  choices: [{ message: { role: "assistant", content: "Answer: 7" }, finish_reason: "stop" }],
  usage: { prompt_tokens: 1000, completion_tokens: 4 },
});
const server = createServer((request, response) => {
  request.resume().on("end", () => response.setHeader("content-type", "application/json").end(reply));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.resume().on("end", () => process.exit());
