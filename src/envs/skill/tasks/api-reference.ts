import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { ascending, casesOf, type Drawn, linesOf, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "api-reference-style",
  "What goes into our API reference, and how an entry is written. Use to build or update reference documentation.",
  `# API reference style

## What is documented

1. A function is public if its module's \`__all__\` names it and its docstring has no line \`Stability: experimental\`.
   Leave all others out of everything. A function's full name is \`module.function\`, without the package.
2. A public function with no docstring gets no entry. List its full name in \`undocumented.txt\`, which is sorted.
3. A public function whose docstring has a line \`Replaced by: NAME\` gets no entry either. It goes under \`Retired\`.

## The page

4. It starts with \`# Reference\`. The entries follow, and \`## Retired\` comes last. Sort every list of functions by
   full name. Use no backticks or other markup, and write nothing that is not asked for here.
5. An entry has the heading \`## FULL_NAME\`. Its first line is the docstring's first sentence, up to and with the first
   full stop, on one line.
6. Then comes a line for each parameter, in the signature's order, except those that start with an underscore:
   \`- name (TYPE, required)\` or \`- name (TYPE, default VALUE)\`. Where the default is None, write \`- name (TYPE, optional)\`.
7. Our readers are not all Python programmers. Write \`str\` as \`text\`, \`int\` as \`whole number\`, \`bool\` as \`switch\`, and
   \`list[T]\` as \`list of \` and the word for T. Leave out \`| None\`. Write the values True and False as \`on\` and \`off\`,
   and a string with no quotes.
8. Under \`Retired\`, each function has the line \`- FULL_NAME: use NAME\`.`,
);

const CASES = ["plain", "wrapped", "unlisted", "experimental", "bare", "retired"] as const;
const VERBS = ["load", "merge", "find", "export", "count", "verify", "archive", "sort", "copy"];
const NOUNS = ["records", "batches", "labels", "folders", "events", "reports"];

/** In the source, and in the reference. */
function parametersOf(rng: Rng): [code: string, line?: string][] {
  const [count, mode, isOn] = [rng.int(2, 90), rng.pick(["fast", "safe", "auto"]), rng.chance(0.5)];
  return [
    ["source: str", "- source (text, required)"],
    ["ids: list[int]", "- ids (list of whole number, required)"],
    [`limit: int = ${count}`, `- limit (whole number, default ${count})`],
    [`mode: str = "${mode}"`, `- mode (text, default ${mode})`],
    ["tags: list[str] | None = None", "- tags (list of text, optional)"],
    ["_depth: int = 0"],
    [`*, strict: bool = ${isOn ? "True" : "False"}`, `- strict (switch, default ${isOn ? "on" : "off"})`],
  ];
}

function draw(rng: Rng, level: number): Drawn {
  const modules = rng
    .sample(["store", "client", "queue", "index", "audit", "cache"], level + 1)
    .map((name) => ({ name, listed: [] as string[], code: [] as string[] }));
  const kinds = casesOf(rng, CASES, 4 * level ** 2);
  const names = rng.sample(
    VERBS.flatMap((verb) => NOUNS.map((noun) => `${verb}_${noun}`)),
    kinds.length,
  );
  const homes = range(kinds.length).map((at) => modules[at % modules.length]);
  const fullName = (at: number): string => `${homes[at].name}.${names[at]}`;
  const entries: { heading: string; lines: string[] }[] = [];
  const [retired, undocumented]: string[][] = [[], []];
  for (const [at, kind] of kinds.entries()) {
    const parameters = parametersOf(rng).filter(() => at === kinds.indexOf("plain") || rng.chance(0.4));
    const opening = `${names[at].replace("_", " the ").replace(/^./, (letter) => letter.toUpperCase())} that are`;
    const closing = `${rng.pick(["older", "newer"])} than ${rng.int(2, 60)} days.`;
    const successor = fullName(kinds.indexOf("plain"));
    const tag = { experimental: "Stability: experimental", retired: `Replaced by: ${successor}` }[kind as string];
    const summary = `${opening}${kind === "wrapped" ? "\n    " : " "}${closing} It is safe to call twice.`;
    const docstring = `    """${summary}\n\n    ${tag ?? "Stability: stable"}\n    """\n`;
    const signature = `${rng.pick(["def", "def", "async def"])} ${names[at]}(${parameters.map(([code]) => code).join(", ")})`;
    homes[at].code.push(
      `${signature}:\n${kind === "bare" ? "" : docstring}    return _call("${names[at]}", locals())\n`,
    );
    if (kind !== "unlisted") homes[at].listed.push(`"${names[at]}"`);
    if (kind === "bare") undocumented.push(fullName(at));
    if (kind === "retired") retired.push(`- ${fullName(at)}: use ${successor}`);
    if (kind === "plain" || kind === "wrapped")
      entries.push({
        heading: fullName(at),
        lines: [`${opening} ${closing}`, ...parameters.flatMap(([, line]) => line ?? [])],
      });
  }
  const sources = modules.map(({ name, listed, code }) => [
    `sdk/${name}.py`,
    [`from ._transport import _call\n\n__all__ = [${listed.join(", ")}]\n`, ...code].join("\n\n"),
  ]);
  return {
    instruction: `Build the API reference of the Python package in \`sdk/\` from its source.

Write it to \`docs/reference.md\`, in Markdown. Write \`docs/undocumented.txt\` with the functions that still need a docstring, one a line. Leave the source as it is.`,
    files: {
      ...Object.fromEntries(sources),
      "sdk/_transport.py":
        '__all__ = []\n\n\ndef _call(name, arguments):\n    return {"method": name, "params": arguments}\n',
    },
    checks: [
      {
        type: "sections",
        path: "docs/reference.md",
        sections: [
          { heading: "Reference", lines: [] },
          ...entries.sort((a, b) => ascending(a.heading, b.heading)),
          { heading: "Retired", lines: retired.sort() },
        ],
      },
      { type: "file", path: "docs/undocumented.txt", equals: linesOf(undocumented.sort()) },
    ],
  };
}

export default builtIn({
  name: "api-reference",
  summary: "Build an API reference from Python source, in the house style",
  category: "documentation/technical-docs",
  skill,
  ...scriptsOf(String.raw`
import ast, re
from pathlib import Path

functions = {}
for path in Path("sdk").glob("*.py"):
    body = ast.parse(path.read_text()).body
    listed = next(ast.literal_eval(node.value) for node in body if isinstance(node, ast.Assign))
    functions |= {f"{path.stem}.{node.name}": node for node in body if getattr(node, "name", None) in listed}

def line_of(parameter, default):
    kind, need = ast.unparse(parameter.annotation), "required"
    if default:
        need = "optional" if default.value is None else f"default {default.value}"
    if rule("plain words"):
        kind = re.sub(r"list\[(\w+)\]", r"list of \1", kind.removesuffix(" | None"))
        kind = re.sub("str|int|bool", lambda found: dict(str="text", int="whole number", bool="switch")[found[0]], kind)
        need = need.replace("True", "on").replace("False", "off")
    return f"- {parameter.arg} ({kind}, {need})"

page, retired, undocumented = ["# Reference"], [], []
for name, node in sorted(functions.items()):
    text, args = ast.get_docstring(node), node.args
    if not text:
        undocumented.append(name)
    elif rule("experimental") and "Stability: experimental" in text:
        continue
    elif rule("retired") and (found := re.search("Replaced by: (.*)", text)):
        retired.append(f"- {name}: use {found[1]}")
    else:
        summary = text.split(".")[0] + "." if rule("first sentence") else text.split("\n\n")[0]
        defaults = [None] * (len(args.args) - len(args.defaults)) + args.defaults + args.kw_defaults
        pairs = [pair for pair in zip(args.args + args.kwonlyargs, defaults) if not (rule("private") and pair[0].arg[0] == "_")]
        page += ["", f"## {name}", "", " ".join(summary.split()), "", *(line_of(*pair) for pair in pairs)]
Path("docs").mkdir(exist_ok=True)
Path("docs/reference.md").write_text("\n".join([*page, "", "## Retired", "", *retired, ""]))
Path("docs/undocumented.txt").write_text("\n".join([*undocumented, ""]))`),
  draw,
});
