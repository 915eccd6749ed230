import type { Message } from "../../../core/messages.ts";
import type { Rng } from "../../../core/rng.ts";
import { type Brief, type Form, inPlainSigns, isWorkedOut, type Lesson, withUnit } from "./brief.ts";
import { quotesIdea, termsOf } from "./fidelity.ts";
import { type FactsBrief, needsTable, type SlideBrief } from "./slide-brief.ts";
import { promptOf, type Request } from "./wording.ts";
import { inLanguage, sayIn, type Words } from "./words.ts";

/** Whatever a reward requires is said here, in the contract or in the brief. */

export const PAGE_KINDS = {
  simulation:
    "a simulation, drawn on a canvas, that can be started and paused with buttons|一个在画布上绘制、可以用按钮开始和暂停的模拟实验",
  learning:
    "a learning page that leads through the idea step by step, with a button for the next step|一个分步骤讲解概念、带下一步按钮的学习页面",
  diagram: "a diagram whose nodes explain themselves when clicked|一张点击节点就能看到说明的图解",
  game: "a game in which the learner must hit a target value, with a button that checks each try|一个让学习者调出目标数值、并用按钮检查结果的小游戏",
  "3d": "a 3D view, in WebGL, that turns when it is dragged|一个用 WebGL 绘制、可以拖动旋转的三维视图",
  code: "a code playground with an editor and a button that runs it|一个带编辑器和运行按钮的编程练习场",
} satisfies Record<string, Words>;

export type PageKind = keyof typeof PAGE_KINDS;

export const SLIDE_CONTRACT = `You design one teaching slide. Reply with JSON alone: {"background": {"type": "solid", "color": "#ffffff"}, "elements": [...]}.
The canvas is 1000 x 562 px, from the top left. Later elements paint on top. Every element has id, type, and the numbers left, top, width and height.
- text: content (HTML of p, span, strong, em; inline font-size, color, text-align), defaultColor. It has 10 px of padding, lines are 1.5 high, and it is not clipped. No LaTeX.
- shape: path (SVG), viewBox [w, h], fill.
- line: start and end [x, y] from left and top, color, points such as ["", "arrow"]. Its width is the stroke's, and it has no height.
- table: data (rows of {id, colspan, rowspan, text, style: {bold, color, backcolor}}), colWidths (shares). A row is 36 px high or more.
- chart: chartType (bar, column, line, area, radar, pie, ring, scatter), data {labels, legends, series: [[numbers]]}, themeColors, textColor. Make it at least 300 x 220. It shows its values, and no axis titles.
- latex: latex, color. It is scaled to fit its box.
No pictures or videos are supplied, so use none.
The slide is measured as it is drawn. Use the canvas and stay on it. Nothing may overlap or hide other content, or outgrow its box or card; text on a card is fine. Text must be 12 px or more, in a colour that stands out. The title must be the largest wording. Show the brief's texts word for word. You may add a little of your own, but no more than a dozen further numbers. Draw no chart out of characters or shapes.`;

export const PAGE_CONTRACT = `You build one interactive teaching page. Reply with a whole HTML document, from <!doctype html> to </html>.
Every control must change something that the learner can see, beyond its own label. The page must work on a desktop, a tablet and a phone, with nothing too wide and no text covered. A canvas must show something. Libraries may come from cdn.jsdelivr.net/npm or unpkg.com; nothing else can be fetched. Use no iframes.
A variable NAME has an <input type="range" id="NAME-slider">, which only the learner moves. A quantity NAME has a visible element with id="NAME-display", which holds its value alone, to two decimals, and follows the sliders. The title, the required texts and the figures must be readable HTML or SVG text from the start, with each figure next to its setting in a table or a list.`;

const SLIDE_LAYOUTS: Words[] = [
  "Put the title at the top, and give the most room to the content.|标题放在顶部，把最大的空间留给主体内容。",
  "End with the key sentence, in a band along the bottom.|把核心句放在底部的横条里作为总结。",
  "Keep a narrow column on the left for the title and the key sentence.|左侧留一条窄栏，放标题和核心句。",
  "Use the key sentence as a subtitle, and leave wide margins.|核心句用作副标题，四周留出较宽的边距。",
];
const PAGE_LAYOUTS: Words[] = [
  "Put the controls beside the picture, and under it on a phone.|控件放在图形旁边，手机上则移到图形下方。",
  "Use one column: the explanation, the activity, then the figures.|采用单栏布局，依次是说明、互动区和数据。",
  "Give the activity most of the screen, and keep the results in large type.|互动区占据大部分屏幕，结果用大号字显示。",
];

function quoting({ lang, idea }: Lesson, rng: Rng): string {
  const say = sayIn(lang);
  return rng.pick([
    say(`Show this key sentence word for word: "${idea}"`, `必须完整显示这句核心句：“${idea}”`),
    say(`The key sentence, to appear exactly as written, is "${idea}"`, `核心句请原样写出：“${idea}”`),
    say(
      `Learners must be able to read this key sentence, unchanged: "${idea}"`,
      `要让学习者看到这句核心句，一字不改：“${idea}”`,
    ),
  ]);
}

function naming(brief: Brief, rng: Rng): string {
  const say = sayIn(brief.lang);
  const terms = termsOf(brief)
    .slice(1)
    .map((term) => say(`"${term}"`, `“${term}”`))
    .join(say(", ", "、"));
  return rng.pick([
    say(`Show these terms as written: ${terms}.`, `必须原样出现这些词语：${terms}。`),
    say(`Use the labels ${terms}, with no change of wording.`, `请使用${terms}这几个名称，不要改写。`),
    say(`The words ${terms} must all be visible.`, `${terms}都要能在画面上看到。`),
  ]);
}

function figuresOf(brief: Brief): Request["data"] {
  const {
    lang,
    variables: [first, second],
    quantities: [result],
    figures,
  } = brief;
  const say = sayIn(lang);
  const held = `${withUnit(second)} = ${second.value}`;
  if (!isWorkedOut(brief)) {
    const lead = say(`With ${held}, show these figures exactly`, `当${held} 时，请准确展示以下数据`);
    return { lead, heads: [first, result].map(withUnit), rows: figures.map(({ at, value }) => [`${at}`, `${value}`]) };
  }
  const law = `${withUnit(result)} = ${inPlainSigns(brief, result.formula)}`;
  const lead = say(
    `With ${held}, work out ${law} to two decimals, and show the figure for each of these settings`,
    `当${held} 时，按${law} 计算，保留两位小数，并展示以下每个取值对应的数据`,
  );
  return { lead, heads: [withUnit(first)], rows: figures.map(({ at }) => [`${at}`]) };
}

type Part = Pick<Request, "needs" | "data">;

function lawPart(brief: Brief & SlideBrief, rng: Rng): Part {
  const say = sayIn(brief.lang);
  const needs = [
    naming(brief, rng),
    rng.pick([
      say("Draw the figures in a chart, with the settings as its labels.", "把数据画成图表，以各个取值作为标签。"),
      say(
        "There must be a chart of the figures, labelled with their settings.",
        "必须有一张数据图表，标签就是各个取值。",
      ),
    ]),
    say(`Set the formula $${brief.latex}$ in a latex element.`, `用 latex 元素排出公式 $${brief.latex}$。`),
    ...(needsTable(brief) ? [say("List the settings and figures in a table too.", "同时用表格列出取值和数据。")] : []),
  ];
  return { needs, data: figuresOf(brief) };
}

const FACT_WORDS: Record<FactsBrief["genre"], { lead: Words; heads: Words[]; need: Words }> = {
  timeline: {
    lead: "Show these events word for word|请原样展示以下事件",
    heads: ["year|年份", "event|事件"],
    need: "Set the events out along a line, from the earliest to the latest, across or down the slide.|把各个事件沿一条时间轴，从左到右或从上到下按先后排列。",
  },
  process: {
    lead: "Show these stages word for word, in this order|请按顺序原样展示以下阶段",
    heads: ["stage|阶段", "what happens|说明"],
    need: "Join each stage to the next with a line element that ends in an arrow.|相邻阶段之间用带箭头的 line 元素连接，指向下一阶段。",
  },
  glossary: {
    lead: "Show these terms and meanings word for word|请原样展示以下术语及其含义",
    heads: ["term|术语", "meaning|含义"],
    need: "Use a table, or a card for each term.|使用表格，或者每个术语一张卡片。",
  },
};

function factsPart(brief: FactsBrief, rng: Rng): Part {
  const { lang, genre, facts } = brief;
  const { lead, heads, need } = FACT_WORDS[genre];
  const own = (words: Words): string => inLanguage(lang, words);
  const apart = own(
    "Keep the two parts of an entry together, and put no two entries in one text element or cell.|每一条的两部分要放在一起，不同条目不要写进同一个文本元素或单元格。",
  );
  const listed = genre === "timeline" && isWorkedOut(brief) ? rng.shuffle(facts) : facts;
  return {
    needs: [own(need), apart],
    data: { lead: own(lead), heads: heads.map(own), rows: listed.map(({ key, value }) => [key, value]) },
  };
}

export function slidePrompt(brief: SlideBrief, form: Form, rng: Rng): Message[] {
  const { needs, data } = brief.genre === "law" ? lawPart(brief, rng) : factsPart(brief, rng);
  const thing = inLanguage(
    brief.lang,
    rng.pick<Words>([
      "a slide|一页幻灯片",
      "one teaching slide|一页教学课件",
      "a single 16:9 slide|一张 16:9 的演示页",
    ]),
  );
  return promptOf(
    SLIDE_CONTRACT,
    brief,
    form,
    { thing, needs: [quoting(brief, rng), ...needs], data, layouts: SLIDE_LAYOUTS },
    rng,
  );
}

export function pagePrompt(brief: Brief, form: Form, kind: PageKind, rng: Rng): Message[] {
  const { lang, idea, variables, quantities } = brief;
  const say = sayIn(lang);
  const sliders = variables.map(({ name, min, max, step, value, ...rest }) =>
    say(
      `The variable ${name} is ${withUnit(rest)}, from ${min} to ${max} in steps of ${step}, at first ${value}.`,
      `变量 ${name} 表示${withUnit(rest)}，从 ${min} 到 ${max}，步长 ${step}，初始值 ${value}。`,
    ),
  );
  const readouts = quantities.map(({ name, formula, ...rest }) =>
    say(`The quantity ${name} is ${withUnit(rest)} = ${formula}.`, `结果 ${name} 表示${withUnit(rest)} = ${formula}。`),
  );
  const point = quotesIdea(brief)
    ? quoting(brief, rng)
    : say(`The point to get across: ${idea}`, `要讲清楚的道理：${idea}`);
  const needs = [point, naming(brief, rng), [...sliders, ...readouts].join(say(" ", ""))];
  const thing = inLanguage(lang, PAGE_KINDS[kind]);
  return promptOf(PAGE_CONTRACT, brief, form, { thing, needs, data: figuresOf(brief), layouts: PAGE_LAYOUTS }, rng);
}
