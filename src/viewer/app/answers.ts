/** Asks the server, or the report's own file. */

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { lookup } from "../../core/lists.ts";
import { findIn, listRows, patternOf, type Query, type Row } from "../listing.ts";
import { type Packed, questionKey, type Reply } from "../packed.ts";
import type { Answer, Questions } from "../questions.ts";

async function unpack(base64: string): Promise<Packed> {
  const { body } = await fetch(`data:application/gzip;base64,${base64}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

const stored = document.getElementById("packed")?.textContent;
/** Undefined where there is a server. */
export const packed = stored ? await unpack(stored) : undefined;

function fromFile({ replies, rows }: Packed, name: string, query: Query): Reply {
  if (name !== "rollouts")
    return replies[questionKey(name, query)] ?? { error: 'this file does not hold that; "gymsmith view" shows all' };
  const { id = "", q } = query;
  const read = ({ task, sample }: Row) => {
    const reply = replies[questionKey("rollout", { id, task: task.id, sample: `${sample}` })];
    return "answer" in reply ? (reply.answer as Answer<"rollout">).rollout : undefined;
  };
  const pattern = patternOf(q ?? "");
  const found = (lookup(rows, id) ?? []).filter((row) => {
    const rollout = read(row);
    return rollout && findIn(rollout, pattern) !== undefined;
  });
  return { answer: { ...listRows(found, query, (row) => read(row) as Answer<"rollout">["rollout"]), searched: 1 } };
}

const NO_SERVER = 'the server does not answer; start "gymsmith view" again';

async function ask(name: string, query: Query): Promise<Reply> {
  if (packed) return fromFile(packed, name, query);
  try {
    return await (await fetch(`/api/${name}`, { method: "POST", body: JSON.stringify(query) })).json();
  } catch {
    return { error: NO_SERVER };
  }
}

const PULSE_MS = 1500;

/** A value that changes whenever the files do, or null while the server is away. */
export function usePulse(): string | null | undefined {
  const [pulse, setPulse] = useState<string | null | undefined>(packed && "");
  useEffect(() => {
    async function beat(isFirst = false): Promise<void> {
      if (isFirst || !document.hidden) {
        const reply = await ask("pulse", {});
        setPulse("answer" in reply ? (reply.answer as string) : null);
      }
      setTimeout(beat, PULSE_MS);
    }
    if (!packed) void beat(true);
  }, []);
  return pulse;
}

export const Pulse = createContext<string | null>("");

export interface Asked<T> {
  /** While a new question waits, the answer to the one before. */
  answer?: T;
  error?: string;
  isWaiting: boolean;
}

interface Asking<T> {
  /** Do not ask again when the files change. */
  once?: boolean;
  /** Ask again at once. */
  isPartial?(answer: T): boolean;
}

export function useAnswer<Name extends keyof Questions>(
  name: Name,
  query: Query,
  { once, isPartial }: Asking<Answer<Name>> = {},
): Asked<Answer<Name>> {
  const key = questionKey(name, query);
  const pulse = useContext(Pulse);
  const [held, setHeld] = useState<{ key: string; text: string; reply: Reply<Answer<Name>> }>();
  const [asking] = useState({ key, isBusy: false, isDue: false, send: async (): Promise<void> => {} });

  asking.send = async () => {
    Object.assign(asking, { key, isBusy: true, isDue: false });
    const reply = (await ask(name, query)) as Reply<Answer<Name>>;
    if (asking.key !== key) return;
    asking.isBusy = false;
    const text = JSON.stringify(reply);
    const isLost = "error" in reply && reply.error === NO_SERVER;
    // The same answer keeps the same object, so nothing is drawn again.
    setHeld((old) => (old?.key === key && (old.text === text || isLost) ? old : { key, text, reply }));
    if (asking.isDue || ("answer" in reply && isPartial?.(reply.answer))) void asking.send();
  };
  useEffect(() => {
    // A slow answer is not asked for again before it has come.
    if (asking.isBusy && asking.key === key) asking.isDue = true;
    else void asking.send();
  }, [key, once ? "" : pulse]);
  useEffect(
    () => () => {
      asking.key = "";
    },
    [],
  );
  return { ...held?.reply, isWaiting: held?.key !== key };
}
