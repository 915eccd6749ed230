import { Help } from "commander";
import { createProgram } from "../../dist/cli/program.js";
import { anchorOf, code, page, sentence, table } from "./markdown.mjs";

const INTRODUCTION = `\`gymsmith COMMAND --help\` prints the same flags. Results go to stdout, and progress and warnings to stderr. \`--json\` prints
a line of JSON an item.

| Exit status | Meaning |
| --- | --- |
| 0 | Done. |
| 1 | A check failed, or some work is left: unscored rollouts, awaited replies, a cap, Ctrl-C, a full disk. |
| 2 | Bad usage or bad input. The message names the place, and the way out. \`GYMSMITH_DEBUG=1\` adds the stack. |

An environment, \`ENV\`, is a [name](environments.md) (\`history/quest\`), a prefix (\`history\`), a selection (\`mechanism/train\`), the path of
[a module](guides/environment.md) or of [a world or skin](synth.md), [\`openenv:URL\`](openenv.md), or several of these with commas.`;

/** Where each command is explained. A subcommand that is not named here goes with its parent. */
const PAGES = {
  demo: "../README.md",
  list: "environments.md",
  new: "guides/environment.md",
  generate: "runs.md#generate",
  run: "runs.md#run",
  worker: "cluster.md",
  score: "runs.md#score",
  play: "runs.md#play",
  report: "runs.md#report",
  view: "viewer.md",
  audit: "audit.md",
  train: "training.md",
  drift: "training.md#drift",
  monitor: "evolve.md#monitor",
  evolve: "evolve.md#evolve",
  calibrate: "calibrate.md",
  export: "export.md",
  import: "harbor.md#import",
  serve: "serving.md#serve",
  mcp: "serving.md#mcp",
  probe: "pages.md",
  slide: "slides.md",
  course: "courses.md",
  "course index": "courses.md#scaffolds",
  "course dataset": "course-data.md#the-dataset",
  "course suite": "course-data.md#the-suite",
  "course report": "course-data.md#the-suite",
  "course edit": "editing.md",
  skill: "skills.md#a-task-for-your-own-skill",
  "skill read": "skill-cards.md",
  "skill contrast": "skills.md#does-the-skill-help",
  synth: "synth.md",
  quantize: "check-server.md#quantize",
  "check-server": "check-server.md",
  doctor: "install.md#doctor",
};

const help = new Help();
const nameOf = (command) => (command.parent.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const escaped = (text) => text.replace(/[<*]/g, "\\$&");

function pageOf(command) {
  const found = PAGES[nameOf(command)] ?? PAGES[command.parent.name()];
  if (!found) throw new Error(`Name the page that explains "${nameOf(command)}" in scripts/docs/commands.mjs.`);
  return found;
}

function flagRow(option) {
  return [code(option.flags), `${option.mandatory ? "**Required:** " : ""}${escaped(help.optionDescription(option))}`];
}

function groupsOf({ options }) {
  return [...new Set(options.map((option) => option.helpGroupHeading))].map((heading) => ({
    heading: heading?.replace(/:$/, ""),
    rows: options.filter((option) => option.helpGroupHeading === heading).map(flagRow),
  }));
}

/** The groups of flags that several commands have word for word, one for each heading. */
function sharedGroups(commands) {
  const groups = commands.flatMap(groupsOf).filter(({ heading }) => heading);
  const uses = (group) => groups.filter((other) => isSame(group, other)).length;
  const leastUsedFirst = groups.filter((group) => uses(group) > 1).toSorted((a, b) => uses(a) - uses(b));
  return [...new Map(leastUsedFirst.map((group) => [group.heading, group])).values()];
}

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function commandSection(command, shared) {
  const groups = groupsOf(command);
  const isShared = (group) => shared.some((other) => isSame(group, other));
  const links = groups.filter(isShared).map(({ heading }) => `[${heading}](#${anchorOf(heading)})`);
  const rows = [
    ...command.registeredArguments.map((each) => [code(each.name()), escaped(help.argumentDescription(each))]),
    ...groups.filter((group) => !isShared(group)).flatMap((group) => group.rows),
  ];
  return [
    `## ${nameOf(command)}`,
    `${code(help.commandUsage(command))} ([more](${pageOf(command)}))`,
    table(["Takes", "Meaning"], rows),
    links.length > 0 && `Shared flags: ${links.join(", ")}.`,
  ];
}

export function commandsPage() {
  const commands = leavesOf(createProgram());
  const shared = sharedGroups(commands);
  const summaryOf = (command) => [
    `[${code(nameOf(command))}](#${anchorOf(nameOf(command))})`,
    escaped(sentence(command.description())),
  ];
  return page(
    "# Commands",
    INTRODUCTION,
    table(["Command", "Does"], commands.map(summaryOf)),
    commands.map((command) => commandSection(command, shared)),
    "## Shared flags",
    "[Models](models.md) explains these.",
    shared.map(({ heading, rows }) => [`### ${heading}`, table(["Flag", "Meaning"], rows)]),
  );
}
