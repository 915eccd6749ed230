/** What every view is made of. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Mark } from "../../core/exhibit.ts";
import { isFullReward } from "../../core/rollout.ts";
import { PAGE_SIZE, type Query } from "../listing.ts";
import type { Score } from "../scores.ts";
import { amended, go } from "./address.ts";
import type { Asked } from "./answers.ts";
import { fixed, sentence, whole } from "./format.ts";

export interface Children {
  children?: ComponentChildren;
}

export interface ViewProps {
  query: Query;
}

interface CardProps extends Children {
  title?: ComponentChildren;
  note?: ComponentChildren;
  /** Stands at the right of the title. */
  aside?: ComponentChildren;
  isWide?: boolean;
}

export function Card({ title, note, aside, isWide, children }: CardProps) {
  return (
    <section class={isWide ? "card wide" : "card"}>
      {title && (
        <header>
          <h2>{title}</h2>
          {aside}
        </header>
      )}
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Stat({ label, value, children }: Children & { label: string; value: string }) {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd>
        <b>{value}</b>
        <small>{children}</small>
      </dd>
    </div>
  );
}

export function Badge({ tone = "faint", children }: Children & { tone?: Mark["tone"] }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export const toneOf = (reward: number | null): Mark["tone"] =>
  reward === null ? "faint" : isFullReward(reward) ? "good" : reward > 0 ? "changed" : "bad";

export function Reward({ value }: { value: number | null }) {
  return <Badge tone={toneOf(value)}>{value === null ? "unscored" : fixed(value)}</Badge>;
}

export function Passed({ passed }: { passed: boolean | null }) {
  if (passed === null) return <Badge>not run</Badge>;
  return passed ? <Badge tone="good">passed</Badge> : <Badge tone="bad">failed</Badge>;
}

export function Notice({ isError, children }: Children & { isError?: boolean }) {
  return (
    <div class={isError ? "notice bad" : "notice changed"} role={isError ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Empty({ children }: Children) {
  return <p class="empty">{children}</p>;
}

export function Loaded<T>({ asked, children }: { asked: Asked<T>; children(answer: T): ComponentChildren }) {
  const { answer, error, isWaiting } = asked;
  if (error !== undefined) return <Notice isError>This cannot be shown: {sentence(error)}</Notice>;
  if (answer === undefined)
    return (
      <p class="empty reading" aria-busy="true">
        Reading…
      </p>
    );
  return (
    <div class="loaded" aria-busy={isWaiting}>
      {children(answer)}
    </div>
  );
}

/** A column whose name starts with "#" holds numbers. */
export function Table({ columns, children }: Children & { columns: readonly string[] }) {
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} scope="col" class={name.startsWith("#") ? "number" : undefined}>
                {name.replace(/^#/, "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function Meter({ value, tone }: { value: number; tone?: Mark["tone"] }) {
  return (
    <span class={`meter ${tone ?? ""}`}>
      <i style={{ width: `${100 * value}%` }} />
    </span>
  );
}

export const intervalText = ({ interval }: Pick<Score, "interval">): string =>
  interval ? `${fixed(interval[0])} to ${fixed(interval[1])}` : "";

/** A mean and its interval, on a scale from 0 to 1. */
export function Range({ score: { mean, interval } }: { score: Score }) {
  if (mean === null || !interval) return null;
  const [low, high] = interval;
  const label = `95% interval: ${intervalText({ interval })}`;
  return (
    <span class="range" role="img" aria-label={label} title={label}>
      <i style={{ left: `${100 * low}%`, width: `${100 * (high - low)}%` }} />
      <b style={{ left: `${100 * mean}%` }} />
    </span>
  );
}

interface FilterProps extends ViewProps {
  label: string;
  /** Its key in the address. */
  name: string;
  values: readonly string[];
  /** What no value stands for. */
  none?: string;
  resets?: Query;
}

export function Filter({ label, name, values, none = "all", resets, query }: FilterProps) {
  const chosen = query[name];
  const all = chosen === undefined || values.includes(chosen) ? values : [...values, chosen];
  if (all.length === 0) return null;
  return (
    <label class={chosen === undefined ? "field" : "field set"}>
      <span>{label}</span>
      <select
        value={chosen ?? ""}
        onChange={({ currentTarget }) => go(amended({ ...resets, [name]: currentTarget.value || undefined }))}
      >
        <option value="">{none}</option>
        {all.map((value) => (
          <option key={value} value={value}>
            {value}
          </option>
        ))}
      </select>
    </label>
  );
}

const TYPING_MS = 120;

export function SearchBox({ placeholder, query: { q = "" } }: ViewProps & { placeholder: string }) {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === q) return setTyped(undefined);
    const timer = setTimeout(() => location.replace(amended({ q: typed || undefined })), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, q]);
  return (
    <label class="field search">
      <span>Search</span>
      <input
        type="search"
        data-key="/"
        placeholder={placeholder}
        value={typed ?? q}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
    </label>
  );
}

/** A link that may lead nowhere for now, with the key that follows it. */
export function Step({ to, shortcut, children }: Children & { to: string | false | undefined; shortcut: string }) {
  return to ? (
    <a class="button" href={to} data-key={shortcut}>
      {children}
    </a>
  ) : (
    <span class="button" aria-disabled="true">
      {children}
    </span>
  );
}

export function Pager({ page, total }: { page: number; total: number }) {
  const pages = Math.ceil(total / PAGE_SIZE);
  if (pages < 2) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <Step to={page > 1 && amended({ page: page - 1 })} shortcut="p">
        Previous
      </Step>
      <span>
        Page {whole(page)} of {whole(pages)}
      </span>
      <Step to={page < pages && amended({ page: page + 1 })} shortcut="n">
        Next
      </Step>
    </nav>
  );
}

/** A browser lays out megabytes of text slowly. */
const LONGEST_SHOWN = 100_000;

export function Text({ text, isCode }: { text: string; isCode?: boolean }) {
  const [isWhole, setWhole] = useState(false);
  const hidden = isWhole ? 0 : text.length - LONGEST_SHOWN;
  return (
    <div class={isCode ? "text code" : "text"}>
      {hidden > 0 ? text.slice(0, LONGEST_SHOWN / 2) : text}
      {hidden > 0 && (
        <>
          <button type="button" class="more" onClick={() => setWhole(true)}>
            Show {whole(hidden)} more characters
          </button>
          {text.slice(-LONGEST_SHOWN / 2)}
        </>
      )}
    </div>
  );
}
