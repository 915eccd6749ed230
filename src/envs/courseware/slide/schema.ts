import { z } from "zod";
import { sum } from "../../../core/lists.ts";
import { CLIP_SHAPES } from "./clips.ts";

/** OpenMAIC's slide, with its defaults. */

export const CANVAS = { width: 1000, height: 562.5 };
const CHART_TYPES = ["bar", "column", "line", "area", "radar", "pie", "ring", "scatter"] as const;

/** A slide has no use for more, and a chart is drawn outside the browser, where nothing would stop it. */
const MOST = { charts: 12, chartValues: 2000 };

const px = z.number().min(-1e5).max(1e5);
const size = z.number().min(0).max(1e5);
const point = z.tuple([px, px]);
const words = z.string().max(20_000);
/** Nothing that could end a declaration, or fetch. Empty is "none". */
const color = z
  .string()
  .regex(/^(?:|#[\da-f]{3,8}|[a-z]{3,20}|(?:rgb|hsl)a?\([\d\s.,%/-]{1,60}\))$/i, "is no CSS colour");
const dash = z.enum(["solid", "dashed", "dotted"]);
const align = z.enum(["left", "center", "right"]);
const flag = z.boolean().optional();
const outline = z.object({ width: size.optional(), color: color.optional(), style: dash.optional() }).optional();
const shadow = z.object({ h: px, v: px, blur: size, color }).optional();
const gradient = z.object({
  type: z.enum(["linear", "radial"]),
  colors: z
    .array(z.object({ pos: px, color }))
    .min(1)
    .max(20),
  rotate: px.default(0),
});
const prose = {
  content: words.default(""),
  defaultFontName: words.default(""),
  defaultColor: color.default("#333333"),
  lineHeight: z.number().min(0).max(10).optional(),
  wordSpace: px.default(0),
  paragraphSpace: size.default(5),
};
const flips = { flipH: flag, flipV: flag, fixedRatio: flag };
const banned = (why: string) => z.never(why).optional();

const placed = {
  id: z.string().min(1).max(200),
  left: px,
  top: px,
  width: size,
  opacity: z.number().min(0).max(1).default(1),
};
const boxed = { ...placed, height: size, rotate: px.default(0) };
const span = z.int().min(1).max(50).default(1);
const marker = z.enum(["", "arrow", "dot"]);

const FILTERS = [
  "blur",
  "brightness",
  "contrast",
  "grayscale",
  "saturate",
  "hue-rotate",
  "sepia",
  "invert",
  "opacity",
] as const;
const amount = z.union([z.number().min(0).max(1000), z.string().regex(/^\d{1,3}(?:\.\d+)?(?:px|%|deg)?$/)]);
const percent = z.number().min(0).max(100);
const corner = z.tuple([percent, percent]);
const clip = z.object({
  shape: z.enum(CLIP_SHAPES).default("rect"),
  range: z
    .tuple([corner, corner])
    .refine(
      ([from, to]) => to[0] - from[0] >= 1 && to[1] - from[1] >= 1,
      "must run from the top left to the bottom right",
    )
    .optional(),
});

const cell = z.object({
  text: words.default(""),
  colspan: span,
  rowspan: span,
  colSpan: banned("is spelt colspan"),
  rowSpan: banned("is spelt rowspan"),
  style: z
    .object({
      bold: flag,
      em: flag,
      underline: flag,
      strikethrough: flag,
      color: color.optional(),
      backcolor: color.optional(),
      fontname: words.optional(),
      align: z.enum([...align.options, "justify"]).optional(),
      fontsize: z
        .string()
        .regex(/^\d{1,3}(?:\.\d+)?(?:px|pt)$/, 'must be like "14px"')
        .optional(),
    })
    .default({}),
});

export const elementSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("text"),
    ...boxed,
    ...prose,
    fill: color.optional(),
    vertical: flag,
    outline,
    shadow,
  }),
  z.object({
    type: z.literal("shape"),
    ...boxed,
    ...flips,
    path: words.regex(/^[\d\s.,+eMLHVCSQTAZ-]*$/i, "is no SVG path").optional(),
    viewBox: z.tuple([size.min(0.001), size.min(0.001)]).optional(),
    fill: color.default("#5b9bd5"),
    gradient: gradient.optional(),
    text: z.object({ ...prose, align: z.enum(["top", "middle", "bottom"]).default("middle") }).optional(),
    start: banned("belongs to lines"),
    end: banned("belongs to lines"),
    outline,
    shadow,
  }),
  z.object({
    type: z.literal("line"),
    ...placed,
    start: point,
    end: point,
    style: dash.default("solid"),
    color: color.default("#333333"),
    points: z.tuple([marker, marker]).default(["", ""]),
    broken: point.optional(),
    broken2: point.optional(),
    curve: point.optional(),
    cubic: z.tuple([point, point]).optional(),
    shadow,
  }),
  z.object({
    type: z.literal("image"),
    ...boxed,
    ...flips,
    src: z.string().min(1),
    radius: size.optional(),
    clip: clip.optional(),
    filters: z.partialRecord(z.enum(FILTERS), amount).default({}),
    outline,
    shadow,
  }),
  z.object({
    type: z.literal("table"),
    ...boxed,
    data: z.array(z.array(cell).max(50)).min(1).max(100),
    colWidths: z.array(size.positive()).min(1).max(50),
    cellMinHeight: size.default(0),
    theme: z.object({ color, rowHeader: flag, rowFooter: flag, colHeader: flag, colFooter: flag }).optional(),
    outline,
  }),
  z.object({
    type: z.literal("chart"),
    ...boxed,
    chartType: z.enum(CHART_TYPES),
    data: z.object({
      labels: z.array(words).max(200),
      legends: z.array(words).max(20),
      series: z.array(z.array(z.number().min(-1e18).max(1e18)).max(200)).max(20),
    }),
    themeColors: z.array(color).max(50).default([]),
    options: z.object({ lineSmooth: flag, stack: flag }).default({}),
    fill: color.optional(),
    textColor: color.optional(),
    lineColor: color.optional(),
    outline,
  }),
  z.object({
    type: z.literal("latex"),
    ...boxed,
    latex: z.string().max(4000),
    color: color.default("#333333"),
    align: align.default("center"),
    fixedRatio: flag,
  }),
  z.object({
    type: z.literal("video"),
    ...boxed,
    src: z.string().min(1),
    poster: z.string().optional(),
    autoplay: flag,
  }),
]);

export const backgroundSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("solid"), color }),
  z.object({ type: z.literal("gradient"), gradient }),
  z.object({ type: z.literal("image"), image: z.object({ src: z.string() }) }),
]);

export type SlideElement = z.output<typeof elementSchema>;
export type ElementOf<Type> = Extract<SlideElement, { type: Type }>;
export type Gradient = z.output<typeof gradient>;
export type Outline = z.output<typeof outline>;

/** As `parseSlide` gives it: every `content`, and the `text` of every cell, is safe HTML. */
export interface Slide {
  elements: SlideElement[];
  background: z.output<typeof backgroundSchema>;
}

export function hasTooManyCharts(elements: SlideElement[]): string | false {
  const sizes = elements.flatMap((each) => (each.type === "chart" ? each.data.series.flat().length : []));
  return (
    (sizes.length > MOST.charts || sum(sizes) > MOST.chartValues) &&
    `a slide may have ${MOST.charts} charts, with ${MOST.chartValues} values in all`
  );
}
