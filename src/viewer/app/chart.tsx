import { BarChart, CustomChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, MarkLineComponent, TooltipComponent } from "echarts/components";
import { type ECharts, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { useEffect, useRef, useState } from "preact/hooks";
import { short } from "./format.ts";

use([BarChart, CustomChart, LineChart, ScatterChart, GridComponent, MarkLineComponent, TooltipComponent, SVGRenderer]);

export interface Series {
  /** Series of one name share a colour. */
  name: string;
  type: "line" | "bar" | "area" | "dots";
  /** With labels, x is a label's place. `note` is shown for a dot. */
  points: { x: number; y: number | null | undefined; interval?: readonly number[] | null; note?: string }[];
}

export interface ChartProps {
  /** For those who cannot see it. */
  label: string;
  series: Series[];
  xTitle: string;
  yTitle?: string;
  labels?: string[];
  /** The y axis runs from 0 to 1. */
  isShare?: boolean;
  /** The y axis has only whole numbers. */
  isCount?: boolean;
  xRange?: [number, number];
  /** Upright lines, each with a word. */
  marks?: { x: number; text: string }[];
}

// The page's variables, so that a change of theme needs no drawing.
const COLOURS = 8;
const colourAt = (at: number): string => `var(--series-${at % COLOURS})`;
const FAINT = "var(--faint)";
const MOST_SYMBOLS = 12;
/** A bar of 0 keeps a sliver, which tells it from no figure. */
const BAR = { type: "bar", barMaxWidth: 44, barMinHeight: 2, barGap: "8%", itemStyle: { borderRadius: [3, 3, 0, 0] } };

interface Coordinates {
  value(dimension: number): number;
  coord(point: number[]): number[];
}

function whiskers({ name, points }: Series, colour: string, shift: number) {
  const data = points.flatMap(({ x, interval }) => (interval ? [[x, ...interval]] : []));
  const renderItem = (_: unknown, api: Coordinates) => {
    const [[x, y1], [, y2]] = [1, 2].map((end) => api.coord([api.value(0), api.value(end)]));
    const style = { stroke: colour, lineWidth: 4, lineCap: "round", opacity: 0.3 };
    return { type: "line", shape: { x1: x + shift, x2: x + shift, y1, y2 }, style };
  };
  return data.length === 0 ? [] : [{ type: "custom", name, data, renderItem, silent: true, tooltip: { show: false } }];
}

function drawn({ name, type, points }: Series, color: string, shift: number) {
  const data = points.map(({ x, y, note }) => ({ name: note, value: [x, y ?? null] }));
  const common = { name, data, color, emphasis: { disabled: true } };
  if (type === "bar") return { ...common, ...BAR };
  if (type === "dots") return { ...common, type: "scatter", symbolSize: 8, itemStyle: { opacity: 0.55 } };
  const line = { ...common, type: "line", symbol: "circle", symbolSize: 6, symbolOffset: [shift, 0] };
  return type === "area"
    ? { ...line, stack: "all", showSymbol: false, lineStyle: { width: 0 }, areaStyle: { opacity: 0.8 } }
    : { ...line, showSymbol: points.length <= MOST_SYMBOLS, lineStyle: { width: 1.75 } };
}

function optionOf(
  { series, xTitle, yTitle, labels, isShare, isCount, xRange, marks = [] }: ChartProps,
  names: string[],
) {
  const axis = {
    nameLocation: "middle",
    nameTextStyle: { color: FAINT },
    axisLabel: { color: FAINT, hideOverlap: true },
    axisTick: { show: false },
    axisLine: { lineStyle: { color: "var(--line)" } },
    splitLine: { lineStyle: { color: "var(--line)", opacity: 0.6 } },
  };
  const hasDots = series.some(({ type }) => type === "dots");
  const markLine = {
    silent: true,
    symbol: "none",
    lineStyle: { color: FAINT, type: "dashed", width: 0.6 },
    data: marks.map(({ x, text }) => ({ xAxis: x, label: { formatter: () => text, color: FAINT, fontSize: 11 } })),
  };
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { left: 4, right: 14, top: marks.length > 0 ? 24 : 10, bottom: 4, outerBoundsMode: "same" },
    // Drawn as text, never as HTML.
    tooltip: {
      renderMode: "richText",
      confine: true,
      trigger: hasDots ? "item" : "axis",
      backgroundColor: "var(--card)",
      borderColor: "var(--line)",
      textStyle: { color: "var(--ink)", fontSize: 12 },
      valueFormatter: short,
      ...(hasDots && { formatter: ({ name }: { name: string }) => name.replace(/(.{1,48})(?:\s+|$)/g, "$1\n").trim() }),
    },
    xAxis: {
      ...axis,
      name: xTitle,
      nameGap: 26,
      ...(labels ? { type: "category", data: labels } : { type: "value", splitLine: { show: false } }),
      ...(xRange && { min: xRange[0], max: xRange[1] }),
    },
    yAxis: {
      ...axis,
      type: "value",
      name: yTitle,
      nameGap: 34,
      minInterval: Number(isCount ?? 0),
      ...(isShare && { min: 0, max: 1, interval: 0.25 }),
    },
    series: [
      ...series.flatMap((each) => {
        const at = names.indexOf(each.name);
        const shift = each.points.some(({ interval }) => interval) ? 6 * (at - (names.length - 1) / 2) : 0;
        return [drawn(each, colourAt(at), shift), ...whiskers(each, colourAt(at), shift)];
      }),
      { type: "line", data: [], markLine },
    ],
  };
}

export function Chart(props: ChartProps) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts | undefined>(undefined);
  const [hidden, setHidden] = useState<string[]>([]);
  const names = [...new Set(props.series.map(({ name }) => name))];
  useEffect(() => {
    const made = init(holder.current, null, { renderer: "svg" });
    chart.current = made;
    const observer = new ResizeObserver(() => made.resize());
    observer.observe(holder.current as Element);
    return () => {
      observer.disconnect();
      made.dispose();
    };
  }, []);
  useEffect(() => {
    const series = props.series.filter(({ name }) => !hidden.includes(name));
    chart.current?.setOption(optionOf({ ...props, series }, names), { notMerge: true });
  });
  const toggle = (name: string): void =>
    setHidden(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
  return (
    <figure>
      <div class="chart" ref={holder} role="img" aria-label={props.label} />
      {names.length > 1 && (
        <figcaption class="legend">
          {names.map((name, at) => (
            <button key={name} type="button" aria-pressed={!hidden.includes(name)} onClick={() => toggle(name)}>
              <i style={{ background: colourAt(at) }} />
              {name}
            </button>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
