import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import type { ScoringOptions } from "../actions/workbench.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { tryJson } from "../core/json.ts";
import { lookup } from "../core/lists.ts";
import { parseAt } from "../core/schema.ts";
import { listen, ownPageGuard } from "../sandbox/loopback.ts";
import { Library } from "./library.ts";
import type { Query } from "./listing.ts";
import { pageOfApp } from "./page.ts";
import { questionsOn } from "./questions.ts";
import { Shelf } from "./shelf.ts";
import { Stage } from "./stage.ts";

export interface ViewOptions extends Omit<ScoringOptions, "reward"> {
  /** Runs, training runs, task files and certificates, or folders that hold them. */
  paths: readonly string[];
  /** The default is any free one. */
  port?: number;
}

export interface Viewing {
  url: string;
  /** How many things it has found to show. */
  found: number;
  close(): Promise<void>;
}

const LARGEST_QUESTION = 2 ** 24;
const querySchema = z.record(z.string(), z.string());

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "frame-ancestors 'none'",
  // Where a browser knows it, this also stops what a content policy does not: WebRTC, and connections made in advance.
  "Connection-Allowlist": "(response-origin)",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-DNS-Prefetch-Control": "off",
};

export async function view(options: ViewOptions): Promise<Viewing> {
  const guard = ownPageGuard(options.port);
  const library = new Library(await Shelf.open(options.paths));
  const closing = new AbortController();
  const stage = await Stage.open({ ...options, signal: closing.signal });
  const questions: Record<string, (query: Query) => Promise<unknown>> = questionsOn(library, stage);
  const page = pageOfApp();

  const onError = (): never => {
    throw new InputError(`a request may have ${LARGEST_QUESTION / 2 ** 20} MiB`);
  };
  const app = new Hono()
    .get("/", (context) => context.html(page))
    .post("/api/:name", bodyLimit({ maxSize: LARGEST_QUESTION, onError }), async (context) => {
      const ask = lookup(questions, context.req.param("name"));
      if (!ask) return context.notFound();
      const query = parseAt("the request", querySchema, tryJson(await context.req.text()));
      return context.json({ answer: await ask(query) });
    })
    .notFound((context) => context.json({ error: "there is nothing at this address" }, 404))
    .onError((error, context) => context.json({ error: messageOf(error) }, error instanceof InputError ? 400 : 500));

  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const { server, url } = await listen({ port: options.port }, guard, (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    void handle(request, response);
  });
  return {
    url,
    found: library.shelf.sources.length,
    async close() {
      closing.abort();
      server.close().closeAllConnections();
      await library.close();
    },
  };
}
