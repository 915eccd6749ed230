import type { Message } from "../../../core/messages.ts";
import type { Rng } from "../../../core/rng.ts";
import type { Form, Lesson } from "./brief.ts";
import { inLanguage, sayIn, type Words } from "./words.ts";

/** Words a request in one of many voices and layouts. Briefs that all read alike make a group's rewards alike. */

export interface Request {
  /** What is to be made, as a noun phrase. */
  thing: string;
  /** What the reward measures, a sentence each. */
  needs: string[];
  /** The data: a sentence that leads to it, the heads of its columns, and its rows. */
  data: { lead: string; heads: string[]; rows: string[][] };
  /** Wishes that only a judge weighs. A long brief takes one. */
  layouts: Words[];
}

const AUDIENCES: Words[] = [
  "pupils of about fourteen|初中学生",
  "students in their last year of school|高三学生",
  "first-year university students|大学一年级学生",
  "adults who study by themselves|自学的成年人",
  "trainee teachers|师范生",
  "visitors to a museum|博物馆的观众",
  "an evening class with no background in the subject|零基础的夜校学员",
];
const OCCASIONS: Words[] = [
  "It opens a new unit, so assume nothing.|这是新单元的第一课，不要假定学生有基础。",
  "It is for revision in the week before an exam.|用于考前一周的复习。",
  "It will be projected in a large, bright room.|将在明亮的大教室里投影。",
  "Learners will go through it alone, with no teacher at hand.|学习者将独自使用，身边没有老师。",
  "It sums up a lesson in its last five minutes.|用于下课前五分钟的小结。",
];
const STYLES: Words[] = [
  "calm, with a light background and one accent colour|简洁，浅色背景，只用一种强调色",
  "dark, with bright highlights|深色背景，配以明亮的高亮色",
  "like a textbook, with cards and clear headings|教科书风格，使用卡片和清晰的标题",
  "friendly, with warm colours and round corners|亲切，暖色调，圆角",
  "like a newspaper graphic, in black, grey and one red|报纸信息图风格，黑灰为主，点缀红色",
  "like a chalkboard, in deep green with pale lettering|黑板风格，墨绿底色配浅色文字",
  "airy, in navy and teal on white, with no ornament|白底，深蓝配青绿，留白充足，不加装饰",
];
const LANGUAGE: Words[] = [
  "Write it in English.|请全部使用中文。",
  "All text must be in English.|所有文字都必须是中文。",
  "Use English throughout.|语言：简体中文。",
];

function openingOf({ lang, title }: Lesson, thing: string, audience: string, rng: Rng): string {
  const say = sayIn(lang);
  return rng.pick([
    say(`Make ${thing}. Its title is "${title}".`, `请制作${thing}，标题为“${title}”。`),
    say(
      `I teach ${audience}, and need ${thing}. Call it "${title}".`,
      `我的学生是${audience}，需要${thing}。标题用“${title}”。`,
    ),
    say(`Could you put together ${thing}? The title should be "${title}".`, `能帮我做${thing}吗？标题就叫“${title}”。`),
    say(
      `"${title}" is the title of our next lesson. Please build ${thing}.`,
      `下一课的标题是“${title}”，请据此设计${thing}。`,
    ),
    say(`Wanted: ${thing}. Title: "${title}".`, `需求：${thing}。标题：“${title}”。`),
  ]);
}

function dataOf({ lang }: Lesson, { lead, heads, rows }: Request["data"], form: Form, rng: Rng): string {
  const say = sayIn(lang);
  const joint = rng.pick([" → ", say(": ", "："), " | "]);
  const lines = rows.map((row) => row.join(joint));
  const key = say(` (${heads.join(joint)}):`, `（${heads.join(joint)}）：`);
  const inline = `${lead}${key}${say(" ", "")}${lines.join(say("; ", "；"))}${say(".", "。")}`;
  if (form === "short" || heads.length === 1) return inline;
  const table = [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  return rng.pick([
    inline,
    [lead + key, ...lines.map((line) => `  ${line}`)].join("\n"),
    [lead + say(":", "："), ...table].join("\n"),
  ]);
}

export function promptOf(contract: string, lesson: Lesson, form: Form, request: Request, rng: Rng): Message[] {
  const say = sayIn(lesson.lang);
  const [audience, occasion, style, layout, language] = [AUDIENCES, OCCASIONS, STYLES, request.layouts, LANGUAGE].map(
    (all) => inLanguage(lesson.lang, rng.pick(all)),
  );
  const prose = (sentences: string[]): string => sentences.join(say(" ", ""));
  const opening = openingOf(lesson, request.thing, audience, rng);
  const data = dataOf(lesson, request.data, form, rng);
  const needs = rng.shuffle([...request.needs, language]);
  const context = opening.includes(audience)
    ? [occasion]
    : [say(`It is for ${audience}.`, `面向${audience}。`), occasion];
  const looks = [say(`The look should be ${style}.`, `整体风格：${style}。`), layout];
  const sections = Object.entries({
    [say("Purpose", "用途")]: prose(context),
    [say("Content", "内容")]: data,
    [say("Requirements", "要求")]: needs.map((need) => `- ${need}`).join("\n"),
    [say("Design", "设计")]: prose(looks),
  });
  const layouts = {
    short: [prose([opening, data, ...needs]), prose([opening, ...needs, data]), [opening, data, ...needs].join("\n")],
    long: [
      [opening, ...sections.map(([head, body]) => `## ${head}\n${body}`)].join("\n\n"),
      [opening, ...rng.shuffle(sections).map(([head, body]) => `${say(`${head}:`, `【${head}】`)}\n${body}`)].join(
        "\n",
      ),
      [prose([opening, ...context]), data, prose(needs), prose(looks)].join("\n\n"),
      [
        prose([opening, ...looks]),
        [data, ...needs].map((need, index) => `${index + 1}. ${need}`).join("\n"),
        prose(context),
      ].join("\n\n"),
    ],
  };
  return [
    { role: "system", content: contract },
    { role: "user", content: rng.pick(layouts[form]) },
  ];
}
