type Figure = number | null | undefined;

export const fixed = (value: Figure): string => value?.toFixed(3) ?? "–";
export const signed = (value: number): string => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(3)}`;
export const percent = (share: Figure): string => (typeof share === "number" ? `${Math.round(100 * share)}%` : "–");
export const whole = (count: number): string => count.toLocaleString("en");
export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const short = (value: Figure): string =>
  typeof value === "number"
    ? value.toLocaleString("en", { maximumSignificantDigits: Math.abs(value) < 1e3 ? 4 : 9 })
    : "–";

/** An error's message as a sentence. */
export const sentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);

export const naturally = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });
export const sortedEntries = <T>(record: Record<string, T>): [string, T][] =>
  Object.entries(record).sort(([a], [b]) => naturally(a, b));
