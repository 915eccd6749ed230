import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";

const OPENED_AT_ONCE = 128;
const WARM_UP_MS = 2000;

async function connectAll(url, count) {
  const sockets = [];
  while (sockets.length < count) {
    const more = Array.from(
      { length: Math.min(OPENED_AT_ONCE, count - sockets.length) },
      () => new WebSocket(`${url.replace("http", "ws")}/ws`, { perMessageDeflate: false }),
    );
    await Promise.all(more.map((socket) => once(socket, "open")));
    sockets.push(...more);
  }
  return sockets;
}

/**
 * Opens `sessions` sockets, and on each plays one of the `scripts` again and again. A script is the frames of an
 * episode, with the reward that it must end with. A session waits for each reply, and then for `pause()` ms.
 */
export async function drive(url, { sessions, scripts, seconds, pause }) {
  const sockets = await connectAll(url, sessions);
  const latencies = [];
  const tally = { errors: 0, episodes: 0 };
  let isRunning = true;
  for (const [index, socket] of sockets.entries()) {
    const { frames, reward } = scripts[index % scripts.length];
    let [at, sent] = [0, 0];
    const send = () => {
      sent = performance.now();
      if (isRunning) socket.send(frames[at]);
    };
    const next = pause ? () => setTimeout(send, pause()) : send;
    socket.on("message", (bytes) => {
      latencies.push(performance.now() - sent);
      const { type, data } = JSON.parse(bytes);
      at = (at + 1) % frames.length;
      const isRight = type === "observation" && data.done === (at === 0) && data.reward === (at === 0 ? reward : null);
      tally.errors += Number(!isRight);
      tally.episodes += Number(at === 0);
      next();
    });
    socket.on("close", () => {
      tally.errors += Number(isRunning);
    });
    next();
  }
  await sleep(WARM_UP_MS);
  const [from, started] = [latencies.length, performance.now()];
  await sleep(1000 * seconds);
  isRunning = false;
  const measured = Float64Array.from(latencies.slice(from)).sort();
  const rate = (1000 * measured.length) / (performance.now() - started);
  for (const socket of sockets) socket.terminate();
  return { ...tally, rate, p99: measured[Math.floor(0.99 * measured.length)] };
}
