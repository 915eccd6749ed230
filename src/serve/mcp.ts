import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { onAbort } from "../core/concurrency.ts";
import { InputError, quote, unknownChoice } from "../core/errors.ts";
import type { Rollout } from "../core/rollout.ts";
import type { Task } from "../core/task.ts";
import { VERSION } from "../core/version.ts";
import type { Source } from "../rollout/task-set.ts";
import { type Address, guardOf, listen } from "../sandbox/loopback.ts";
import { Attempt } from "./attempt.ts";
import { Service, type ServiceOptions } from "./service.ts";
import { toolResult } from "./tools.ts";

export interface McpOptions extends ServiceOptions, Address {
  tasks: Source<Task>;
  /** The task's id. The default is the first task. */
  task?: string;
  /** With a port, streamable HTTP on /mcp. Without, standard input and output. */
  port?: number;
}

export interface McpServing {
  /** For HTTP. */
  url?: string;
  /** Undefined if no agent has come. Rejects if the rollout could not be recorded. */
  ended: Promise<Rollout | undefined>;
  /** Scores the episode as it stands, if it is still open. */
  close(): Promise<void>;
}

const MOST_BYTES = 2 ** 25;

// The SDK's higher server takes Zod schemas and checks calls itself, while a bad call must reach the environment.
function serverOf(attempt: Attempt): Server {
  const server = new Server(
    { name: "gymsmith", version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: attempt.instructions },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: attempt.tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) =>
    toolResult(await attempt.call(params.name, params.arguments ?? {})),
  );
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [{ name: "task", description: "The task." }] }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    if (params.name !== "task")
      throw new McpError(ErrorCode.InvalidParams, unknownChoice("prompt", params.name, ["task"]));
    return { messages: [{ role: "user", content: { type: "text", text: attempt.read() } }] };
  });
  return server;
}

type Wire = { url?: string; close(): unknown };

async function overStdio(attempt: Attempt): Promise<Wire> {
  const server = serverOf(attempt);
  const leave = (): void => void attempt.finish("turn-limit");
  server.onclose = leave;
  process.stdin.once("end", leave);
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MOST_BYTES }));
  return { close: () => server.close() };
}

/** There are no sessions, so an agent that connects anew finds the same episode. */
async function overHttp(attempt: Attempt, address: Address): Promise<Wire> {
  const { server: http, url } = await listen(address, guardOf(address), (request, response) => {
    if (request.url?.split("?")[0] !== "/mcp") return void response.writeHead(404).end();
    if (request.method !== "POST") return void response.writeHead(405, { Allow: "POST" }).end();
    const server = serverOf(attempt);
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true, maxRequestBodySize: MOST_BYTES });
    response.once("close", () => void server.close());
    server
      .connect(transport)
      .then(() => transport.handleRequest(request, response))
      .catch(() => response.destroy());
  });
  return { url: `${url}/mcp`, close: () => http.close().closeAllConnections() };
}

export async function serveMcp(options: McpOptions): Promise<McpServing> {
  let failure: unknown;
  const onStop = (error: unknown): void => {
    failure ??= error;
  };
  const service = await Service.open({ ...options, threads: 0 }, "mcp", { onStop });
  let attempt: Attempt | undefined;
  try {
    const position = options.task === undefined ? 0 : service.supply.find(options.task);
    if (position === undefined) throw new InputError(`--task: the file has no task ${quote(`${options.task}`)}`);
    const opened = await Attempt.open(service.begin(await service.supply.at(position)));
    attempt = opened;
    const wire = await (options.port === undefined ? overStdio(opened) : overHttp(opened, options));
    const ended = opened.ended.then(async (rollout) => {
      await service.close();
      if (failure) throw failure;
      return rollout;
    });
    const close = async (): Promise<void> => {
      stopListening();
      await opened.finish("time-limit");
      await ended.catch(() => {});
      await wire.close();
    };
    const stopListening = onAbort(options.signal, () => void close());
    return { url: wire.url, ended, close };
  } catch (error) {
    await attempt?.finish("time-limit");
    await service.close();
    throw error;
  }
}
