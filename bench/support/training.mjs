// BENCH_RUNS=FOLDER keeps the training runs there, so that a benchmark which is cut short resumes.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as echarts from "echarts";
import { train } from "../../dist/index.js";
import { inTemporaryFolder, script } from "./measure.mjs";

export const SEEDS = [1, 2, 3];
/** Student's t at 95%, for three seeds. */
const T = 4.303;

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function inRunsFolder(work) {
  const kept = process.env.BENCH_RUNS;
  if (!kept) return inTemporaryFolder(work);
  mkdirSync(kept, { recursive: true });
  return work((name) => join(kept, name));
}

export async function trained(options) {
  await train(options);
  const lines = readFileSync(join(options.out, "metrics.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** The mean of one value a seed, with its 95% interval. */
export function overSeeds(name, values) {
  const centre = mean(values);
  const half = T * Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return { name, value: centre, unit: `± ${half.toFixed(3)} (${values.map((value) => value.toFixed(3)).join(", ")})` };
}

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"];

/** `panels` maps a title to arms, and an arm to one curve of [x, y] a seed. Thin lines are seeds, and thick ones means. */
export function plot(name, xName, panels) {
  const titles = Object.keys(panels);
  const [width, height] = [420 * Math.min(2, titles.length), 40 + 290 * Math.ceil(titles.length / 2)];
  const corner = (index) => ({ left: 55 + 420 * (index % 2), top: 70 + 290 * Math.floor(index / 2) });
  const series = titles.flatMap((title, index) =>
    Object.entries(panels[title]).flatMap(([arm, curves], place) => {
      const line = {
        name: arm,
        type: "line",
        symbol: "none",
        xAxisIndex: index,
        yAxisIndex: index,
        color: COLOURS[place],
      };
      const centre = curves[0].map(([x], at) => [x, mean(curves.map((curve) => curve[at][1]))]);
      return [
        { ...line, data: centre },
        ...curves.map((data) => ({ ...line, data, lineStyle: { width: 1, opacity: 0.3 } })),
      ];
    }),
  );
  const chart = echarts.init(null, null, { renderer: "svg", ssr: true, width, height });
  chart.setOption({
    animation: false,
    backgroundColor: "white",
    legend: { top: 4, itemWidth: 14, itemGap: 6, textStyle: { fontSize: 11 } },
    title: titles.map((text, index) => ({
      text,
      left: corner(index).left,
      top: corner(index).top - 30,
      textStyle: { fontSize: 13 },
    })),
    grid: titles.map((_, index) => ({ ...corner(index), width: 340, height: 205 })),
    xAxis: titles.map((_, gridIndex) => ({
      gridIndex,
      name: xName,
      nameLocation: "middle",
      nameGap: 24,
      max: "dataMax",
    })),
    yAxis: titles.map((_, gridIndex) => ({ gridIndex, min: 0 })),
    series,
  });
  mkdirSync(script("../../docs/plots"), { recursive: true });
  writeFileSync(script(`../../docs/plots/${name}.svg`), `${chart.renderToSVGString()}\n`);
  chart.dispose();
}
