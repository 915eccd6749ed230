import { unreachable } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import { escapeHtml } from "../../../core/text.ts";
import { clipPath } from "./clips.ts";
import { familyOf, fontStyle, SANS } from "./fonts.ts";
import { CANVAS, type ElementOf, type Gradient, type Outline, type Slide, type SlideElement } from "./schema.ts";

/**
 * A slide as HTML, laid out as OpenMAIC lays it out. Parsing has checked every number and colour, and made prose safe.
 * Whatever covers what is behind it has the class "paint", by which it is measured.
 */

const STYLE = `body{margin:0}
#slide{position:relative;width:${CANVAS.width}px;height:${CANVAS.height}px;overflow:hidden;color:#333;font:16px/1.5 ${SANS};print-color-adjust:exact}
.element,.element>*{position:absolute}.element>svg{overflow:visible}.full{width:100%;height:100%}
p,h1,h2,h3,h4,h5,h6,ul,ol,blockquote{margin:0;padding:0;font-size:inherit;font-weight:inherit;list-style:none}sub,sup{font-size:75%;line-height:0}
.prose{width:100%;padding:10px;overflow-wrap:break-word;box-sizing:border-box}
.label{height:100%;display:flex;flex-direction:column}.label p{margin-bottom:var(--gap)}
table{table-layout:fixed;border-collapse:collapse}td{padding:5px;box-sizing:border-box;word-break:break-word}
.formula{top:50%;white-space:nowrap}.formula .katex-display{margin:0}`;

export function documentOf(body: string): string {
  const policy = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:";
  return `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Slide</title><style>${fontStyle(body)}${STYLE}</style><body>${body}</body>`;
}

/** `slope` is how fast a linear gradient advances across and down its box, and `radius` where a radial one ends. */
function gradientOf(id: string, { type, colors }: Gradient, [across, down]: number[], radius: number): string {
  const [x, y] = [across, down].map((each) => each / (across ** 2 + down ** 2) / 2);
  const place = type === "linear" ? `x1="${0.5 - x}" y1="${0.5 - y}" x2="${0.5 + x}" y2="${0.5 + y}"` : `r="${radius}"`;
  const stops = colors.map(({ pos, color }) => `<stop offset="${pos}%" stop-color="${color}"/>`);
  return `<${type}Gradient id="${id}" ${place}>${stops.join("")}</${type}Gradient>`;
}

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

function strokeOf({ width = 0, color, style = "solid" }: Outline = {}, dash = [4.5, 2]): string {
  const pattern = { solid: [0, 0], dashed: dash, dotted: [1.8, 1.6] }[style].map((each) => each * width);
  return width > 0 ? `stroke="${color || "#d14424"}" stroke-width="${width}" stroke-dasharray="${pattern}"` : "";
}

const svg = (inner: string): string => `<svg width="1" height="1">${inner}</svg>`;

const borderOf = ({ outline, width, height }: ElementOf<"text" | "chart">): string =>
  outline ? svg(`<path class="paint" d="M0 0H${width}V${height}H0Z" fill="none" ${strokeOf(outline)}/>`) : "";

function typeface(
  { defaultFontName, defaultColor, lineHeight, wordSpace }: Omit<NonNullable<ElementOf<"shape">["text"]>, "align">,
  leading: number,
): string {
  const family = familyOf(defaultFontName);
  return `color:${defaultColor};line-height:${lineHeight ?? leading};letter-spacing:${wordSpace}px;${family === SANS ? "" : `font-family:${family};`}`;
}

const shadowOf = ({ h, v, blur, color }: NonNullable<ElementOf<"text">["shadow"]>): string =>
  `${h}px ${v}px ${Math.min(blur, 100)}px ${color}`;

function text(element: ElementOf<"text">): string {
  const { fill, vertical, shadow, content } = element;
  const looks = [
    typeface(element, 1.5),
    fill && `background:${fill};`,
    vertical && "writing-mode:vertical-rl;width:auto;height:100%;",
    shadow && `text-shadow:${shadowOf(shadow)}`,
  ];
  return `<div class="prose${fill ? " paint" : ""}" style="${looks.filter(Boolean).join("")}">${content}</div>${borderOf(element)}`;
}

function shape(element: ElementOf<"shape">, index: number): string {
  const { width, height, viewBox: [w, h] = [width || 1, height || 1], gradient, outline, text: label } = element;
  const turn = radians(gradient?.rotate ?? 0);
  const paint = gradient ? gradientOf(`g${index}`, gradient, [Math.cos(turn), Math.sin(turn)], 0.5) : "";
  const path = `<path class="paint" d="${element.path || `M0 0H${w}V${h}H0Z`}" transform="scale(${width / w} ${height / h})"
    fill="${gradient ? `url(#g${index})` : element.fill || "none"}" ${strokeOf(outline)} vector-effect="non-scaling-stroke"/>`;
  if (!label) return svg(paint + path);
  const place = { top: "flex-start", middle: "center", bottom: "flex-end" }[label.align];
  const style = `${typeface(label, 1.625)}justify-content:${place};--gap:${label.paragraphSpace}px`;
  return `${svg(paint + path)}<div class="prose label" style="${style}"><div>${label.content}</div></div>`;
}

function course({ start, end, broken, broken2, curve, cubic }: ElementOf<"line">): string {
  if (broken) return `L${broken} L${end}`;
  if (!broken2) return curve ? `Q${curve} ${end}` : cubic ? `C${cubic.join(" ")} ${end}` : `L${end}`;
  const isWide = Math.abs(end[0] - start[0]) >= Math.abs(end[1] - start[1]);
  return isWide ? `H${broken2[0]} V${end[1]} L${end}` : `V${broken2[1]} H${end[0]} L${end}`;
}

function line(element: ElementOf<"line">, index: number): string {
  const { width, points, style, start } = element;
  const color = element.color || "transparent";
  const side = 3 * Math.max(width, 2);
  const marks = { arrow: '<polygon points="0,0 10,5 0,10"/>', dot: '<circle cx="5" cy="5" r="5"/>' };
  const markers = points.map(
    (kind, end) =>
      kind &&
      `<marker id="m${index}-${end}" viewBox="0 0 10 10" refX="5" refY="5" markerUnits="userSpaceOnUse"
      markerWidth="${side}" markerHeight="${side}" orient="auto-start-reverse" fill="${color}">${marks[kind]}</marker>`,
  );
  const ends = points.map((kind, end) => kind && `marker-${end ? "end" : "start"}="url(#m${index}-${end})"`);
  return svg(
    `${markers.join("")}<path class="paint" d="M${start} ${course(element)}" fill="none" ${strokeOf({ width, color, style }, [5, 2.5])} ${ends.join(" ")}/>`,
  );
}

function themed(
  { theme, data, colWidths }: ElementOf<"table">,
  x: number,
  y: number,
): { paper?: string; ink?: string } {
  if (!theme?.color) return {};
  const tint = (alpha: number) => ({ paper: `rgb(from ${theme.color} r g b / ${alpha})` });
  if ((theme.rowHeader && y === 0) || (theme.rowFooter && y === data.length - 1))
    return { paper: theme.color, ink: "#fff" };
  if ((theme.colHeader && x === 0) || (theme.colFooter && x === colWidths.length - 1)) return tint(0.3);
  return (y - Number(theme.rowHeader ?? false)) % 2 === 0 ? tint(0.1) : {};
}

function table(element: ElementOf<"table">): string {
  const { data, colWidths, cellMinHeight, outline } = element;
  const border = outline && `${outline.width ?? 1}px ${outline.style ?? "solid"} ${outline.color || "#000"}`;
  const rows = data.map((row, y) => {
    const cells = row.map(({ text: words, colspan, rowspan, style }, x) => {
      const { paper, ink } = themed(element, x, y);
      const looks = {
        border,
        color: style.color || ink,
        background: style.backcolor || paper,
        "font-family": style.fontname && familyOf(style.fontname),
        "font-size": style.fontsize,
        "font-weight": style.bold && "bold",
        "font-style": style.em && "italic",
        "text-align": style.align,
        "text-decoration": `${style.underline ? "underline" : ""} ${style.strikethrough ? "line-through" : ""}`.trim(),
      };
      const css = Object.entries(looks).flatMap(([name, value]) => (value ? `${name}:${value}` : []));
      return `<td${looks.background ? ' class="paint"' : ""} colspan="${colspan}" rowspan="${rowspan}" style="${css.join(";")}">${words}</td>`;
    });
    return `<tr style="height:${cellMinHeight}px">${cells.join("")}</tr>`;
  });
  const columns = colWidths.map((share) => `<col style="width:${(100 * share) / sum(colWidths)}%">`);
  return `<table class="full">${columns.join("")}${rows.join("")}</table>`;
}

async function formula({ latex, color, align }: ElementOf<"latex">): Promise<string> {
  const { default: katex } = await import("katex");
  let html: string;
  try {
    html = katex.renderToString(latex, { displayMode: true, output: "html", strict: false, maxSize: 20 });
  } catch {
    html = `<span class="katex-error">${escapeHtml(latex)}</span>`;
  }
  const share = { left: 0, center: 50, right: 100 }[align];
  return `<div class="formula" style="color:${color};left:${share}%;translate:-${share}% -50%;transform-origin:${share}% 50%">${html}</div>`;
}

async function chart(element: ElementOf<"chart">): Promise<string> {
  const { chartSvg } = await import("./chart.ts");
  const { fill } = element;
  return `<div class="full${fill ? ` paint" style="background:${fill}` : ""}">${chartSvg(element)}</div>${borderOf(element)}`;
}

const HILLS = '<path d="M-9 6L-3-3L1 3L4 0L9 6Z"/><circle cx="5" cy="-5" r="2"/>';
const PLAY = '<path d="M-4-6L7 0L-4 6Z"/>';
/** Both light and dark text can be read on it, as either may suit the picture that it stands for. */
const STAND_IN = "#8496ab";

/** Nothing is fetched, so only a picture that is inside the slide is shown. Any other gets a stand-in. */
function picture(
  src: string | undefined,
  edge: string,
  sign: string,
  outline?: Outline,
  style = "width:100%;height:100%",
): string {
  const content = src?.startsWith("data:image/")
    ? `<img style="position:absolute;${style}" src="${escapeHtml(src)}" alt="">`
    : `<svg class="full" style="display:block;background:${STAND_IN}" viewBox="-30 -30 60 60" fill="#fff" fill-opacity=".25">${sign}</svg>`;
  return `<div class="full" style="clip-path:path('${edge}')">${content}</div>${svg(`<path class="paint picture" d="${edge}" fill="none" ${strokeOf(outline)}/>`)}`;
}

function image({ src, width, height, clip, radius, outline, filters }: ElementOf<"image">): string {
  const [[left, top], [right, bottom]] = clip?.range ?? [
    [0, 0],
    [100, 100],
  ];
  const [wide, tall] = [100 / (right - left), 100 / (bottom - top)];
  const filter = Object.entries(filters).flatMap(([name, amount]) => (name === "opacity" ? [] : `${name}(${amount})`));
  const style = `left:${-left * wide}%;top:${-top * tall}%;width:${100 * wide}%;height:${100 * tall}%;filter:${filter.join(" ") || "none"}`;
  return picture(src, clipPath(clip?.shape ?? "rect", width, height, radius), HILLS, outline, style);
}

function contentOf(element: SlideElement, index: number): string | Promise<string> {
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
      return chart(element);
    case "image":
      return image(element);
    case "video":
      return picture(element.poster, clipPath("rect", element.width, element.height), PLAY);
    default:
      return unreachable(element);
  }
}

function frameOf(element: SlideElement): string {
  const { type, left, top } = element;
  const fading = String(type === "image" && element.filters.opacity !== undefined ? element.filters.opacity : 1);
  const opacity = element.opacity * Math.min(1, Number.parseFloat(fading) / (fading.endsWith("%") ? 100 : 1));
  const css = [
    `left:${left}px;top:${top}px`,
    type !== "line" && `width:${element.width}px;height:${element.height}px`,
    type !== "line" && element.rotate !== 0 && `rotate:${element.rotate}deg`,
    opacity < 1 && `opacity:${opacity}`,
    (type === "shape" || type === "image") &&
      (element.flipH || element.flipV) &&
      `scale:${element.flipH ? -1 : 1} ${element.flipV ? -1 : 1}`,
    type !== "text" && "shadow" in element && element.shadow && `filter:drop-shadow(${shadowOf(element.shadow)})`,
  ];
  return css.filter(Boolean).join(";");
}

function backdrop({ background }: Slide): string {
  const { width, height } = CANVAS;
  const edge = `M0 0H${width}V${height}H0Z`;
  if (background.type === "image")
    return picture(background.image.src, edge, "", undefined, "width:100%;height:100%;object-fit:cover");
  if (background.type === "solid") return `<div class="full paint" style="background:${background.color}"></div>`;
  // The angle is that of CSS: 0 runs upwards, and the ends touch the corners.
  const turn = radians(background.gradient.rotate);
  const [across, down] = [width * Math.sin(turn), -height * Math.cos(turn)];
  const slope = [across, down].map((each) => each / (Math.abs(across) + Math.abs(down)));
  return svg(
    `${gradientOf("g", background.gradient, slope, Math.SQRT1_2)}<path class="paint" d="${edge}" fill="url(#g)"/>`,
  );
}

/** The background, and then a box for each element. */
export async function slideMarkup(slide: Slide): Promise<string> {
  const drawn = slide.elements.map(
    async (element, index) =>
      `<div class="element ${element.type}" style="${frameOf(element)}">${await contentOf(element, index)}</div>`,
  );
  return `<div id="slide" style="background:#fff"><div class="element full">${backdrop(slide)}</div>${(await Promise.all(drawn)).join("")}</div>`;
}
