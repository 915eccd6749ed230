import { numbersIn, type Shown, withoutNumbers } from "../numbers.ts";

/** Whether a label went from `before` to `after` only by repeating its control's new value, one of `values`. */
export function isEcho(before: string, after: string, values: string[]): boolean {
  const shown = after.toLowerCase();
  const isSpelled = (value: string): boolean => {
    const at = value ? shown.indexOf(value.toLowerCase()) : -1;
    const [head, tail] = [after.slice(0, at), after.slice(at + value.length)];
    return (
      at >= 0 && (before === "" ? head.length + tail.length < 20 : before.startsWith(head) && before.endsWith(tail))
    );
  };
  if (values.some(isSpelled)) return true;
  if (withoutNumbers(before) !== withoutNumbers(after)) return false;
  const old = numbersIn(before);
  const set = Number.parseFloat(values[0]);
  const repeats = ({ value, slack }: Shown): boolean =>
    Math.abs(value - set) <= slack || (after.includes("%") && Math.abs(value - 100 * set) <= slack);
  return numbersIn(after).every((number, index) => number.value === old[index]?.value || repeats(number));
}
