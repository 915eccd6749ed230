import { numbersIn, type Shown, withoutNumbers } from "../numbers.ts";
import type { Digest, Parts } from "./inside/paint.ts";

/** Which differences between two digests could be an effect, and which are only a control's own state. */

export const differing = (a: Digest, b: Digest): string[] => [
  ...Object.keys(a).filter((key) => a[key] !== b[key]),
  ...Object.keys(b).filter((key) => !(key in a)),
];

export const isText = (key: string): boolean => key.endsWith("t");
const styleIn = (entry = ""): string => entry.split(" ")[0];
const contentIn = (entry = ""): string => entry.split(" ")[1];

/** Whether a label went from `before` to `after` only by repeating its control's new value, one of `values`. */
function isEcho(before: string, after: string, values: string[]): boolean {
  const shown = after.toLowerCase();
  const isSpelled = (value: string): boolean => {
    // A number is compared as a number: "5" is not in "1.25".
    const at = value && Number.isNaN(Number(value)) ? shown.lastIndexOf(value.toLowerCase()) : -1;
    const [head, tail] = [after.slice(0, at), after.slice(at + value.length)];
    const isWord = !/[a-z]$/i.test(head) && !/^[a-z]/i.test(tail);
    return at >= 0 && isWord && before.startsWith(head) && before.endsWith(tail);
  };
  if (values.some(isSpelled)) return true;
  if (withoutNumbers(before) !== withoutNumbers(after)) return false;
  const old = numbersIn(before);
  const set = Number.parseFloat(values[0]);
  // A slider often counts in tenths of what its label shows, or in grams for kilograms.
  const repeats = ({ value, slack }: Shown): boolean =>
    [1, ...(value === 0 ? [] : [0.1, 0.01, 0.001]), ...(after.includes("%") ? [100] : [])].some(
      (scale) => Math.abs(value - scale * set) <= (scale < 1 ? Math.min(slack, 0.05 * Math.abs(value)) : slack),
    );
  return numbersIn(after).every((number, index) => number.value === old[index]?.value || repeats(number));
}

/** Those of `keys` that show the control's own state: its looks, an echo of its value, or a highlight that it took. */
export function ownState(keys: string[], now: Digest, before: Digest, { own, peers, values }: Parts): string[] {
  const [itself] = own;
  const hasTaken = styleIn(now[itself]) !== styleIn(before[itself]);
  return keys.filter((key) => {
    if (own.includes(key)) return true;
    if (isText(key)) return values.length > 0 && key in now && isEcho(before[key] ?? "", now[key], values);
    return hasTaken && key in now && peers.includes(key) && styleIn(before[key]) === styleIn(now[itself]);
  });
}

/** Those of `keys` that are only styled for the pointer or the focus. */
export const touchStyling = (keys: string[], now: Digest, before: Digest, { touched }: Parts): string[] =>
  keys.filter((key) => touched.includes(key) && contentIn(now[key]) === contentIn(before[key]));
