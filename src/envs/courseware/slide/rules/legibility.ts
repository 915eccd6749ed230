import { sum } from "../../../../core/lists.ts";
import { heightOf, widthOf } from "../geometry.ts";
import type { Run } from "../inside/measure.ts";
import { each, hasWords, isBackdrop, textOf } from "../scene.ts";

/** Whether what is drawn can be read. */

const SMALLEST = { fine: 11, borne: 9.5 };
const LEAST_CONTRAST = { plain: 2.4, large: 2 };

const COMMANDS =
  "[dt]?frac|sqrt|sum|prod|int|lim|log|ln|sin|cos|tan|times|div|cdot|pm|approx|equiv|leq?|geq?|neq|infty|partial|nabla|circ|angle|left|right|rightarrow|Rightarrow|to|" +
  "alpha|beta|[Gg]amma|[Dd]elta|(?:var)?epsilon|eta|[Tt]heta|[Ll]ambda|mu|[Pp]i|rho|[Ss]igma|tau|[Pp]hi|[Oo]mega";
const LATEX = new RegExp(
  [
    String.raw`\\(?:${COMMANDS})(?![A-Za-z\\])`,
    String.raw`\\[A-Za-z]{2,20}\{`,
    String.raw`\\\(.{1,200}\\\)|\\\[.{1,200}\\\]|\$\$[^$]{1,200}\$\$`,
    String.raw`[\p{L}\d)][\^_]\{[^{}]{1,30}\}`,
    // Between two dollar signs that are not the start of prices.
    String.raw`\$(?:[A-Za-z]|(?=\S)[^$\n]{0,40}[=^_][^$\n]{0,40}[^$\s])\$(?!\d)`,
  ].join("|"),
  "u",
);
/** What is left of "\frac" and "\times" once JSON has read their backslash. */
const SWALLOWED = /(?:\s|\\f)rac\{|\\times\b|\\theta\b|\\text\{/;

export const rawLatex = each(({ element, runs, hasBadFormula }) => {
  if (element.type === "latex") return hasBadFormula && "KaTeX cannot read it";
  // In JSON again, a tab shows as the escape that it came from.
  const source = element.type === "text" ? JSON.stringify(element.content.replaceAll("\\", "")) : "";
  return (LATEX.test(textOf(runs)) || SWALLOWED.test(textOf(runs) + source)) && "LaTeX in text is shown as it is typed";
});

const lengthOf = (runs: Run[]): number => sum(runs.map(({ text }) => text.trim().length));

export const smallText = each(({ element, runs }) => {
  // The small parts of a formula follow from its large ones.
  const main =
    element.type === "latex"
      ? runs.toSorted((a, b) => b.size - a.size).slice(0, 1)
      : runs.filter(({ isScript }) => !isScript);
  const small = main.filter(({ size }) => size < SMALLEST.fine);
  if (small.length === 0 || (lengthOf(small) <= 2 && small.length < main.length)) return false;
  const size = Math.min(...small.map((run) => run.size));
  return [`text is drawn at ${+size.toFixed(1)} px, under ${SMALLEST.fine}`, size < SMALLEST.borne ? 1 : 0.4];
});

export const lowContrast = each(({ element, runs }) => {
  // A huge faint numeral or sign is an ornament.
  const meant = runs.filter(
    (run) => hasWords(run) && !(run.size >= 48 && run.text.trim().length <= 2 && run.contrast > 1.02),
  );
  const faint = meant.filter(
    ({ contrast, size, isBold }) => contrast < LEAST_CONTRAST[size >= (isBold ? 18 : 24) ? "large" : "plain"],
  );
  // A chart colours the values on its bars by itself.
  if (faint.length <= (element.type === "chart" ? meant.length / 2 : 0)) return false;
  return `text has a contrast of ${Math.min(...faint.map(({ contrast }) => contrast)).toFixed(1)} to 1`;
});

export const reversedText = each(
  ({ runs }) => runs.some((run) => run.isReversed && hasWords(run)) && "its text is upside down or mirrored",
);

export const blankElements = each((item, items) => {
  const { element, stands, runs, rect } = item;
  const detail = "it draws nothing that can be seen";
  if (element.type === "chart")
    return !stands && (runs.length > 0 ? ["its data cannot be told from its background", 4] : detail);
  if (element.type === "table") return runs.length === 0 && "every cell is empty";
  const isSpeck = Math.max(widthOf(rect), heightOf(rect)) <= 2;
  if (element.type === "shape" && isSpeck && Math.min(element.width, element.height) >= 20)
    return ["its path is a speck in its viewBox", 2];
  if (stands || runs.length > 0) return false;
  if (element.type !== "shape") return detail;
  // A white card on white is harmless, and one with a shadow is seen.
  const isUnderText = items.some(({ ink }) =>
    ink.some(([x, y]) => x > rect[0] && x < rect[2] && y > rect[1] && y < rect[3]),
  );
  return !element.shadow && !isUnderText && !isBackdrop(item) && [detail, 0.4];
});
