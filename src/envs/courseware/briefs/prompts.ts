import type { Message } from "../../../core/messages.ts";
import type { Rng } from "../../../core/rng.ts";
import { type Brief, type Form, withUnit } from "./brief.ts";
import { termsOf } from "./fidelity.ts";
import type { Words } from "./subjects.ts";

export const PAGE_KINDS = {
  simulation: [
    "a simulation, drawn on a canvas, that can be started and paused",
    "一个模拟实验，在画布上绘制，可以开始和暂停",
  ],
  learning: ["a learning page that leads through the idea step by step", "一个学习页面，分步骤讲解这个概念"],
  diagram: ["a diagram whose nodes explain themselves when clicked", "一张图解，点击节点可以看到说明"],
  game: ["a game in which the learner must hit a target value", "一个游戏，学习者要调出目标数值"],
  "3d": ["a 3D view, in WebGL, that turns when it is dragged", "一个用 WebGL 绘制的三维视图，可以拖动旋转"],
  code: ["a code playground with an editor and a button that runs it", "一个编程练习场，有编辑器和运行按钮"],
} satisfies Record<string, Words>;

export type PageKind = keyof typeof PAGE_KINDS;

const SLIDE_CONTRACT = `You design one teaching slide. Reply with JSON alone: {"background": {"type": "solid", "color": "#ffffff"}, "elements": [...]}.
The canvas is 1000 x 562 px, from the top left. Later elements paint on top. Every element has id, type, and the numbers left, top, width and height.
- text: content (HTML of p, span, strong, em; inline font-size, color, text-align), defaultColor. It has 10 px of padding, lines are 1.5 high, and it is not clipped. No LaTeX.
- shape: path (SVG), viewBox [w, h], fill.
- line: start and end [x, y] from left and top, color, points such as ["", "arrow"]. Its width is the stroke's, and it has no height.
- table: data (rows of {id, colspan, rowspan, text}), colWidths (shares), cellMinHeight.
- chart: chartType (bar, column, line, area, radar, pie, ring, scatter), data {labels, legends, series: [[numbers]]}, themeColors.
- latex: latex, color.
- image, video: src.`;

const PAGE_CONTRACT = `You build one interactive teaching page. Reply with a whole HTML document, from <!doctype html> to </html>.
Every control must change something that the learner can see. The page must fit a desktop, a tablet and a phone. Libraries may come from cdn.jsdelivr.net/npm or unpkg.com; nothing else can be fetched.
A variable NAME has an <input type="range" id="NAME-slider">. A quantity NAME has an element with id="NAME-display", which holds its value alone, to two decimals, and follows the sliders. Required terms and figures must be HTML or SVG text.`;

const AUDIENCES: Words[] = [
  ["pupils of about fourteen", "初中学生"],
  ["students in their last year of school", "高三学生"],
  ["first-year university students", "大学一年级学生"],
  ["adults who study by themselves", "自学的成年人"],
];
const STYLES: Words[] = [
  ["calm, with a light background and one accent colour", "简洁，浅色背景，只用一种强调色"],
  ["dark, with bright highlights", "深色背景，配以明亮的高亮色"],
  ["like a textbook, with cards and clear headings", "教科书风格，使用卡片和清晰的标题"],
  ["friendly, with warm colours and round corners", "亲切，暖色调，圆角"],
];

function lines(brief: Brief, form: Form, rng: Rng, asks: Words[]): string {
  const {
    title,
    idea,
    latex,
    variables: [first, second],
    quantities: [result],
    figures,
  } = brief;
  const data = figures.map(({ at, value }) => `${at} → ${value}`).join("; ");
  const [audience, style] = [rng.pick(AUDIENCES), rng.pick(STYLES)];
  const terms = termsOf(brief);
  const needs: Words[] = [
    [`Show these terms as written: ${terms.join("; ")}.`, `必须原样出现这些词语：${terms.join("；")}。`],
    [
      `Show these figures, ${withUnit(first)} → ${withUnit(result)}, for ${withUnit(second)} = ${second.value}: ${data}.`,
      `必须展示这些数据，${withUnit(first)} → ${withUnit(result)}，其中${withUnit(second)} = ${second.value}：${data}。`,
    ],
    ...asks.slice(1),
  ];
  const context: Words[] = [
    [`Audience: ${audience[0]}.`, `对象：${audience[1]}。`],
    [`Goal: the learner should be able to explain this. ${idea}`, `目标：学习者能够解释以下内容。${idea}`],
    [`The law, in LaTeX: ${latex}`, `规律（LaTeX）：${latex}`],
    [`Style: ${style[0]}.`, `风格：${style[1]}。`],
    [
      "Put the title at the top, the explanation near it, and give the most room to the data.",
      "标题放在顶部，说明紧随其后，把最大的空间留给数据。",
    ],
  ];
  const head: Words = [
    `${rng.pick(["Make", "Please build", "I need"])} ${asks[0][0]}. Topic: ${title}.`,
    `${rng.pick(["请制作", "帮我做", "我需要"])}${asks[0][1]}。主题：${title}。`,
  ];
  const all = [
    head,
    ...(form === "long" ? context : [context[1]]),
    ...rng.shuffle(needs),
    ["Write it in English.", "请全部使用中文。"],
  ];
  return all.map((line) => line[brief.lang === "en" ? 0 : 1]).join(form === "long" ? "\n" : " ");
}

const prompt = (system: string, user: string): Message[] => [
  { role: "system", content: system },
  { role: "user", content: user },
];

export function slidePrompt(brief: Brief, form: Form, rng: Rng): Message[] {
  const asks: Words[] = [
    ["a slide", "一页幻灯片"],
    ["Give the figures as text or in a table, and draw them in a chart too.", "数据要用文字或表格写出，并且画成图表。"],
  ];
  return prompt(SLIDE_CONTRACT, lines(brief, form, rng, asks));
}

export function pagePrompt(brief: Brief, form: Form, kind: PageKind, rng: Rng): Message[] {
  const sliders = brief.variables.map(
    ({ name, min, max, step, value, ...rest }): Words => [
      `Variable ${name}: ${withUnit(rest)}, from ${min} to ${max} in steps of ${step}, at first ${value}.`,
      `变量 ${name}：${withUnit(rest)}，从 ${min} 到 ${max}，步长 ${step}，初始值 ${value}。`,
    ],
  );
  const readouts = brief.quantities.map(
    ({ name, formula, ...rest }): Words => [
      `Quantity ${name}: ${withUnit(rest)} = ${formula}.`,
      `结果 ${name}：${withUnit(rest)} = ${formula}。`,
    ],
  );
  return prompt(PAGE_CONTRACT, lines(brief, form, rng, [PAGE_KINDS[kind], ...sliders, ...readouts]));
}
