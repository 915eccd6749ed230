import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import katex from "katex";
import { unreachable } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import { escapeHtml } from "../markup.ts";
import { chartSvg } from "./chart.ts";
import { safeProse } from "./prose.ts";
import { CANVAS, type ElementOf, type Gradient, type Slide, type SlideElement } from "./schema.ts";

/** A slide as HTML. The schema has checked every number and colour; all other text is escaped here. */

const STYLE = `body{margin:0}
#slide{position:relative;width:${CANVAS.width}px;height:${CANVAS.height}px;overflow:hidden;color:#333;font:16px/1.5 "Microsoft YaHei",Arial,sans-serif}
.element{position:absolute}.element>svg{position:absolute;overflow:visible}
:is(p,h1,h2,h3,h4,h5,h6,ul,ol){margin:0}:is(h1,h2,h3,h4,h5,h6){font-size:inherit}
.prose{padding:10px;overflow-wrap:break-word;box-sizing:border-box}
.label{position:absolute;inset:0;display:flex;flex-direction:column;line-height:1.625}.label p+p{margin-top:5px}
table{width:100%;table-layout:fixed;border-collapse:collapse;font-size:14px}td{padding:5px;box-sizing:border-box;overflow-wrap:anywhere}
.formula{position:absolute;top:50%;white-space:nowrap}.formula .katex-display{margin:0}
.media{width:100%;height:100%;display:block;background:#cbd5e1}`;

let katexStyle: string | undefined;

/** With its fonts inside, so that the file stands alone. */
function mathStyle(): string {
  const path = createRequire(import.meta.url).resolve("katex/dist/katex.min.css");
  const embedded = (_: string, font: string): string =>
    `src:url(data:font/woff2;base64,${readFileSync(join(dirname(path), font), "base64")})`;
  katexStyle ??= readFileSync(path, "utf8").replace(/src:url\((fonts\/[\w-]+\.woff2)\)[^;}]*/g, embedded);
  return katexStyle;
}

export function documentOf(body: string, hasMath = true): string {
  const policy = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:";
  return `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Slide</title><style>${hasMath ? mathStyle() : ""}${STYLE}</style><body>${body}</body>`;
}

const stopsOf = ({ colors }: Gradient): string => colors.map(({ color, pos }) => `${color} ${pos}%`).join();
const cssGradient = (gradient: Gradient): string =>
  `${gradient.type}-gradient(${gradient.type === "linear" ? `${gradient.rotate + 90}deg,` : ""}${stopsOf(gradient)})`;

const border = ({ width = 1, style = "solid", color = "#333" }: NonNullable<ElementOf<"text">["outline"]>): string =>
  `${width}px ${style} ${color}`;

const dashes = (style: string | undefined, width: number): string =>
  style === "dashed" ? `${4 * width} ${2 * width}` : style === "dotted" ? `${width} ${width}` : "none";

const typeface = ({ defaultFontName, defaultColor }: { defaultFontName: string; defaultColor: string }): string =>
  `color:${defaultColor};font-family:'${defaultFontName.replace(/[^\p{L}\d -]/gu, "") || "Microsoft YaHei"}',Arial,sans-serif`;

function text(element: ElementOf<"text">): string {
  const { lineHeight, wordSpace, fill, vertical, content } = element;
  const flow = vertical ? "writing-mode:vertical-rl;height:100%" : "";
  const style = `${typeface(element)};line-height:${lineHeight};letter-spacing:${wordSpace}px;background:${fill || "none"};${flow}`;
  return `<div class="prose" style="${style}">${safeProse(content)}</div>`;
}

function shape(element: ElementOf<"shape">, index: number): string {
  const { width, height, viewBox: [w, h] = [width || 1, height || 1], gradient, outline, text: label } = element;
  const stops = gradient?.colors.map(({ pos, color }) => `<stop offset="${pos}%" stop-color="${color}"/>`).join("");
  const paint = gradient
    ? `<${gradient.type}Gradient id="g${index}" gradientTransform="rotate(${gradient.rotate} .5 .5)">${stops}</${gradient.type}Gradient>`
    : "";
  const line = outline?.width ?? (outline ? 1 : 0);
  const path = `<path d="${element.path || `M0 0H${w}V${h}H0Z`}" transform="scale(${width / w} ${height / h})"
    fill="${gradient ? `url(#g${index})` : element.fill || "none"}" stroke="${line ? outline?.color || "#333" : "none"}"
    stroke-width="${line}" stroke-dasharray="${dashes(outline?.style, line)}" vector-effect="non-scaling-stroke"/>`;
  const place = { top: "start", middle: "center", bottom: "end" }[label?.align ?? "middle"];
  const words =
    label &&
    `<div class="prose label" style="${typeface(label)};justify-content:${place}"><div>${safeProse(label.content)}</div></div>`;
  return `<svg width="${width}" height="${height}" style="${flip(element)}">${paint}${path}</svg>${words ?? ""}`;
}

const flip = ({ flipH, flipV }: { flipH?: boolean; flipV?: boolean }): string =>
  flipH || flipV ? `scale:${flipH ? -1 : 1} ${flipV ? -1 : 1}` : "";

function course({ start, end, broken, broken2, curve, cubic }: ElementOf<"line">): string {
  if (broken) return `L${broken} L${end}`;
  if (!broken2) return curve ? `Q${curve} ${end}` : cubic ? `C${cubic.join(" ")} ${end}` : `L${end}`;
  const isWide = Math.abs(end[0] - start[0]) >= Math.abs(end[1] - start[1]);
  return isWide ? `H${broken2[0]} V${end[1]} L${end}` : `V${broken2[1]} H${end[0]} L${end}`;
}

function line(element: ElementOf<"line">, index: number): string {
  const { width, color, points, style, start } = element;
  const side = 3 * Math.max(width, 2);
  const marks = { "": "", arrow: '<polygon points="0,0 10,5 0,10"/>', dot: '<circle cx="5" cy="5" r="5"/>' };
  const markers = points.map(
    (kind, end) => `<marker id="m${index}-${end}" viewBox="0 0 10 10" refX="5" refY="5" markerUnits="userSpaceOnUse"
      markerWidth="${side}" markerHeight="${side}" orient="auto-start-reverse" fill="${color}">${marks[kind]}</marker>`,
  );
  return `<svg width="1" height="1">${markers.join("")}<path d="M${start} ${course(element)}" fill="none" stroke="${color}"
    stroke-width="${width}" stroke-dasharray="${dashes(style, width)}" marker-start="url(#m${index}-0)" marker-end="url(#m${index}-1)"/></svg>`;
}

function table({ data, colWidths, cellMinHeight, theme, outline }: ElementOf<"table">): string {
  const rows = data.map((row, y) => {
    const cells = row.map(({ text: words, colspan, rowspan, style }, x) => {
      const isHead = [
        y === 0 && theme?.rowHeader,
        y === data.length - 1 && theme?.rowFooter,
        x === 0 && theme?.colHeader,
        x === row.length - 1 && theme?.colFooter,
      ].some(Boolean);
      const looks = {
        border: border(outline ?? { color: "#ccc" }),
        color: style.color || (isHead && "#fff"),
        background: style.backcolor || (isHead && theme?.color),
        "font-size": style.fontsize,
        "font-weight": style.bold && "bold",
        "font-style": style.em && "italic",
        "text-align": style.align,
        "text-decoration": `${style.underline ? "underline" : ""} ${style.strikethrough ? "line-through" : ""}`.trim(),
      };
      const css = Object.entries(looks).flatMap(([name, value]) => (value ? `${name}:${value}` : []));
      return `<td colspan="${colspan}" rowspan="${rowspan}" style="${css.join(";")}">${escapeHtml(words).replaceAll("\n", "<br>")}</td>`;
    });
    return `<tr style="height:${cellMinHeight}px">${cells.join("")}</tr>`;
  });
  const columns = colWidths.map((share) => `<col style="width:${(100 * share) / sum(colWidths)}%">`);
  return `<table>${columns.join("")}${rows.join("")}</table>`;
}

function formula({ latex, color, align }: ElementOf<"latex">): string {
  let html: string;
  try {
    html = katex.renderToString(latex, { displayMode: true, output: "html", strict: false, maxSize: 20 });
  } catch {
    html = `<span class="katex-error">${escapeHtml(latex)}</span>`;
  }
  const share = { left: 0, center: 50, right: 100 }[align];
  return `<div class="formula" style="color:${color};left:${share}%;translate:-${share}% -50%;transform-origin:${share}% 50%">${html}</div>`;
}

async function contentOf(element: SlideElement, index: number): Promise<string> {
  switch (element.type) {
    case "text":
      return text(element);
    case "shape":
      return shape(element, index);
    case "line":
      return line(element, index);
    case "table":
      return table(element);
    case "latex":
      return formula(element);
    case "chart":
      return `<div style="height:100%;background:${element.fill || "none"}">${await chartSvg(element)}</div>`;
    case "image": {
      // Nothing is fetched, so only a picture that is inside the slide can be shown.
      const style = `border-radius:${element.radius ?? 0}px;${flip(element)}`;
      return /^data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]+$/.test(element.src)
        ? `<img class="media" style="${style}" src="${element.src}" alt="">`
        : `<div class="media" style="${style}"></div>`;
    }
    case "video":
      return '<svg class="media" style="background:#1e293b" viewBox="-20 -20 40 40"><polygon points="-3,-4 5,0 -3,4" fill="#fff"/></svg>';
    default:
      return unreachable(element);
  }
}

function frameOf(element: SlideElement): string {
  const { type, left, top } = element;
  const css = [`left:${left}px;top:${top}px`];
  if (type !== "line") css.push(`width:${element.width}px;height:${element.height}px;rotate:${element.rotate}deg`);
  if ("opacity" in element) css.push(`opacity:${element.opacity ?? 1}`);
  if ("outline" in element && element.outline && type !== "shape" && type !== "table")
    css.push(`outline:${border(element.outline)}`);
  if ("shadow" in element && element.shadow) {
    const { h, v, blur, color } = element.shadow;
    css.push(`filter:drop-shadow(${h}px ${v}px ${Math.min(blur, 100) / 2}px ${color})`);
  }
  return css.join(";");
}

export async function slideMarkup({ elements, background }: Slide): Promise<string> {
  const drawn = elements.map(
    async (element, index) =>
      `<div class="element ${element.type}" style="${frameOf(element)}">${await contentOf(element, index)}</div>`,
  );
  const paint = background.type === "solid" ? background.color : cssGradient(background.gradient);
  return `<div id="slide" style="background:${paint || "#fff"}">${(await Promise.all(drawn)).join("")}</div>`;
}
