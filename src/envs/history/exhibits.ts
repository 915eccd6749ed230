import type { Exhibit, Mark } from "../../core/exhibit.ts";
import { entryOf } from "../../core/lists.ts";
import type { Message } from "../../core/messages.ts";
import type { Rollout } from "../../core/rollout.ts";
import { verdictMark } from "../exhibits.ts";
import { type ChecklistItem, failureOf } from "./checklist.ts";
import { type EventRecord, eventBehind, type LogRecord } from "./log.ts";
import { Reading, WHOLE_LOG } from "./reading.ts";
import { resolve } from "./replay.ts";
import type { Lexicon } from "./text/lexicon.ts";
import { readPrompt } from "./text/read.ts";
import type { World } from "./world.ts";

type Entry = [effect: string, mark?: Mark];

/** What each record changed, by its number. */
function changesOf(reading: Reading, lexicon: Lexicon): Map<number, string[]> {
  const { world, opening } = reading.log;
  const changes = new Map<number, string[]>();
  for (const variable of world.variables) {
    const write = (value: number): string => lexicon.writeValue(opening, variable.holds, value);
    for (const { record, entity, before, after } of reading.changes(variable, WHOLE_LOG)) {
      const name = `${lexicon.writeValue(opening, variable.of, entity)}, ${variable.label[lexicon.language]}`;
      entryOf(changes, record, () => []).push(`${name}: ${write(before)} → ${write(after)}`);
    }
  }
  return changes;
}

/** Read back from the prompt and replayed, as the answer is. */
export function ledgerOf(world: World, prompt: readonly Message[]): Exhibit {
  const { log, lines, lexicon } = readPrompt(world, prompt);
  const { records, opening } = log;
  const reading = new Reading(log);
  const { struck } = resolve(log, {}, {});
  const changes = changesOf(reading, lexicon);
  const counted = new Map(reading.events(WHOLE_LOG).map((event) => [event.record - 1, event]));
  const amendedBy = new Map(records.flatMap((record, index) => ("target" in record ? [[record.target, index]] : [])));

  function eventEntry({ type, values: written, time, happenedAt }: EventRecord, index: number): Entry {
    const event = counted.get(index);
    if (!event) return ["None: it is void.", { label: "voided", tone: "bad" }];
    const corrections = type.fields
      .filter(({ id }) => event.values[id] !== written[id])
      .map(
        ({ id, label, kind }) => `${label[lexicon.language]} ${lexicon.writeValue(opening, kind, event.values[id])}`,
      );
    const isRestored = records[amendedBy.get(index) ?? index].kind === "retraction";
    const remarks: [label: string, text: string | false][] = [
      ["corrected", corrections.length > 0 && `Counts with ${corrections.join(", ")}.`],
      ["late", happenedAt < time && `Counts at ${lexicon.writeTime(happenedAt)}.`],
      ["restored", isRestored && "Counts, since its retraction is retracted."],
      ["refused", !event.accepted && "The rules refuse it."],
    ];
    const made = remarks.filter(([, text]) => text);
    const effect = changes.get(index + 1)?.join("; ") ?? "Nothing changes.";
    const [label] = made[0] ?? [];
    const text = [...made.map(([, text]) => text), effect].join(" ");
    return [text, label === undefined ? undefined : { label, tone: label === "refused" ? "faint" : "changed" }];
  }

  function entry(record: LogRecord, index: number): Entry {
    const amendment = amendedBy.get(index);
    if (struck[index]) return [`None: #${Number(amendment) + 1} retracts it.`, { label: "retracted", tone: "bad" }];
    if (record.kind === "event") return eventEntry(record, index);
    if (record.kind === "noise") return ["None.", { label: "remark", tone: "faint" }];
    if (record.kind === "retraction") return [`Retracts #${record.target + 1}.`];
    if (amendment !== undefined && !struck[amendment])
      return [`None: #${amendment + 1} corrects it.`, { label: "replaced", tone: "faint" }];
    return [`Corrects #${eventBehind(records, index) + 1}.`];
  }

  const rows = records.map(entry).map(([effect, mark], index) => ({ cells: [lines[index], effect], mark }));
  const note = "Events take effect in the order in which they happened, with their corrections.";
  return { type: "table", title: "Ledger", note, columns: ["Record", "True effect"], rows };
}

/** A rollout keeps only the first item that the judge failed, so later ones have no mark. */
export function checklistExhibit(checklist: ChecklistItem[], { trace, notes }: Rollout): Exhibit {
  const failed = checklist.findIndex((item) => notes.checklist?.reason === failureOf(item));
  const lastGraded = trace.checklist === 1 ? checklist.length : failed;
  return {
    type: "table",
    title: "Checklist",
    note: lastGraded < 0 ? "No judge graded the reply against it." : undefined,
    columns: ["Step", "Fact"],
    rows: checklist.map(({ tag, text }, index) => ({
      cells: [tag, text],
      mark: index <= lastGraded ? verdictMark(index !== failed, "holds", "fails") : undefined,
    })),
  };
}
