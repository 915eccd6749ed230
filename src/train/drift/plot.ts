import { mean } from "../../core/lists.ts";
import { escapeHtml, percent } from "../../core/text.ts";
import type { Described } from "./described.ts";
import { THIRDS } from "./thirds.ts";

const SIDE = 640;
const MARGIN = 30;
const HEAD = 70;
/** Told apart with any colour vision. */
const COLOURS = { early: "#0072b2", middle: "#e69f00", late: "#cc79a7" };

/** XML has no way at all to write most control characters. */
const asText = (text: string): string => escapeHtml(text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " "));

/** A dot for each failure, which shows its description when pointed at, and a line through the thirds' means. */
export function plot(title: string, { points, explained }: Described): string {
  const reach = Math.max(1e-6, ...points.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
  const scale = (SIDE / 2 - MARGIN) / reach;
  const place = (x: number, y: number) => [SIDE / 2 + x * scale, HEAD + SIDE / 2 - y * scale].map((v) => v.toFixed(1));
  const dots = points.map(({ x, y, third, step, cause, description }) => {
    const [cx, cy] = place(x, y);
    const label = asText(`step ${step}, ${cause}: ${description}`);
    return `<circle cx="${cx}" cy="${cy}" r="5" fill="${COLOURS[third]}" opacity="0.7"><title>${label}</title></circle>`;
  });
  const means = THIRDS.flatMap((name) => {
    const own = points.filter(({ third }) => third === name);
    return own.length === 0 ? [] : { name, at: place(mean(own.map(({ x }) => x)), mean(own.map(({ y }) => y))) };
  });
  const rings = means.map(
    ({ name, at: [cx, cy] }) => `<circle cx="${cx}" cy="${cy}" r="11" stroke="${COLOURS[name]}" stroke-width="4"/>`,
  );
  const legend = THIRDS.map(
    (name, at) => `<text x="${MARGIN + 80 * at}" y="52" fill="${COLOURS[name]}">● ${name}</text>`,
  );
  const note = `Rings are means. The axes keep ${percent(explained)} of the variance.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${SIDE} ${SIDE + HEAD}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="white"/>',
    `<text x="${MARGIN}" y="28" font-size="16">${asText(title)}</text>`,
    ...legend,
    `<text x="${SIDE - MARGIN}" y="52" text-anchor="end">${note}</text>`,
    ...dots,
    `<g fill="none"><polyline points="${means.map(({ at }) => at).join(" ")}" stroke="#333"/>${rings.join("")}</g>`,
    "</svg>\n",
  ].join("\n");
}
