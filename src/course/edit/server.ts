import { once } from "node:events";
import { basename } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { Workbench } from "../../actions/workbench.ts";
import { onAbort } from "../../core/concurrency.ts";
import { InputError, messageOf, StopError } from "../../core/errors.ts";
import { tryJson } from "../../core/json.ts";
import { parseAt } from "../../core/schema.ts";
import { domTools } from "../../envs/courseware/page/inside/dom.ts";
import { STORAGE_SCRIPT } from "../../envs/courseware/page/standalone.ts";
import { CANVAS } from "../../envs/courseware/slide/schema.ts";
import { listen, ownPageGuard } from "../../sandbox/loopback.ts";
import { checkEditing, type EditingOptions, editPicked, type Opened, openArtifact } from "./edit.ts";
import type { PastEdit } from "./file.ts";
import { describer } from "./inside/describe.ts";
import { runPanel } from "./inside/panel.ts";
import { installPicker } from "./inside/picker.ts";
import { MARK, type Medium, pickSchema } from "./medium.ts";
import { Markup } from "./page/markup.ts";
import { SHELL } from "./shell.ts";

export interface EditorOptions extends EditingOptions {
  /** On 127.0.0.1. The default is any free one. */
  port?: number;
}

export interface Editor {
  url: string;
  /** An edit that is under way is given up. */
  close(): Promise<void>;
  closed: Promise<void>;
}

export interface EditorState {
  name: string;
  medium: Medium["name"];
  model: string;
  version: string;
  history: Pick<PastEdit, "say" | "selector" | "diff">[];
}

const CSP = "Content-Security-Policy";
/** `frame-src` also keeps the frame from going to another address. */
const SHELL_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; " +
  "frame-src 'self'; frame-ancestors 'none'; form-action 'none'";
/** The sandbox holds even where the frame's address is opened by itself. */
const FRAME_POLICY =
  "sandbox allow-scripts allow-forms; default-src 'unsafe-inline' 'unsafe-eval' data: blob:; " +
  "frame-src 'none'; object-src 'none'; form-action 'none'; frame-ancestors 'self'";
const LARGEST_REQUEST = 2 ** 20;

const versioned = z.object({ version: z.string() });
const editSchema = versioned.extend({ picked: pickSchema, say: z.string().trim().min(1, "say what to change") });

async function frameOf({ file, medium }: Opened): Promise<string> {
  const { html, selectors } = await medium.preview(file.source);
  const literal = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");
  const slide = medium.name === "slide" ? { ids: selectors, ...CANVAS } : null;
  const script = `${STORAGE_SCRIPT} { const dom = (${domTools})(), mark = ${literal(MARK)};
    (${installPicker})(dom, (${describer})(dom, mark, ${literal(slide ? [] : selectors)}), mark, ${literal(slide)}); }`;
  const { top } = new Markup(html);
  return `${html.slice(0, top)}<script>${script}</script>${html.slice(top)}`;
}

function routesOf(options: EditorOptions, bench: Workbench): Hono {
  const { file: path, model } = options;
  let isBusy = false;

  /** One change at a time, and only of the version that the user is looking at. */
  async function change<Body extends { version: string }>(
    context: Context,
    schema: z.ZodType<Body>,
    work: (opened: Opened, body: Body) => Promise<object>,
  ): Promise<Response> {
    const body = parseAt("the request", schema, tryJson(await context.req.text()));
    if (isBusy) throw new StopError("another edit is under way; wait for it to end");
    isBusy = true;
    try {
      const opened = await openArtifact(path);
      if (opened.file.version !== body.version)
        throw new StopError(`${path} was changed by someone else; look at it as it is now, and try again`);
      return context.json(await work(opened, body));
    } finally {
      isBusy = false;
    }
  }

  return new Hono()
    .use(async (context, next) => {
      context.header("Cache-Control", "no-store");
      context.header("X-Content-Type-Options", "nosniff");
      await next();
    })
    .use(bodyLimit({ maxSize: LARGEST_REQUEST, onError: (context) => context.json({ error: "too large" }, 413) }))
    .onError((error, context) => {
      const status = error instanceof InputError ? 400 : error instanceof StopError ? 409 : 500;
      return context.json({ error: messageOf(error) }, status);
    })
    .get("/", (context) => context.html(SHELL, 200, { [CSP]: SHELL_POLICY }))
    .get("/panel.js", (context) => context.body(`(${runPanel})()`, 200, { "Content-Type": "text/javascript" }))
    .get("/state", async (context) => {
      const { file, medium } = await openArtifact(path);
      return context.json({
        name: basename(path),
        medium: medium.name,
        model: typeof model === "string" ? model : model.name,
        version: file.version,
        history: file.history.map(({ say, selector, diff }) => ({ say, selector, diff })),
      } satisfies EditorState);
    })
    .get("/frame", async (context) => {
      const opened = await openArtifact(path);
      // The marks of one version would lead astray in another.
      if (opened.file.version !== context.req.query("version")) return context.text("The file has changed.", 409);
      return context.html(await frameOf(opened), 200, { [CSP]: FRAME_POLICY, "X-DNS-Prefetch-Control": "off" });
    })
    .post("/edit", (context) =>
      change(context, editSchema, async (opened, { picked, say }) => {
        const warnings: string[] = [];
        const asked = { ...options, say, signal: context.req.raw.signal, onWarning: warnings.push.bind(warnings) };
        return { ...(await editPicked(opened, picked, bench, asked)), warnings };
      }),
    )
    .post("/undo", (context) => change(context, versioned, async ({ file }) => ({ say: (await file.undo()).say })));
}

export async function serveEditor(options: EditorOptions): Promise<Editor> {
  checkEditing(options);
  const guard = ownPageGuard(options.port);
  await openArtifact(options.file);
  const bench = await Workbench.open(options);
  // A wrong name is told now, and not at the first edit.
  await bench.model(options.model, options.settings);
  await bench.close();
  const listener = getRequestListener(routesOf(options, bench).fetch, { overrideGlobalObjects: false });
  const { server, url } = await listen({ port: options.port }, guard, listener);
  const closed = once(server, "close").then(() => forget());
  const close = (): Promise<void> => {
    server.close().closeAllConnections();
    return closed;
  };
  const forget = onAbort(options.signal, close);
  return { url, close, closed };
}
