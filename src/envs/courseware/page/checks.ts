import { InputError, quote } from "../../../core/errors.ts";
import { lookup, sum } from "../../../core/lists.ts";
import { runScript } from "../../../sandbox/script.ts";
import { numbersIn, type Shown } from "../numbers.ts";
import type { PageCheck } from "./check-schema.ts";
import type { Player } from "./player.ts";
import { type Subject, type Survey, withPage } from "./probe.ts";

export interface CheckResult {
  type: PageCheck["type"];
  passed: boolean;
  detail: string;
}

const MOST_EASINGS = 15;

type Setting = Record<string, number>;

/** The page does not let the check be made, which fails it. */
class Unreadable extends Error {}

const describe = (setting: Setting): string =>
  Object.entries(setting)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

/** A formula comes with a task file, so it runs in the script sandbox. */
async function expectations(formula: string, at: Setting[]): Promise<number[]> {
  const code = `at.map((values) => Function("values", "with (Math) with (values) return " + formula)(values)).join(" ")`;
  const { output, error } = await runScript(code, { globals: { at, formula } });
  const values = output.trim().split(" ").map(Number);
  if (!error && values.length === at.length && output.trim() && values.every(Number.isFinite)) return values;
  throw new InputError(`the formula ${quote(formula)} gives no number${error ? `: ${error}` : ""}`);
}

async function readAt(player: Player, survey: Survey, setting: Setting, names: string[]): Promise<Shown[]> {
  for (const [name, value] of Object.entries(setting)) {
    const named = [`#${name}-slider`, `#${name}`].find((id) => lookup(survey.origins, id));
    const id = named ?? `:is(input, select)[data-var="${name}"]`;
    for (const history of [survey.opening, lookup(survey.origins, id) ?? []])
      if (!(await player.approach(id))) await player.reach(history);
    if (!(await player.approach(id))) throw new Unreadable(`there is no control #${name}-slider`);
    await player.play([{ do: "set", id, value: String(value) }, { do: "leave" }]);
  }
  const read = (): Promise<(string | undefined)[]> =>
    Promise.all(names.map((name) => player.ask("read", `#${name}-display`)));
  if (player.isBusy) await player.play([{ do: "wait", ms: 1000 }]);
  let texts = await read();
  // A number may ease towards its value, frame by frame.
  for (let round = 0, before = ""; round < MOST_EASINGS && player.isBusy && before !== `${texts}`; round++) {
    before = `${texts}`;
    await player.play([{ do: "wait", ms: 320, frames: 20 }]);
    texts = await read();
  }
  const readings: Shown[] = [];
  for (const [index, name] of names.entries()) {
    // The first number, never the best: a list of guesses earns nothing.
    const [number] = numbersIn(texts[index] ?? "");
    if (!number) throw new Unreadable(`#${name}-display shows no number at ${describe(setting)}`);
    readings.push(number);
  }
  return readings;
}

/** What is wrong, if anything. */
async function faultOf(check: PageCheck, rows: Shown[][]): Promise<string | undefined> {
  const totals = rows.map((row) => sum(row.map(({ value }) => value)));
  const shown = (index: number): string => `${+totals[index].toPrecision(8)} at ${describe(check.at[index])}`;
  if (check.type === "direction") {
    const sign = check.goes === "up" ? 1 : -1;
    const wrong = totals.findIndex((total, index) => index > 0 && sign * (total - totals[index - 1]) <= 0);
    return wrong < 0
      ? undefined
      : `${check.read} must go ${check.goes}, but is ${shown(wrong - 1)} and ${shown(wrong)}`;
  }
  const wanted = check.type === "formula" ? await expectations(check.formula, check.at) : totals.map(() => totals[0]);
  const isOff = (total: number, index: number): boolean => {
    const rounding = sum([...rows[index], ...(check.type === "conserved" ? rows[0] : [])].map(({ slack }) => slack));
    // Rounding to too few digits must not excuse a wrong value.
    const allowed =
      Math.min(rounding, 0.05 * Math.abs(wanted[index]) + 0.005) + check.tolerance * Math.abs(wanted[index]);
    return Math.abs(total - wanted[index]) > allowed;
  };
  const wrong = totals.findIndex(isOff);
  const name = check.type === "formula" ? check.read : check.sum.join(" + ");
  return wrong < 0 ? undefined : `${name} is ${shown(wrong)}, and should be ${+wanted[wrong].toPrecision(4)}`;
}

/** Sets controls with real input, and reads what a learner would see. */
export function runChecks(page: Subject, survey: Survey, checks: PageCheck[]): Promise<CheckResult[]> {
  return withPage(
    page,
    "desktop",
    async ({ acted }) => {
      const results: CheckResult[] = [];
      for (const check of checks) {
        const names = check.type === "conserved" ? check.sum : [check.read];
        let fault: string | undefined;
        try {
          const rows: Shown[][] = [];
          for (const setting of check.at) rows.push(await readAt(acted, survey, setting, names));
          fault = await faultOf(check, rows);
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
          fault = error.message;
        }
        const detail = fault ?? `holds for ${names.join(" + ")} at ${check.at.length} settings`;
        results.push({ type: check.type, passed: fault === undefined, detail });
      }
      return results;
    },
    ({ message }) => checks.map(({ type }) => ({ type, passed: false, detail: message })),
  );
}
