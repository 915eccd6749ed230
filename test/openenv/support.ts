import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";
import { say, toolCall } from "../../src/index.ts";
import { openEnvPython } from "../support/openenv.mjs";
import { fromRoot } from "../support/tools.ts";

/** The servers of server.py, as `ENV` names them. */
export async function startServers() {
  const command = [fromRoot("test/support/model-server/tether.mjs"), await openEnvPython()];
  const child = spawn(process.execPath, [...command, fromRoot("test/openenv/server.py")], {
    stdio: ["pipe", "pipe", "ignore"],
  });
  const [line] = await Promise.race([once(child.stdout, "data"), once(child, "close")]);
  const specs = Object.entries(JSON.parse(line)).map(([name, port]) => [name, `openenv:http://127.0.0.1:${port}`]);
  return { ...Object.fromEntries(specs), stop: () => child.stdin.destroy() };
}

/** A way to a server that can be cut, or led to another. `heard` is all that clients have sent through it. */
export async function relayTo(spec) {
  const sockets = new Set();
  const relay = { target: spec, heard: "", cut: () => [...sockets].map((socket) => socket.destroy()) };
  const server = createServer((client) => {
    if (!relay.target) return client.destroy();
    const upstream = connect(Number(relay.target.split(":").at(-1)), "127.0.0.1");
    for (const socket of [client, upstream]) sockets.add(socket.on("error", () => {}));
    client.on("data", (chunk) => (relay.heard += chunk));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.cut();
    server.close();
  });
  return Object.assign(relay, { spec: `openenv:http://127.0.0.1:${server.address().port}` });
}

export const calling = (name, ...all) => ({
  ...say(""),
  tool_calls: all.map((args, index) => toolCall(`call_${index}`, name, args)),
});
export const act = (...all) => calling("act", ...all);
