import type { McpOptions, McpServing } from "./mcp.ts";
import type { ServeOptions, Serving } from "./serve.ts";

export type { McpOptions, McpServing, ServeOptions, Serving };

// Loaded on use: a user's environment imports the library in every thread, and needs no server.

/** Serves tasks to trainers, by OpenEnv's protocol and by `POST /score`. */
export const serve = async (options: ServeOptions): Promise<Serving> => (await import("./serve.ts")).serve(options);

/** Lets an MCP agent play one task, once. It can neither reset the episode nor learn its score. */
export const serveMcp = async (options: McpOptions): Promise<McpServing> =>
  (await import("./mcp.ts")).serveMcp(options);
