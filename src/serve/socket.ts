import type { WebSocket } from "ws";
import { unknownChoice } from "../core/errors.ts";
import { isJsonObject } from "../core/json.ts";
import type { Metrics } from "./metrics.ts";
import { actionSchema, resetSchema } from "./protocol.ts";
import { parse, parseJson, Refusal, refusalOf } from "./refusal.ts";
import { answerRpc } from "./rpc.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";

/** OpenEnv's WebSocket: one session, and one reply for each frame, in order. */

const TYPES = ["reset", "step", "state", "mcp", "close"];
const LEFT = "the client left before the end";
/** A client that sends without reading is slowed down, so that neither its frames nor their replies pile up. */
const MOST_PENDING = 8;
const MOST_UNSENT = 2 ** 20;

function errorFrame(error: unknown, metrics: Metrics): string {
  const { message, code } = refusalOf(error);
  metrics.refused(code);
  return JSON.stringify({ type: "error", data: { message, code } });
}

function attach(sessions: Sessions, id: string | null): Session {
  if (!id) return sessions.open();
  const session = sessions.named(id);
  if (session.hangUp) throw new Refusal("SESSION_ERROR", "the session has a socket already");
  return session;
}

export function serveSocket(socket: WebSocket, id: string | null, sessions: Sessions, metrics: Metrics): void {
  // Every error is followed by a close.
  socket.on("error", () => {});
  let session: Session;
  try {
    session = attach(sessions, id);
  } catch (error) {
    socket.send(errorFrame(error, metrics));
    socket.close(1013);
    return;
  }
  session.hangUp = (why) => {
    socket.resume();
    socket.close(1001, why);
  };
  socket.on("close", () => {
    session.hangUp = undefined;
    sessions.close(session, LEFT);
  });

  const answer = async (text: string): Promise<void> => {
    let reply: string;
    try {
      const frame = parseJson(text);
      if (!isJsonObject(frame)) throw new Refusal("VALIDATION_ERROR", 'a frame is an object with "type" and "data"');
      const { type, data } = frame;
      if (type === "step")
        reply = JSON.stringify({ type: "observation", data: await session.step(parse(actionSchema, data)) });
      else if (type === "reset")
        reply = JSON.stringify({ type: "observation", data: await session.reset(parse(resetSchema, data ?? {})) });
      else if (type === "state") reply = JSON.stringify({ type, data: session.state() });
      else if (type === "mcp") reply = JSON.stringify({ type, data: await answerRpc(sessions, () => data, session) });
      else if (type === "close") return socket.close(1000);
      else throw new Refusal("UNKNOWN_TYPE", unknownChoice("type", typeof type === "string" ? type : "", TYPES));
    } catch (error) {
      reply = errorFrame(error, metrics);
    }
    if (socket.bufferedAmount < MOST_UNSENT) socket.send(reply);
    else await new Promise((sent) => socket.send(reply, sent));
    if (socket.isPaused && session.pending <= MOST_PENDING) socket.resume();
  };
  socket.on("message", (bytes) => {
    metrics.frames++;
    void session.inOrder(() => answer(bytes.toString()));
    if (session.pending > MOST_PENDING) socket.pause();
  });
}
