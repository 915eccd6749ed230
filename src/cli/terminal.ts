import { once } from "node:events";

/** Results go to stdout, and all else to stderr. */

/** Text from models and files must not move the cursor or recolour the terminal. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** What stands on the terminal's last line, until something else is said. */
let status: "bar" | "clock" | undefined;
let saidAt = 0;

function clearStatus(): void {
  if (status) process.stderr.write("\r\x1b[K");
  status = undefined;
  saidAt = performance.now();
}

function showStatus(kind: typeof status, line: string): void {
  process.stderr.write(`\r\x1b[K${line}`);
  status = kind;
}

export async function write(data: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) clearStatus();
  if (!process.stdout.write(data)) await once(process.stdout, "drain");
}

export const print = (text = ""): Promise<void> => write(`${plain(text)}\n`);
export const printJson = (value: unknown): Promise<void> => write(`${JSON.stringify(value)}\n`);

export function tell(text: string): void {
  clearStatus();
  process.stderr.write(`${plain(text)}\n`);
}

export const warn = (warning: string): void => tell(`warning: ${warning}`);

export { counted } from "../core/errors.ts";

/** Columns after the first `textColumns` hold numbers, and are set to the right. */
export function table(rows: string[][], textColumns = 1): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const cell = (text: string, column: number): string =>
    column < textColumns ? text.padEnd(widths[column]) : text.padStart(widths[column]);
  return rows.map((row) => row.map(cell).join("  ").trimEnd()).join("\n");
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const BAR_WIDTH = 24;

/** A bar with the rate and the time left. Where stderr is no terminal, a line now and then. */
export function progressBar(noun: string): (done: number, total: number) => void {
  const isLive = process.stderr.isTTY;
  let start: { done: number; at: number } | undefined;
  let due = performance.now() + (isLive ? 500 : 2000);
  return (done, total) => {
    const now = performance.now();
    // What an earlier start has done does not count towards the rate.
    start ??= { done, at: now };
    if (done >= total) return clearStatus();
    if (now < due || done === start.done) return;
    due = now + (isLive ? 100 : 15_000);
    const rate = (1000 * (done - start.done)) / (now - start.at);
    const bar = "#".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "-");
    const line = `[${bar}] ${done}/${total} ${noun}, ${rate.toFixed(rate < 10 ? 2 : 0)}/s, ${duration((total - done) / rate)} left`;
    if (isLive) showStatus("bar", line);
    else tell(line);
  };
}

const SILENCE_MS = 2000;

/** On a terminal, shows the time spent whenever the work is silent and has no bar. Gives the function that ends this. */
export function showClock(): () => void {
  const started = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    if (process.stderr.isTTY && status !== "bar" && now - Math.max(started, saidAt) >= SILENCE_MS)
      showStatus("clock", `Working, ${duration((now - started) / 1000)} so far`);
  }, 1000).unref();
  return () => {
    clearInterval(timer);
    clearStatus();
  };
}
