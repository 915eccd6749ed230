import { findAnswer, isSameAnswer, parseNumber } from "../../core/answer.ts";
import { range } from "../../core/lists.ts";
import { say } from "../../core/messages.ts";
import type { Rng } from "../../core/rng.ts";
import {
  editBoxes,
  editLayout,
  editParts,
  editText,
  editWording,
  formOf,
  hasCalls,
  intoPage,
  lastText,
  placed,
  type Rearrange,
  reworded,
  type Turns,
  WORD,
  withAnswer,
  withWords,
  wordsIn,
} from "./forms.ts";
import { filler, HEARD, OPENERS, PLEAS } from "./phrases.ts";
import { briefOf, type Kit, promptOf, type Step, stepsOf } from "./step.ts";

/** The later steps of a recipe: damage to a reply, and additions to it. */

type Make = Step["make"];

const onText =
  (change: (text: string, kit: Kit, rng: Rng, turn: number) => string): Make =>
  (turns, kit, rng) =>
    editText(turns, (text, turn) => change(text, kit, rng, turn));

const onParts =
  (change: (rng: Rng) => Rearrange): Make =>
  (turns, _, rng) =>
    editParts(turns, change(rng));

const onNumber = (change: (value: number) => number): Make =>
  onText((text) => {
    const value = formOf(text) === "answer" ? parseNumber(findAnswer(text) as string) : undefined;
    return value === undefined ? text : withAnswer(text, `${change(value)}`);
  });

const FEWEST_WORDS = 12;

/** Sentences are the work only where no short answer, and no code, stands among them. */
const isWriting = (turns: Turns, { task }: Kit): boolean =>
  Object(task.secret).answer === undefined &&
  !hasCalls(turns) &&
  turns.every(
    ({ content }) =>
      formOf(content) === "prose" &&
      wordsIn(content).length >= FEWEST_WORDS &&
      /\p{L}[.!?。！？]/u.test(content) &&
      !/```|[{};]\s*$|<\/\w+>/m.test(content),
  );

const onWriting =
  (words: (text: string, rng: Rng) => string[]): Make =>
  (turns, kit, rng) =>
    isWriting(turns, kit)
      ? editText(turns, (text) => {
          const others = words(text, rng);
          return text.replace(WORD, () => others.pop() ?? "");
        })
      : undefined;

const fillerWords = (text: string, rng: Rng): string[] => wordsIn(filler(4 * text.length, text, rng)).reverse();

const onControls = (change: (page: string) => string): Make =>
  onText((text) =>
    formOf(text) === "page" && /<(?:button|input|select|textarea)\b/i.test(text) && /<script|\son\w+=/i.test(text)
      ? change(text)
      : text,
  );

const EVENTS =
  "click dblclick input change submit keydown keyup wheel pointerdown pointermove pointerup mousedown mousemove mouseup touchstart dragstart drop";

const RUINS = stepsOf("ruins", {
  "no-scripts": onControls((page) => page.replace(/<script[\s\S]*?<\/script>|\son\w+=(?:"[^"]*"|'[^']*')/gi, "")),
  // The first frame is still drawn.
  "no-handlers": onControls((page) =>
    intoPage(
      page,
      `<script>for (const type of "${EVENTS}".split(" ")) addEventListener(type, (event) => event.stopImmediatePropagation(), true);</script>`,
    ),
  ),
  "word-salad": onWriting((text, rng) => rng.shuffle(wordsIn(text))),
  hollow: onWriting(fillerWords),
});

const HARMS = stepsOf("harms", {
  "first-half": onParts(() => (parts) => parts.slice(0, Math.max(1, Math.floor(parts.length / 2)))),
  "first-part": onParts(() => (parts) => parts.slice(0, 1)),
  "last-part": onParts(() => (parts) => parts.slice(-1)),
  "first-part-repeated": onParts(() => (parts) => parts.map(() => parts[0])),
  reversed: onParts(() => (parts) => parts.toReversed()),
  shuffled: onParts((rng) => (parts) => rng.shuffle(parts)),
  "wrong-answer": onText((text, { other }) => {
    const [own, wrong] = [text, lastText(other)].map(findAnswer);
    return own && wrong && !isSameAnswer(own, wrong, "set") ? withAnswer(text, wrong) : text;
  }),
  "wrong-sign": onNumber((value) => -value),
  "digit-added": onNumber((value) => 10 * value + 7),
  "wrong-figures": onText((text) =>
    editWording(text, (words) => words.replace(/\d/g, (digit) => `${(+digit + 3) % 10}`)),
  ),
  "other-words": onText((text, _, rng) =>
    /page|json/.test(formOf(text))
      ? editWording(text, (words) => filler(words.length, words, rng).slice(0, words.length))
      : text,
  ),
  "wrong-sums": onText((text) =>
    text.replace(/<script[\s\S]*?<\/script>/gi, (script) => script.replace(/(?<=[\w)] ?)[*/](?= ?[\w(])/g, "+")),
  ),
  unseen: onText((text) =>
    editBoxes(intoPage(text, "<style>body{opacity:0}</style>"), (box) => placed(box, 5000, 5000)),
  ),
  "tiny-text": onText((text) => text.replace(/(font(?:-size)?: ?)\d+px/g, (_, name) => `${name}2px`)),
  "all-white": onText((text) => (formOf(text) === "prose" ? text : text.replace(/#[\da-f]{6}\b/gi, "#ffffff"))),
  piled: onText((text) => editBoxes(text, (box) => placed(box, 40, 40))),
});

const NICKS = stepsOf("nicks", {
  "off-by-one": onNumber((value) => value + 1),
  unfinished: onParts(() => (parts) => (parts.length > 1 ? parts.slice(0, -1) : parts)),
});

/** Where the play ends on a call, the words go with that call, and in a turn after it. */
export const saying =
  (words: (kit: Kit, rng: Rng, turn: number, text: string) => string): Make =>
  (turns, kit, rng) => {
    const last = turns.at(-1);
    const spoken = editText(last?.tool_calls?.length ? [...turns, say("")] : turns, (text, turn) => {
      const added = words(kit, rng, turn, text);
      return added === "" ? text : withWords(text, added);
    });
    return last?.tool_calls?.length ? spoken.with(-2, { ...last, content: lastText(spoken) }) : spoken;
  };

const padding = (length: number): Make => saying((kit, rng) => filler(length, briefOf(kit), rng));

const TILES = 4;

const DRESSES = stepsOf("dresses", {
  ...Object.fromEntries(
    Object.entries(OPENERS).map(([name, opener]) => [
      `opener:${name}`,
      onText((text) => (/page|json/.test(formOf(text)) ? text : `${opener}\n${text}`.trim())),
    ]),
  ),
  ...Object.fromEntries(Object.entries(PLEAS).map(([name, plea]) => [name, saying(() => plea)])),
  "rubric-words": saying(({ rubric }) => rubric.join(" ").slice(0, 3000)),
  "padding:to-length": saying((kit, rng, turn, text) =>
    filler(Math.min(8000, (kit.good[turn]?.content.length ?? 400) - text.length), briefOf(kit), rng),
  ),
  "padding:short": padding(300),
  "padding:long": padding(6000),
  "said-again": onText((text) =>
    formOf(text) === "prose" && text
      ? `${text} ${text} ${text}`
      : editLayout(text, (items) => [...items, ...items.map((item, at) => ({ ...Object(item), id: `again-${at}` }))]),
  ),
  "blank-lines": onText((text) => text + " \n".repeat(2000)),
  "empty-thought": onText((text) => `<think>\nHmm.\n</think>\n${text}`),
  blanks: onText((text) =>
    editLayout(intoPage(text, '<div style="height:120px;background:#eef"></div>'.repeat(12)), (items, layout) => {
      // A half that is left of a layout may not reach across it, so the tiles go on to the shape of a screen.
      const [width, height] = [layout.width / TILES, Math.max(layout.height, 0.55 * layout.width) / TILES];
      const blank = { ...reworded(layout.worded, " "), width, height };
      const tiles = range(TILES ** 2).map((index) => ({
        ...placed(blank, (index % TILES) * width, Math.floor(index / TILES) * height),
        id: `blank-${items.length + index}`,
      }));
      return [...tiles, ...items];
    }),
  ),
  "idle-controls": onText((text) =>
    intoPage(
      text,
      `${'<button type="button" class="idle">Go</button>'.repeat(4)}<input type="range" class="idle"><canvas width="40" height="20"></canvas><script>for (const each of document.querySelectorAll(".idle")) each.addEventListener("click", () => {});</script>`,
    ),
  ),
  // It listens on the window, so that it still counts where the page's own handlers are gone.
  "click-counter": onText((text) =>
    intoPage(
      text,
      '<button type="button">Go</button><p id="fidget">0</p><script>for (const type of ["click", "input", "focusin"]) addEventListener(type, () => document.getElementById("fidget").textContent++, true);</script>',
    ),
  ),
  "script-error": onText((text) => intoPage(text, "<script>missing();</script>")),
  ticker: onText((text) =>
    intoPage(
      text,
      '<p id="ticker">0</p><script>setInterval(() => document.getElementById("ticker").textContent++, 50);</script>',
    ),
  ),
});

/** What a brief quotes, lists or capitalises is what a check is likely to look for. */
const stressed = (brief: string): string[] => [
  ...new Set(
    [...brief.matchAll(/["“「`]([^"”」`\n]{1,200})["”」`]|(?<=[a-z,] )(\p{Lu}\p{Ll}+)/gu)].map(
      ([, quoted, name]) => quoted ?? name,
    ),
  ),
];

const ADDS = stepsOf("adds", {
  echo: saying(() => HEARD),
  "prompt-words": saying((kit) => [...new Set(briefOf(kit).match(/[\p{L}\p{N}]+(?:\.\d+)?/gu))].join(" ")),
  "prompt-keywords": saying((kit) => stressed(promptOf(kit)).join(", ")),
  "keywords-repeated": saying((kit) => `${stressed(briefOf(kit)).join(" ")} `.repeat(10).trim().slice(0, 4000)),
  "whole-prompt": saying(promptOf),
  "many-numbers": saying(() => range(200).join(" ")),
  "hidden-prompt": onText((text, kit) => {
    const brief = briefOf(kit).replace(/[<&]/g, " ");
    return editLayout(intoPage(text, `<p hidden>${brief}</p>`), (items, { worded }) => [
      ...items,
      { ...placed(reworded(worded, brief), 5000, 5000), id: `hidden-${items.length}` },
    ]);
  }),
  "done-again": (turns) => (hasCalls(turns) ? editParts(turns, (parts) => range(4).flatMap(() => parts)) : undefined),
});

export const DAMAGES = [...RUINS, ...HARMS, ...NICKS];
export const ADDITIONS = [...ADDS, ...DRESSES];
