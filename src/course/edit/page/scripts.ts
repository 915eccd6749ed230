import { type AnyNode, parse, parseExpressionAt } from "acorn";
import { hasSeams, lengthOf, linesOf, type Span } from "../lines.ts";
import { mentions, within } from "../relevance.ts";
import type { Markup } from "./markup.ts";

/** A statement or a function: small enough to show whole. */
interface Part extends Span {
  text: string;
  /** The variables that it reads or sets, and those that it declares. */
  uses: Set<string>;
  declares: string[];
  /** Each name that it gives to the result of a call, such as `ctx` to `canvas.getContext("2d")`. */
  aliases: [name: string, call: string][];
}

const LARGEST_PART = 1200;
const LARGEST_FUNCTION = 4000;
const SCRIPT_CHARACTERS = 6000;
/** Of those, for what the parts that name the element make use of. */
const HELPER_CHARACTERS = 1500;
const LONGEST_ALIAS = 160;
const AROUND_AN_ERROR = 200;
const BLOCK = /^(?:Program|BlockStatement|ClassBody)$/;
const LIST = /^(?:(?:Object|Array|Sequence)Expression|VariableDeclaration|SwitchStatement|SwitchCase)$/;

const isNode = (value: unknown): value is AnyNode => typeof Object(value).type === "string" && "end" in Object(value);
const childrenOf = (node: AnyNode): AnyNode[] => Object.values(node).flat().filter(isNode);

function nodesIn(root: AnyNode): AnyNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** The tree, or else the furthest place that a reader came to. */
function treeOf(code: string): { tree?: AnyNode; errorAt?: number } {
  let errorAt = 0;
  const readers = [
    () => parse(code, { ecmaVersion: "latest", sourceType: "module" }),
    () => parse(code, { ecmaVersion: "latest" }),
    // The widget's configuration is JSON.
    () => parseExpressionAt(code, code.search(/^\s*[{[]/) === 0 ? 0 : code.length, { ecmaVersion: "latest" }),
  ];
  for (const read of readers) {
    try {
      return { tree: read() };
    } catch (error) {
      const { pos = 0 } = error as { pos?: number };
      // The reader of JSON starts at the end of anything else.
      if (pos < code.length) errorAt = Math.max(errorAt, pos);
    }
  }
  return { errorAt };
}

function nameIn(node: AnyNode | null | undefined): string[] {
  if (node?.type === "MemberExpression") return nameIn(node.property);
  return node?.type === "Identifier" ? [node.name] : [];
}

/** What a node gives a name to, with that name. */
function bindingOf(node: AnyNode): [name?: AnyNode | null, value?: AnyNode | null] {
  if (node.type === "VariableDeclarator") return [node.id, node.init];
  if (node.type === "AssignmentExpression") return [node.left, node.right];
  if (node.type === "FunctionDeclaration") return [node.id, node];
  const isField = node.type === "Property" || node.type === "PropertyDefinition" || node.type === "MethodDefinition";
  return isField ? [node.key, node.value] : [];
}

/** A large node is split into its children, which opens up a wrapper around the whole script. */
function piecesOf(root: AnyNode): AnyNode[] {
  const [pieces, waiting]: AnyNode[][] = [[], [root]];
  for (const node of waiting) {
    const limit = bindingOf(node)[1]?.type.includes("Function") ? LARGEST_FUNCTION : LARGEST_PART;
    const isWrapper = node.type === "Program" || lengthOf(node) > limit;
    const children = isWrapper ? childrenOf(node) : [];
    if (children.length === 0) pieces.push(node);
    for (const child of children) waiting.push(child);
  }
  return pieces.sort((a, b) => a.start - b.start);
}

/** Around each statement of a long block, and before each further item of a long list. */
function seamsIn(root: AnyNode): number[] {
  return nodesIn(root)
    .filter((node) => node === root || hasSeams(node))
    .flatMap((node) => {
      const children = childrenOf(node);
      if (BLOCK.test(node.type)) return children.flatMap(({ start, end }) => [start, end]);
      return LIST.test(node.type) ? children.slice(1).map(({ start }) => start) : [];
    });
}

/** A page's own scripts, in parts, the shortest script first: a long one may be a library. */
export class Scripts {
  readonly seams: number[] = [];
  /** Around each syntax error. Nothing else would lead the model there. */
  readonly errors: Span[] = [];
  readonly #parts: Part[] = [];

  constructor(markup: Markup) {
    for (const { content, attributes } of markup
      .named("script")
      .sort((a, b) => lengthOf(a.content) - lengthOf(b.content))) {
      const code = markup.textOf(content);
      const { tree, errorAt } = treeOf(code);
      if (errorAt !== undefined && /^$|module|javascript/.test(attributes.get("type") ?? "")) {
        const at = content.start + errorAt;
        this.errors.push({
          start: Math.max(content.start, at - AROUND_AN_ERROR),
          end: Math.min(content.end, at + AROUND_AN_ERROR),
        });
      }
      const add = ({ start, end }: Span, found: Pick<Part, "uses" | "declares" | "aliases">): void => {
        const text = code.slice(start, end);
        this.#parts.push({ start: content.start + start, end: content.start + end, text, ...found });
      };
      // A script that cannot be parsed may be just what is to be repaired.
      if (!tree) for (const line of linesOf(code)) add(line, { uses: new Set(), declares: [], aliases: [] });
      for (const seam of tree ? seamsIn(tree) : []) this.seams.push(content.start + seam);
      for (const piece of tree ? piecesOf(tree) : []) {
        const nodes = nodesIn(piece);
        const own = piece.type === "VariableDeclaration" ? piece.declarations : [piece];
        const aliases = nodes.map(bindingOf).flatMap(([name, value]): Part["aliases"] => {
          const isCall = /^(?:Call|New)Expression$/.test(value?.type ?? "");
          if (!value || !isCall || lengthOf(value) > LONGEST_ALIAS) return [];
          return nameIn(name).map((alias) => [alias, code.slice(value.start, value.end)]);
        });
        const uses = new Set(nodes.flatMap((node) => (node.type === "Identifier" ? node.name : [])));
        add(piece, { uses, declares: own.flatMap((node) => nameIn(bindingOf(node)[0])), aliases });
      }
    }
  }

  /** The parts that hold one of `names` or `texts`, then those that use a variable for it, then what these call. */
  partsFor(names: string[], texts: string[]): Span[] {
    const parts = this.#parts;
    const isNamed = (text: string): boolean => names.some((name) => mentions(text, name));
    const naming = [
      ...texts.flatMap((wanted) => parts.filter(({ text }) => text.includes(wanted))),
      ...names.flatMap((name) => parts.filter(({ text }) => mentions(text, name))),
    ];
    const aliases = parts.flatMap((part) => part.aliases);
    const direct = new Set(aliases.filter(([, call]) => isNamed(call)).map(([alias]) => alias));
    const derived = aliases.filter(([, call]) => direct.has(/([\w$]+)\.getContext\(/.exec(call)?.[1] ?? ""));
    const variables = [...direct, ...derived.map(([alias]) => alias)];
    const using = parts.filter(({ uses }) => variables.some((variable) => uses.has(variable)));
    const chosen = within(SCRIPT_CHARACTERS - HELPER_CHARACTERS, [...naming, ...using]);
    const helpers = chosen.flatMap(({ uses }) =>
      parts.filter((part) => !chosen.includes(part) && part.declares.some((name) => uses.has(name))),
    );
    const room = SCRIPT_CHARACTERS - chosen.reduce((total, part) => total + lengthOf(part), 0);
    return [...chosen, ...within(Math.min(room, 2 * HELPER_CHARACTERS), helpers)];
  }
}
