import type { EChartsOption } from "echarts";
import type { ElementOf } from "./schema.ts";

const THEME = ["#5b9bd5", "#ed7d31", "#a5a5a5", "#ffc000", "#4472c4"];

function optionOf({ chartType, data, options, textColor, lineColor }: ElementOf<"chart">): EChartsOption {
  const { labels, legends, series } = data;
  const color = textColor || "#333333";
  const label = { color, textBorderWidth: 0 };
  const legend = { show: series.length > 1, bottom: 0, textStyle: { color } };
  const lines = { axisLabel: { color }, splitLine: { lineStyle: { color: lineColor || "#e0e6f1" } } };
  const grid = { left: 8, right: 24, top: 24, bottom: legend.show ? 36 : 8 };
  if (chartType === "pie" || chartType === "ring") {
    const slices = series[0].map((value, index) => ({ value, name: labels[index] }));
    return { series: [{ type: "pie", radius: [chartType === "ring" ? "40%" : 0, "70%"], data: slices, label }] };
  }
  if (chartType === "radar") {
    const max = Math.max(1e-9, ...series.flat());
    const shapes = series.map((value, index) => ({ value, name: legends[index] }));
    const radar = { indicator: labels.map((name) => ({ name, max })), axisName: { color }, alignTicks: false };
    return { legend, radar, series: [{ type: "radar", data: shapes }] };
  }
  if (chartType === "scatter") {
    const points = series[0].map((x, index) => [x, (series[1] ?? series[0])[index]]);
    return { grid, xAxis: lines, yAxis: lines, series: [{ type: "scatter", data: points }] };
  }
  const [category, value] = [
    { type: "category", data: labels, ...lines } as const,
    { type: "value", ...lines } as const,
  ];
  const isBar = chartType === "bar" || chartType === "column";
  return {
    legend,
    grid,
    // In this contract "bar" stands and "column" lies.
    ...(chartType === "column" ? { xAxis: value, yAxis: category } : { xAxis: category, yAxis: value }),
    series: series.map((values, index) => {
      const common = { name: legends[index], data: values, stack: options.stack ? "all" : undefined };
      const area = chartType === "area" ? { areaStyle: {} } : {};
      return isBar ? { type: "bar", ...common } : { type: "line", smooth: options.lineSmooth, ...common, ...area };
    }),
  };
}

export const paletteOf = ({ themeColors }: ElementOf<"chart">): string[] =>
  themeColors.length > 0 ? themeColors : THEME;

/** A chart without data draws nothing, as in the app. */
export async function chartSvg(chart: ElementOf<"chart">): Promise<string> {
  const { width, height, data } = chart;
  if (!data.series[0]?.length || data.labels.length === 0 || width < 1 || height < 1) return "";
  const { init } = await import("echarts");
  const drawing = init(null, null, { renderer: "svg", ssr: true, width, height });
  try {
    drawing.setOption({ animation: false, color: paletteOf(chart), ...optionOf(chart) });
    // Its hover styles would only slow the page down.
    return drawing.renderToSVGString().replace(/<style[\s\S]*<\/style>/, "");
  } finally {
    drawing.dispose();
  }
}
