/** Where drafts are asked for and judged. Every reply and verdict is kept, so that an interrupted batch pays for none twice. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Document, isScalar, visit } from "yaml";
import { z } from "zod";
import { findJson } from "../core/answer.ts";
import { isInterruption, messageOf, WaitingError } from "../core/errors.ts";
import { readText } from "../core/jsonl.ts";
import { addUsage, type Message, noUsage, type Reply, say, type Usage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import { VERSION } from "../core/version.ts";
import { writeWhole } from "../core/write.ts";
import { Notebook } from "../rollout/notebook.ts";

const JOURNAL = "synth.jsonl";

export interface Synthesis {
  name: string;
  /** `failed` is the input's or the provider's fault, and says nothing of the model. */
  outcome: "admitted" | "rejected" | "waiting" | "failed";
  tries: number;
  /** The admitted file. */
  file?: string;
  domain?: string;
  /** Why each try was turned down, or the work failed. */
  reasons: string[];
  usage: Usage;
}

/** The fault of the user's input, which no further try can mend. */
export class Hopeless extends Error {}

export interface Commission {
  name: string;
  /** `ask` is for further requests, which are kept and counted like the drafts. */
  brief(ask: Ask): Promise<Message[]>;
  /** Gives the file, or throws what is wrong with the draft. */
  admit(draft: unknown, ask: Ask): Promise<{ file: object; domain: string }>;
}

export type Ask = (messages: Message[]) => Promise<string>;

export function jsonIn(reply: string): unknown {
  const json = findJson(reply);
  if (json === undefined) throw new Error("the reply holds no whole JSON object");
  return json;
}

export const asking = (orders: string, material: object): Message[] => [
  { role: "system", content: orders },
  { role: "user", content: JSON.stringify(material) },
];

/** With every fault at once, since each further try is paid for. */
export function parseDraft<Draft>(schema: z.ZodType<Draft>, draft: unknown): Draft {
  const parsed = schema.safeParse(draft);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  return parsed.data;
}

/** For a person to read: a short list, such as a range, stays on one line. */
function yamlOf(content: object): string {
  const document = new Document(content, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && JSON.stringify(list).length < 60;
    },
  });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}

type Kept = Pick<Reply, "content" | "usage" | "truncated">;

/** A request that failed, which is no fault of the draft in hand. */
class Unanswered extends Error {}

export class Desk {
  private constructor(
    readonly folder: string,
    readonly model: Model,
    readonly notebook: Notebook,
    readonly signal?: AbortSignal,
  ) {}

  static async open(folder: string, model: Model, signal?: AbortSignal): Promise<Desk> {
    return new Desk(folder, model, await Notebook.open(folder, JOURNAL), signal);
  }

  /** A folder of replies does not say whose they are, and its path is nobody's business. */
  get author(): string {
    return this.model.name.startsWith("files:") ? "a model" : this.model.name;
  }

  async #ask(messages: Message[], key: string, usage: Usage): Promise<Kept> {
    const { model, signal } = this;
    const reply = await this.notebook.once(["reply", model.name, key, messages], async (): Promise<Kept> => {
      try {
        const { content, usage, truncated } = await model.complete({ messages, tools: [], key, signal });
        return { content, usage, truncated };
      } catch (error) {
        throw isInterruption(error) || signal?.aborted
          ? new Unanswered("", { cause: error })
          : new Unanswered(messageOf(error));
      }
    });
    addUsage(usage, reply.usage);
    return reply;
  }

  #asker(key: string, usage: Usage): Ask {
    return async (messages) => (await this.#ask(messages, key, usage)).content;
  }

  /** Never over a file that is there: its user may have edited it. */
  async write(name: string, content: object): Promise<string> {
    const path = join(this.folder, name);
    const text = yamlOf(content);
    await this.notebook.once(["written", name, text], async () => {
      if (existsSync(path) && (await readText(path)) !== text)
        throw new Hopeless(`${path} exists; move it, and run the same command again`);
      return true;
    });
    if (!existsSync(path)) await writeWhole(path, [text]);
    return path;
  }

  async #judge(commission: Commission, { content, truncated }: Kept, key: string) {
    const usage = noUsage();
    try {
      if (truncated && findJson(content) === undefined)
        throw new Error("the reply was cut off at the token limit (--max-tokens)");
      return { usage, ...(await commission.admit(jsonIn(content), this.#asker(key, usage))) };
    } catch (error) {
      if (error instanceof Unanswered || error instanceof Hopeless || this.signal?.aborted) throw error;
      return { usage, reason: messageOf(error).slice(0, 6000) };
    }
  }

  /** Asks, and sends each failure back with its evidence, until a draft is admitted or the tries are spent. */
  async fulfil(commission: Commission, tries: number): Promise<Synthesis> {
    const { name } = commission;
    const result: Synthesis = { name, outcome: "rejected", tries: 0, reasons: [], usage: noUsage() };
    try {
      const brief = await commission.brief(this.#asker(name, result.usage));
      for (let repair: Message[] = []; result.tries < tries; ) {
        const key = `${name} ${result.tries}`;
        const reply = await this.#ask([...brief, ...repair], key, result.usage);
        result.tries++;
        const verdict = await this.notebook.once(["verdict", VERSION, key, brief, reply.content], () =>
          this.#judge(commission, reply, key),
        );
        addUsage(result.usage, verdict.usage);
        if ("file" in verdict)
          return {
            ...result,
            outcome: "admitted",
            domain: verdict.domain,
            file: await this.write(`${name}.yaml`, verdict.file),
          };
        result.reasons.push(verdict.reason);
        repair = [
          say(reply.content),
          {
            role: "user",
            content: `That was not admitted: ${verdict.reason}\n\nMend it, and reply with the whole JSON object again.`,
          },
        ];
      }
      return result;
    } catch (error) {
      if (error instanceof Unanswered && error.cause instanceof WaitingError) return { ...result, outcome: "waiting" };
      if (error instanceof Unanswered && error.cause) throw error.cause;
      if (!(error instanceof Unanswered || error instanceof Hopeless)) throw error;
      return { ...result, outcome: "failed", reasons: [...result.reasons, error.message] };
    }
  }

  close(): void {
    this.notebook.close();
  }
}
