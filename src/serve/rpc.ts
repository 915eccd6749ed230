import { quote } from "../core/errors.ts";
import { rpcCallSchema, rpcSchema, rpcSessionSchema } from "./protocol.ts";
import { parse, Refusal, refusalOf } from "./refusal.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";
import { mcpTool, textOf, toolResult } from "./tools.ts";

/** OpenEnv's JSON-RPC, on `/mcp` and in `mcp` frames. It is the agent's side of a session: no reset, and no reward. */

const CODES: Partial<Record<Refusal["code"], number>> = {
  INVALID_JSON: -32700,
  UNKNOWN_TYPE: -32601,
  VALIDATION_ERROR: -32602,
  EXECUTION_ERROR: -32603,
};
const INVALID_REQUEST = -32600;
const SERVER_ERROR = -32000;

async function callTool(session: Session, params: unknown): Promise<object> {
  const { name, arguments: args } = parse(rpcCallSchema, params);
  const { messages, rollout } = await session.callTool(name, args);
  const data = textOf(messages);
  return { ...toolResult([data]), data, done: rollout !== undefined };
}

function resultOf(sessions: Sessions, method: string, params: unknown, own?: Session): object | Promise<object> {
  const named = (): Session => sessions.named(parse(rpcSessionSchema, params).session_id);
  // A frame has its place in the order already.
  const within = (work: (session: Session) => Promise<object>): Promise<object> => {
    if (own) return work(own);
    const session = named();
    return session.inOrder(() => work(session));
  };
  if (method === "tools/list") return within(async (session) => ({ tools: session.tools.map(mcpTool) }));
  if (method === "tools/call") return within((session) => callTool(session, params));
  if (!own && method === "openenv/session/create") return { session_id: sessions.open({ isNamed: true }).id };
  if (!own && method === "openenv/session/close") {
    const session = named();
    sessions.close(session, "the client left before the end");
    return { session_id: session.id, closed: true };
  }
  throw new Refusal("UNKNOWN_TYPE", `unknown method ${quote(method)}`);
}

/** `own` is the session of the socket that the request came by. */
export async function answerRpc(sessions: Sessions, read: () => unknown, own?: Session): Promise<object> {
  let request: ReturnType<typeof rpcSchema.parse> | undefined;
  try {
    request = parse(rpcSchema, read());
    const result = await resultOf(sessions, request.method, request.params, own);
    return { jsonrpc: "2.0", id: request.id ?? null, result };
  } catch (error) {
    const { code, message } = refusalOf(error);
    const number = !request && code === "VALIDATION_ERROR" ? INVALID_REQUEST : (CODES[code] ?? SERVER_ERROR);
    return { jsonrpc: "2.0", id: request?.id ?? null, error: { code: number, message, data: { code } } };
  }
}
