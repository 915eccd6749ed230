import { InputError, quote } from "../../../core/errors.ts";
import { domTools } from "../../../envs/courseware/page/inside/dom.ts";
import { withPage } from "../../../envs/courseware/page/probe.ts";
import { describer } from "../inside/describe.ts";
import { hasSeams, lengthOf, type Span } from "../lines.ts";
import { type Excerpt, MARK, type Medium, type Picked, pickSchema, SELECTED, type Selection } from "../medium.ts";
import { guardOf } from "./harm.ts";
import { Markup, type Tag } from "./markup.ts";
import { Scripts } from "./scripts.ts";
import { styleRulesOf, stylesFor } from "./styles.ts";

const ELEMENT_CHARACTERS = 8000;
const ANCESTOR_CHARACTERS = 1000;
const NEARBY_CHARACTERS = 120;
const NO_SCRIPTS = `<meta http-equiv="Content-Security-Policy" content="script-src 'none'">`;

const selectorsOf = (markup: Markup): string[] => styleRulesOf(markup).map(({ selector }) => selector);

/** A long span without its middle. */
function endsOf({ start, end }: Span, characters: number): Span[] {
  if (lengthOf({ start, end }) <= characters) return [{ start, end }];
  return [
    { start, end: start + 0.8 * characters },
    { start: end - 0.2 * characters, end },
  ];
}

/** The functions that its `on...` attributes call, and those of the elements in it. */
function handlersOf(markup: Markup, { start, end }: Tag): string[] {
  return markup.tags
    .filter((tag) => tag.start >= start && tag.start < end)
    .flatMap(({ attributes }) => [...attributes].filter(([name]) => name.startsWith("on")))
    .flatMap(([, code]) => code.match(/[\w$]+(?=\s*\()/g) ?? []);
}

function select(source: string, picked: Picked, say: string): Selection {
  const markup = new Markup(source);
  const tag = markup.tags.find(({ start }) => start === picked.at);
  if (!tag && picked.at !== undefined) throw new InputError("the page has no such element; select it again");
  const selected = picked.isMade ? undefined : tag;
  const [rules, scripts] = [styleRulesOf(markup), new Scripts(markup)];
  const names = [
    ...picked.names,
    ...(selected ? handlersOf(markup, selected) : []),
    ...picked.inner.map((selector) => selector.slice(1)),
  ];
  // A script may put an id together, as from "length" and "-slider", or look for a tag.
  const stems = picked.names.flatMap((name) => name.split("-").slice(0, -1).join("-") || []);
  const tagName = /^<([\w-]+)/.exec(picked.html)?.[1];
  const isWritten = picked.text === "" || (selected && markup.textOf(selected).includes(picked.text));
  const texts = [
    ...(isWritten || picked.text.length < 3 ? [] : [picked.text.slice(0, 40)]),
    ...[...say.matchAll(/["“`]([^"”`]{3,})["”`]/g)].map(([, quoted]) => quoted),
    ...[...stems, ...(tagName ? [tagName] : [])].flatMap((word) => [`"${word}"`, `'${word}'`]),
  ];
  const labelled = (label: string, spans: Span[]): Excerpt[] => spans.map(({ start, end }) => ({ start, end, label }));
  const own = tag ?? { start: 0, end: source.length };
  const isOwn = !picked.isMade;
  const around = isOwn ? [{ start: own.start - NEARBY_CHARACTERS, end: own.end + NEARBY_CHARACTERS }] : [];
  const excerpts = [
    ...(isOwn ? labelled(SELECTED, endsOf(own, ELEMENT_CHARACTERS)) : []),
    ...labelled("style", stylesFor(markup, rules, picked.matches, picked.names)),
    ...labelled("a syntax error is near here", scripts.errors),
    ...labelled("script", scripts.partsFor(names, texts)),
    ...(isOwn ? [] : labelled("its nearest ancestor in the source", endsOf(own, ANCESTOR_CHARACTERS))),
    ...labelled("around it", [
      ...around.flatMap((span) => [
        { start: span.start, end: own.start },
        { start: own.end, end: span.end },
      ]),
      ...(selected?.parent ? [selected.parent.opening] : []),
    ]),
  ];
  const now = isOwn
    ? `As the page runs, the selected element reads ${quote(picked.text, 200)}.`
    : `The selected element is not in the source: a script or the browser makes it. It is now:\n${picked.html}`;
  return {
    target: selected,
    excerpts,
    cuts: selected ? [selected.start, selected.end] : [],
    seams: [
      ...markup.seams,
      ...scripts.seams,
      ...rules.flatMap((rule) => [rule, ...(hasSeams(rule) ? rule.declarations : [])]).map(({ start }) => start),
      ...rules.map(({ end }) => end),
    ],
    notes: isOwn && isWritten ? [] : [now],
    guard: guardOf(markup, picked, selected),
  };
}

/** In the running page, on the probe's clock: what scripts make can be selected, and is the same each time. */
async function find(source: string, selector: string, signal?: AbortSignal): Promise<Picked> {
  const markup = new Markup(source);
  const tools = `(${describer})((${domTools})(), ...${JSON.stringify([MARK, selectorsOf(markup)])})`;
  const search = (html: string): Promise<string | undefined> =>
    withPage<string | undefined>(
      { html, signal },
      "desktop",
      ({ acted }) => acted.tab.evaluate("isolated", `JSON.stringify(${tools}.search(${JSON.stringify(selector)}))`),
      () => undefined,
    );
  const html = markup.marked();
  // A page that hangs can still be repaired.
  const answer =
    (await search(html)) ?? (await search(html.slice(0, markup.top) + NO_SCRIPTS + html.slice(markup.top)));
  if (answer === undefined) throw new Error("the browser cannot load the page, even without its scripts");
  const found: unknown = JSON.parse(answer);
  if (typeof found === "string") throw new InputError(`--select ${quote(selector, 200)} ${found}`);
  return pickSchema.parse(found);
}

export const medium: Medium = {
  name: "page",
  vet(source) {
    if (!/<[a-z][^<>]*>/i.test(source)) throw new InputError("neither an HTML page nor a slide in JSON");
  },
  find,
  async preview(source) {
    const { standalone } = await import("../../../envs/courseware/page/standalone.ts");
    const markup = new Markup(source);
    return { html: await standalone(markup.marked()), selectors: selectorsOf(markup) };
  },
  select,
};
