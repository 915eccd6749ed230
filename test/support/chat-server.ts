import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const completion = (message, more = {}) => ({
  choices: [
    {
      message: { role: "assistant", ...(typeof message === "string" ? { content: message } : message) },
      finish_reason: "stop",
      ...more,
    },
  ],
  usage: { prompt_tokens: 100, completion_tokens: 10 },
});

export const failure = (status, error, headers = {}) => ({ status, headers, text: JSON.stringify({ error }) });

/**
 * A server for the faults that a real one will not show on demand. `answer` is a function of the request's body and
 * number, or a list whose last item repeats. An answer is a body, {status, headers, text}, or "drop".
 */
export async function chatServer(answer) {
  const requests = [];
  const load = { now: 0, most: 0 };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const index = requests.push({ body, headers: request.headers, url: request.url, at: Date.now() }) - 1;
    load.most = Math.max(load.most, ++load.now);
    const reply = Array.isArray(answer) ? answer[Math.min(index, answer.length - 1)] : await answer(body, index);
    load.now--;
    if (reply === "drop") request.socket.destroy();
    else response.writeHead(reply.status ?? 200, reply.headers).end(reply.text ?? JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { requests, load, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}
