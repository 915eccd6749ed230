import { sum } from "../../../../core/lists.ts";
import type { Item, Rule } from "../scene.ts";
import { chartData, chartGeometry, fakeCharts } from "./charts.ts";
import { blankElements, lowContrast, rawLatex, reversedText, smallText } from "./legibility.ts";
import { collisions, occlusions } from "./overlap.ts";
import { canvasUse, offCanvas, swollenLines, tableOverflow, textOverflow } from "./space.ts";

export interface Finding {
  rule: string;
  /** Their ids. */
  elements: string[];
  detail: string;
  /** Points off the score of 5. */
  penalty: number;
}

const MOST_FINDINGS_A_RULE = 50;

/** Each rule, what one fault costs, and the most that the rule can cost. */
const RULES: Record<string, [find: Rule, each: number, most: number]> = {
  "canvas-use": [canvasUse, 5, 5],
  collision: [collisions, 1.25, 4],
  occlusion: [occlusions, 1.5, 4],
  "text-overflow": [textOverflow, 1, 3],
  "table-overflow": [tableOverflow, 1, 2],
  "off-canvas": [offCanvas, 1.25, 3],
  "line-width": [swollenLines, 1, 2],
  "chart-data": [chartData, 1.5, 3],
  "chart-geometry": [chartGeometry, 1, 2],
  "fake-chart": [fakeCharts, 1.5, 3],
  "raw-latex": [rawLatex, 1, 2],
  "small-text": [smallText, 1, 3],
  "low-contrast": [lowContrast, 1, 3],
  "reversed-text": [reversedText, 1, 3],
  "blank-element": [blankElements, 0.25, 1.5],
};

const rounded = (points: number): number => Math.round(100 * points) / 100;

export function applyRules(items: Item[]): { ruleScore: number; findings: Finding[] } {
  const findings = Object.entries(RULES).flatMap(([rule, [find, cost, most]]) => {
    let left = most;
    return find(items)
      .slice(0, MOST_FINDINGS_A_RULE)
      .map(([involved, detail, severity = 1]): Finding => {
        const penalty = rounded(Math.min(left, cost * severity));
        left -= penalty;
        return { rule, elements: involved.map(({ element }) => element.id), detail, penalty };
      });
  });
  return { ruleScore: Math.max(0, rounded(5 - sum(findings.map(({ penalty }) => penalty)))), findings };
}
