import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { serve } from "../../src/index.ts";
import { CLI, workspace } from "../support/tools.ts";

/** A session on /ws. `send` gives the reply's frame, and `reset` and `step` its data. */
export async function connect(url, options = {}, query = "") {
  const socket = new WebSocket(`${url.replace("http", "ws")}/ws${query}`, options);
  const frames = on(socket, "message");
  const closed = new Promise((resolve) => socket.on("close", (code, why) => resolve({ code, why: `${why}` })));
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  const next = async () => JSON.parse((await frames.next()).value[0]);
  const send = (frame) => {
    socket.send(typeof frame === "string" ? frame : JSON.stringify(frame));
    return next();
  };
  const ask = async (type, data) => (await send({ type, data })).data;
  return { socket, closed, next, send, reset: (data) => ask("reset", data), step: (data) => ask("step", data) };
}

function clientOf(url) {
  const read = async (response) => ({
    status: response.status,
    headers: response.headers,
    body: await response.json(),
  });
  return {
    connect: (options, query) => connect(url, options, query),
    get: (path, init) => fetch(url + path, init).then(read),
    post: (path, body, init) =>
      fetch(url + path, { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body), ...init }).then(
        read,
      ),
    /** The sum of a metric over its labels. */
    async metric(name, headers) {
      const lines = (await (await fetch(`${url}/metrics`, { headers })).text()).split("\n");
      const own = lines.filter((line) => line.startsWith(`${name} `) || line.startsWith(`${name}{`));
      return own.reduce((total, line) => total + Number(line.split(" ").at(-1)), 0);
    },
  };
}

/** A server in this process, for one test. */
export async function serving(options) {
  const server = await serve(options);
  onTestFinished(() => server.close().catch(() => {}));
  return { ...server, ...clientOf(server.url) };
}

/** The built program, once it has printed its address. */
export async function listening(args, { env, space = workspace() } = {}) {
  const child = spawn(process.execPath, [CLI, ...args, "--port", "0", "--json"], {
    cwd: space.path("."),
    env: { ...process.env, GYMSMITH_TOKEN: "", ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const errors = child.stderr.toArray().then((chunks) => Buffer.concat(chunks).toString());
  const ended = once(child, "close").then(async ([status]) => ({ status, stderr: await errors }));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => {
    const { value } = await lines.next();
    if (value === undefined) throw new Error(await errors);
    return JSON.parse(value);
  };
  const { url } = await nextLine();
  return { url, child, ended, nextLine, ...clientOf(url) };
}

export async function eventually(condition) {
  while (!(await condition())) await sleep(20);
}

export const saying = (content, more) => ({ type: "message", message: { role: "assistant", content, ...more } });
export const calling = (tool_name, args) => ({ type: "call_tool", tool_name, arguments: args });

/** Plays a policy to the end, as a trainer does. Gives the last reply, with every reply and the transcript. */
export async function playOut(session, reset, policy) {
  const replies = [await session.reset(reset)];
  const { tools } = replies[0].observation;
  const messages = [...replies[0].observation.messages];
  while (!replies.at(-1).done) {
    const message = await policy({ messages, tools });
    replies.push(await session.step({ type: "message", message }));
    messages.push(message, ...replies.at(-1).observation.messages);
  }
  return { ...replies.at(-1), replies, messages };
}
