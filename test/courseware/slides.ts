/** Slides in many styles, written without the reference's code. */

const boxed = (id, type, [left, top, width, height], more) => ({
  id,
  type,
  left,
  top,
  width,
  height,
  rotate: 0,
  ...more,
});

export const p = (words, size = 18, style = "") => `<p style="font-size:${size}px;${style}">${words}</p>`;
export const mid = (words, size = 18, style = "") => p(words, size, `text-align:center;${style}`);
export const text = (id, box, content, defaultColor = "#1e293b", more = {}) =>
  boxed(id, "text", box, { content, defaultColor, ...more });
export const rect = (id, box, fill, more = {}) =>
  boxed(id, "shape", box, { path: "M0 0 L1 0 L1 1 L0 1 Z", viewBox: [1, 1], fill, ...more });
export const round = (id, box, fill, more = {}) => {
  const [w, h] = box.slice(2);
  const path = `M12 0H${w - 12}Q${w} 0 ${w} 12V${h - 12}Q${w} ${h} ${w - 12} ${h}H12Q0 ${h} 0 ${h - 12}V12Q0 0 12 0Z`;
  return rect(id, box, fill, { path, viewBox: [w, h], ...more });
};
export const oval = (id, box, fill, more = {}) =>
  rect(id, box, fill, { path: "M1 .5A.5 .5 0 1 1 0 .5A.5 .5 0 1 1 1 .5Z", ...more });
export const label = (content, defaultColor = "#ffffff") => ({ text: { content, defaultColor, align: "middle" } });
export const line = (id, [left, top], [x, y], more = {}) => ({
  id,
  type: "line",
  left,
  top,
  width: 2,
  start: [0, 0],
  end: [x - left, y - top],
  color: "#475569",
  ...more,
});
export const arrow = (id, from, to, more = {}) => line(id, from, to, { points: ["", "arrow"], ...more });
export const image = (id, box, more = {}) => boxed(id, "image", box, { src: "img_1", fixedRatio: true, ...more });
export const latex = (id, box, source, more = {}) => boxed(id, "latex", box, { latex: source, ...more });
export const chart = (id, box, chartType, labels, series, more = {}) =>
  boxed(id, "chart", box, {
    chartType,
    data: { labels, legends: series.map((_, n) => `Set ${n + 1}`), series },
    themeColors: ["#5b9bd5", "#ed7d31"],
    ...more,
  });
export const table = (id, box, rows, more = {}) =>
  boxed(id, "table", box, {
    data: rows.map((row) =>
      row.map((cell) => (typeof cell === "string" ? { colspan: 1, rowspan: 1, text: cell } : cell)),
    ),
    colWidths: rows.at(-1).map((_, __, all) => 1 / all.length),
    cellMinHeight: 36,
    outline: { width: 1, style: "solid", color: "#cbd5e1" },
    ...more,
  });

export const slide = (elements, color = "#ffffff") => ({
  background: typeof color === "string" ? { type: "solid", color } : color,
  elements: elements.flat(3),
});
const gradient = (from, to, rotate = 90, type = "linear") => ({
  type,
  rotate,
  colors: [
    { pos: 0, color: from },
    { pos: 100, color: to },
  ],
});
const title = (words, color) => text("title", [50, 30, 900, 70], p(`<strong>${words}</strong>`, 32), color);
const QUARTERS = ["Q1", "Q2", "Q3", "Q4"];
export const pixel = (colour) =>
  `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8" fill="${colour}"/></svg>`)}`;

export const SOUND = {
  "a centred title": slide([
    text("title", [100, 190, 800, 92], mid("Photosynthesis", 48)),
    text("sub", [100, 290, 800, 52], mid("How leaves make food", 20), "#64748b"),
  ]),
  "a Chinese title on a gradient": slide(
    [
      oval("sun", [820, -120, 320, 320], "#ffffff", { opacity: 0.12 }),
      oval("moon", [-90, 420, 240, 240], "#38bdf8", { opacity: 0.3 }),
      text("title", [80, 180, 700, 86], p("光合作用", 44, "font-weight:bold"), "#ffffff"),
      rect("rule", [90, 270, 120, 4], "#fbbf24"),
      text("sub", [80, 286, 700, 50], p("七年级生物 · 第三单元", 20), "#dbeafe"),
    ],
    { type: "gradient", gradient: gradient("#0f172a", "#1d4ed8", 135) },
  ),
  "a full-bleed picture under a tint": slide([
    image("photo", [0, 0, 1000, 563]),
    rect("tint", [0, 0, 1000, 563], "#000000", { opacity: 0.65 }),
    text("title", [60, 380, 880, 80], p("The deep ocean", 40), "#ffffff"),
    text("sub", [60, 455, 880, 50], p("Life without sunlight", 20), "#e2e8f0"),
  ]),
  bullets: slide([
    title("Why cities are warmer"),
    line("rule", [60, 104], [940, 104], { color: "#0ea5e9" }),
    text(
      "body",
      [50, 130, 900, 300],
      [
        "Dark roofs and roads absorb sunlight",
        "Few trees means little evaporation",
        "Engines and air conditioners add heat",
        "Tall buildings trap it at night",
      ]
        .map((each) => p(`• ${each}`, 22, "margin-bottom:16px"))
        .join(""),
    ),
    text("source", [50, 500, 900, 40], p("Prices rose from $5 to $10; see C:\\notes\\tables", 12), "#94a3b8"),
  ]),
  cards: slide(
    [
      rect("band", [0, 0, 1000, 96], "#1e3a5f"),
      text("title", [50, 14, 900, 68], p("物质的三种状态", 32), "#ffffff"),
      ["固态", "液态", "气态"].map((name, n) => [
        round(`card${n}`, [50 + 310 * n, 140, 280, 340], "#ffffff", {
          shadow: { h: 0, v: 4, blur: 12, color: "#00000022" },
        }),
        rect(`head${n}`, [50 + 310 * n, 140, 280, 60], ["#5b9bd5", "#ed7d31", "#f59e0b"][n]),
        oval(`badge${n}`, [36 + 310 * n, 124, 36, 36], "#1e3a5f", label(mid(n + 1, 16))),
        text(`name${n}`, [50 + 310 * n, 142, 280, 56], mid(`<b>${name}</b>`, 24), "#ffffff"),
        text(
          `body${n}`,
          [64 + 310 * n, 216, 252, 160],
          p("分子之间的距离和作用力不同，决定了物质是否有固定的形状和体积，例如 H<sub>2</sub>O。", 14),
        ),
        text(`mark${n}`, [200 + 310 * n, 360, 130, 120], p(`0${n + 1}`, 72), "#eef2f7"),
      ]),
    ],
    "#f1f5f9",
  ),
  "a flow of nodes": slide([
    title("From order to delivery"),
    ["Order", "Pay", "Pack", "Ship"].map((name, n) => [
      round(`node${n}`, [60 + 235 * n, 220, 170, 80], "#2563eb", label(mid(name, 20))),
      n > 0
        ? [
            arrow(`to${n}`, [235 * n - 5, 260], [235 * n + 55, 260]),
            text(`via${n}`, [235 * n - 8, 220, 66, 38], mid("then", 12)),
          ]
        : [],
    ]),
    arrow("back", [850, 300], [145, 304], { curve: [-350, 200], style: "dashed" }),
    text("returns", [440, 380, 120, 44], mid("Returns", 16), "#1e293b", { fill: "#ffffff" }),
  ]),
  "a hub with spokes behind its nodes": slide([
    title("Renewable energy"),
    [
      [200, 190],
      [800, 190],
      [200, 450],
      [800, 450],
    ].map(([x, y], n) => [
      line(`spoke${n}`, [500, 320], [x, y]),
      oval(`node${n}`, [x - 80, y - 45, 160, 90], "#dcfce7"),
      text(`name${n}`, [x - 80, y - 24, 160, 48], mid(["Solar", "Wind", "Hydro", "Tidal"][n])),
    ]),
    oval("hub", [410, 260, 180, 120], "#15803d", label(mid("Sources", 22))),
  ]),
  "a Venn diagram": slide([
    title("Mammals and swimmers"),
    oval("left", [220, 130, 340, 340], "#60a5fa", { opacity: 0.4 }),
    oval("right", [440, 130, 340, 340], "#f87171", { opacity: 0.4 }),
    [
      ["Horse", 260],
      ["Whale", 440],
      ["Trout", 620],
    ].map(([name, x]) => text(name, [x, 276, 120, 50], mid(name, 20))),
  ]),
  "a drawing with formulas": slide([
    title("勾股定理"),
    rect("triangle", [120, 160, 320, 260], "#dbeafe", { path: "M0 0V1H1Z", outline: { width: 2, color: "#1d4ed8" } }),
    latex("a", [80, 270, 30, 36], "a"),
    latex("b", [260, 430, 30, 36], "b"),
    text("c", [240, 230, 140, 44], mid("hypotenuse", 16), "#1e293b", { rotate: 39 }),
    latex("law", [540, 180, 380, 70], "a^2+b^2=c^2"),
    latex("root", [540, 280, 380, 110], "c=\\sqrt{\\sum_{i=1}^{2}\\frac{x_i^2}{1}}"),
    text("side", [930, 150, 50, 300], p("直角三角形", 18), "#1e293b", { vertical: true }),
  ]),
  "a table with merged cells and a formula in one": slide([
    title("Areas"),
    table(
      "table",
      [50, 120, 900, 360],
      [
        [{ text: "Plane figures", colspan: 3 }, "", ""],
        ["Figure", "Area", "Ease"],
        ["Square", "side × side", "★★★★★"],
        ["Circle", "", "★★★☆☆"],
      ],
      { theme: { color: "#1e40af", rowHeader: true, colHeader: true } },
    ),
    latex("circle", [400, 415, 120, 40], "\\pi r^2"),
    rect("highlight", [50, 300, 900, 90], "#fde047", { opacity: 0.25 }),
  ]),
  "charts on cards": slide([
    title("A year of sales"),
    round("card1", [50, 110, 440, 410], "#f8fafc"),
    chart("bars", [60, 120, 420, 390], "bar", QUARTERS, [
      [12, 19, 15, 24],
      [8, 11, 14, 13],
    ]),
    text("caption", [70, 120, 400, 44], mid("Units, in thousands", 16)),
    round("card2", [510, 110, 440, 410], "#f8fafc"),
    chart("ring", [520, 120, 420, 390], "ring", ["North", "South", "West"], [[45, 35, 20]]),
    text("total", [680, 288, 100, 54], mid("116k", 22)),
  ]),
  "charts on a dark slide": slide(
    [
      title("Trends", "#f8fafc"),
      ["line", "area", "column", "radar", "pie", "scatter"].map((type, n) =>
        chart(
          type,
          [20 + 325 * (n % 3), 90 + 235 * Math.floor(n / 3), 310, 230],
          type,
          QUARTERS,
          type === "scatter"
            ? [
                [1, 2, 3, 4],
                [2, 5, 4, 8],
              ]
            : [[3, 6, 4, 8]],
          { textColor: "#e2e8f0", lineColor: "#334155" },
        ),
      ),
    ],
    "#0f172a",
  ),
  "pictures with captions": slide([
    image("side", [600, 0, 400, 562.5], {
      clip: {
        shape: "rect",
        range: [
          [10, 0],
          [90, 100],
        ],
      },
    }),
    rect("strip", [600, 490, 400, 50], "rgba(0,0,0,0.6)"),
    text("caption", [610, 493, 380, 44], p("Mount Fuji at dawn", 16), "#ffffff"),
    text("title", [50, 50, 520, 68], p("Volcanoes", 32, "font-family:Georgia,serif")),
    text(
      "body",
      [50, 130, 520, 140],
      p("Magma rises where plates part or collide. Layers of ash and lava build a cone over thousands of years.", 20),
    ),
    image("face", [60, 300, 200, 200], {
      src: pixel("#0ea5e9"),
      clip: { shape: "ellipse" },
      filters: { grayscale: "60%" },
      outline: { width: 4, color: "#1e293b" },
    }),
    image("sign", [320, 300, 200, 200], { src: pixel("#f97316"), clip: { shape: "arrow" }, flipH: true }),
  ]),
  "code, and text on each end of a gradient": slide([
    title("Comparing values"),
    rect("panel", [50, 120, 900, 150], "", { gradient: gradient("#020617", "#f8fafc", 0) }),
    text("light", [60, 170, 240, 50], p("Strict equality", 20), "#ffffff"),
    text("dark", [740, 170, 200, 50], p("Loose equality", 20), "#020617"),
    text(
      "code",
      [50, 300, 900, 190],
      ["# Heading", "if (a === b || a == c) {", "&nbsp;&nbsp;print('\\n');", "}", "=========="]
        .map((each) => p(each, 20, "font-family:Consolas,monospace"))
        .join(""),
      "#e2e8f0",
      { fill: "#1e293b" },
    ),
  ]),
};

/** A sound slide with one element changed, and with others added. */
export function changed(name, id, change, ...added) {
  const { elements, background } = SOUND[name];
  return {
    background,
    elements: [...elements.map((each) => (each.id === id ? { ...each, ...change } : each)), ...added],
  };
}
