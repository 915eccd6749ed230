import type { EChartsOption } from "echarts";
import { BarChart, LineChart, PieChart, RadarChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent } from "echarts/components";
import { color as colours, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { range } from "../../../core/lists.ts";
import type { ElementOf } from "./schema.ts";

/** Charts with the settings of the app: ECharts' own margins, and a value on every bar and point. */

use([BarChart, LineChart, PieChart, RadarChart, ScatterChart, GridComponent, LegendComponent, SVGRenderer]);

const THEME = ["#5b9bd5", "#ed7d31", "#a5a5a5", "#ffc000", "#4472c4"];
const PALETTE_SIZE = 10;
const HUE_STEP = 12;

/** A short palette is filled up with hues around that of its last colour. */
export function paletteOf(given: string[]): string[] {
  const own = given.length > 0 ? given.map((each) => (colours.parse(each) ? each : "transparent")) : THEME;
  const last = own[own.length - 1];
  const [red, green, blue] = colours.parse(last);
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  const count = Math.max(0, PALETTE_SIZE - own.length);
  const shifted = (step: number): string =>
    colours.modifyHSL(last, (hue + 720 + HUE_STEP * (step + 1 - (count + 1) / 2)) % 360);
  return [...own, ...range(count).map(shifted)];
}

function optionOf({ chartType, data, options, textColor, lineColor }: ElementOf<"chart">): EChartsOption {
  const { labels, legends, series } = data;
  const ink = textColor ? { color: textColor } : {};
  const splitLine = lineColor ? { lineStyle: { color: lineColor } } : {};
  const axis = { axisLine: { lineStyle: ink }, axisLabel: ink, splitLine };
  const isRound = chartType === "pie" || chartType === "ring";
  const hasLegend = isRound || (series.length > 1 && chartType !== "scatter");
  const common = {
    textStyle: { ...ink, fontFamily: "Arimo" },
    ...(hasLegend && { legend: { top: "bottom", textStyle: ink } }),
  };
  if (isRound) {
    const slices = series[0].map((value, index) => ({ value, name: labels[index] }));
    const ring = { radius: ["40%", "70%"], padAngle: 1, avoidLabelOverlap: false, itemStyle: { borderRadius: 4 } };
    return {
      ...common,
      series: [{ type: "pie", data: slices, label: ink, ...(chartType === "ring" ? ring : { radius: "70%" }) }],
    };
  }
  if (chartType === "radar") {
    const radar = { indicator: labels.map((name) => ({ name })), splitLine, axisLine: splitLine, axisName: ink };
    return {
      ...common,
      radar,
      series: [{ type: "radar", data: series.map((value, index) => ({ value, name: legends[index] })) }],
    };
  }
  if (chartType === "scatter") {
    const points = series[0].map((x, index) => [x, (series[1] ?? series[0])[index]]);
    return { ...common, xAxis: axis, yAxis: axis, series: [{ type: "scatter", symbolSize: 12, data: points }] };
  }
  const category = { type: "category", data: labels, ...axis, boundaryGap: chartType !== "area" } as const;
  const value = { type: "value", ...axis } as const;
  const marks = {
    bar: { type: "bar", itemStyle: { borderRadius: [2, 2, 0, 0] as number[] } },
    column: { type: "bar", itemStyle: { borderRadius: [0, 2, 2, 0] as number[] } },
    line: { type: "line", smooth: options.lineSmooth ?? false },
    area: { type: "line", areaStyle: {} },
  } as const;
  const stack = options.stack ? "all" : undefined;
  return {
    ...common,
    // In this contract "bar" stands and "column" lies.
    ...(chartType === "column" ? { xAxis: value, yAxis: category } : { xAxis: category, yAxis: value }),
    series: series.map((values, index) => ({
      ...marks[chartType],
      name: legends[index],
      data: values,
      stack,
      label: { show: true },
    })),
  };
}

/** A chart without data draws nothing, as in the app. So does one that ECharts cannot lay out. */
export function chartSvg(chart: ElementOf<"chart">): string {
  const { width, height, data, themeColors } = chart;
  if (!data.series[0]?.length || data.labels.length === 0 || width < 1 || height < 1) return "";
  const drawing = init(null, null, { renderer: "svg", ssr: true, width, height });
  try {
    drawing.setOption({ animation: false, color: paletteOf(themeColors), ...optionOf(chart) });
    // Its hover styles would only slow the page down.
    return drawing.renderToSVGString().replace(/<style[\s\S]*<\/style>/, "");
  } catch {
    return "";
  } finally {
    drawing.dispose();
  }
}
