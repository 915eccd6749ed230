import { z } from "zod";
import { InputError, quote } from "../core/errors.ts";
import { messageSchema, parseStored } from "../core/formats.ts";
import { isJsonObject } from "../core/json.ts";
import type { Message } from "../core/messages.ts";
import { entriesOf, type Source } from "../rollout/task-set.ts";

/** What a judge is held against: replies with a grade, or pairs with a preference. */

export interface Item {
  id: string;
  place: string;
  prompt?: Message[];
  /** One reply, or the two of a pair. They may be left out where the judge's outputs are stored. */
  replies?: Message[][];
  /** A grade on any scale. For a pair, 1 if the first is preferred, 0 if the second, and 0.5 for a tie. */
  label: number;
}

export interface Items {
  kind: "graded" | "pairs";
  items: Item[];
}

export const idSchema = z
  .union([z.string().min(1), z.number()], { error: "expected text or a number" })
  .transform(String);

/** Spreadsheets save numbers as text. */
export const gradeSchema = z.preprocess(
  (given) => (typeof given === "string" && /^\s*-?\d{1,15}(?:\.\d{1,20})?\s*$/.test(given) ? Number(given) : given),
  z.number().min(-1e15).max(1e15),
);

const messagesOf = (role: "user" | "assistant") =>
  z.union([z.string().transform((content): Message[] => [{ role, content }]), z.array(messageSchema).min(1)], {
    error: "expected text, or a list of messages",
  });

const reply = messagesOf("assistant");
const common = { id: idSchema.optional(), prompt: messagesOf("user").optional() };
const PREFERENCES = { a: 1, b: 0, tie: 0.5 };

const GRADED = z
  .object({ ...common, response: reply.optional(), grade: gradeSchema })
  .transform(({ response, grade, ...rest }) => ({ ...rest, replies: response && [response], label: grade }));
const CHOSEN = z
  .object({ ...common, chosen: reply, rejected: reply })
  .transform(({ chosen, rejected, ...rest }) => ({ ...rest, replies: [chosen, rejected], label: 1 }));
const PREFERRED = z
  .object({
    ...common,
    a: reply.optional(),
    b: reply.optional(),
    preferred: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["a", "b", "tie"])),
  })
  .transform(({ a, b, preferred, ...rest }) => ({ ...rest, replies: a && b && [a, b], label: PREFERENCES[preferred] }));

const SHAPES = '{"prompt", "response", "grade"}, {"prompt", "chosen", "rejected"} or {"prompt", "a", "b", "preferred"}';

/** Preference data often has the whole conversation in each reply. All before the last turn is then the prompt. */
function withPromptApart({ prompt, replies }: Pick<Item, "prompt" | "replies">): Pick<Item, "prompt" | "replies"> {
  if (!replies || replies[0][0].role === "assistant") return { prompt, replies };
  const isShared = (message: Message, at: number): boolean =>
    replies.every(
      (each) => at < each.length - 1 && each[at].role === message.role && each[at].content === message.content,
    );
  const shared = replies[0].findIndex((message, at) => !isShared(message, at));
  return {
    prompt: shared > 0 ? replies[0].slice(0, shared) : prompt,
    replies: replies.map((each) => each.slice(shared)),
  };
}

export const nameOf = (source: unknown, otherwise: string): string => (typeof source === "string" ? source : otherwise);

export async function readItems(source: Source<unknown>): Promise<Items> {
  const items = new Map<string, Item>();
  let kind: Items["kind"] | undefined;
  for await (const entry of entriesOf(source, "item")) {
    const { place, value } = entry;
    const has = (field: string): boolean => isJsonObject(value) && field in value;
    const schema = has("chosen") || has("rejected") ? CHOSEN : has("preferred") ? PREFERRED : has("grade") && GRADED;
    if (!schema) throw new InputError(`${place}: an item is ${SHAPES}`);
    const {
      id = `${items.size + 1}`,
      label,
      ...texts
    } = parseStored<Omit<Item, "id" | "place"> & { id?: string }>(entry, schema);
    const own = schema === GRADED ? "graded" : "pairs";
    kind ??= own;
    if (own !== kind)
      throw new InputError(`${place}: graded items and pairs are mixed; give each kind a file of its own`);
    if (items.has(id)) throw new InputError(`${place}: the id ${quote(id)} is used twice; give each item its own`);
    items.set(id, { id, place, label, ...withPromptApart(texts) });
  }
  if (!kind) throw new InputError(`${nameOf(source, "the list")} holds no items`);
  return { kind, items: [...items.values()] };
}
