import { valuesOf } from "../../dist/cli/commands/list.js";
import { callsOf } from "../../dist/core/messages.js";
import { listSelections } from "../../dist/envs/registry.js";
import { generate, listEnvironments } from "../../dist/index.js";
import { anchorOf, code, page, table } from "./markdown.mjs";

/** Where each kind is explained. */
const PAGES = {
  history: "[histories](histories.md)",
  mechanism: "[mechanisms](mechanisms.md)",
  courseware: "[slides](slides.md) and [pages](pages.md)",
  open: "[writing and role-play](open.md)",
  skill: "[skill tasks](skills.md)",
};
const LINES_AT_EACH_END = 2;

const kindOf = ({ name }) => name.split("/")[0];
const cut = (text, length) => ([...text].length > length ? `${[...text].slice(0, length).join("")}...` : text);

function excerpt(text) {
  const lines = text.split("\n").filter(Boolean);
  if (lines.length > 2 * LINES_AT_EACH_END + 1)
    lines.splice(LINES_AT_EACH_END, lines.length - 2 * LINES_AT_EACH_END, "...");
  return lines.map((line) => cut(line, 240)).join("\n");
}

async function exampleOf(env) {
  for await (const task of generate({ env, count: 1, jobs: 1 })) {
    const reply = await env.reference(task)({ messages: task.prompt, tools: task.tools });
    const calls = callsOf({ role: "assistant", ...reply }).map(
      ({ function: call }) => `${call.name} ${call.arguments}`,
    );
    const turn = cut([reply.content, ...calls].join(" ").replace(/\s+/g, " ").trim(), 160);
    return `\`\`\`text\n${excerpt(task.prompt.at(-1).content)}\n\n> ${turn}\n\`\`\``;
  }
}

const optionsOf = ({ options = {} }) =>
  Object.entries(options).map(([key, spec]) => [code(key), valuesOf(spec), `${spec.default ?? ""}`, spec.summary]);
const cheatsOf = ({ cheats }) => Object.keys(cheats).map(code);

/** What all of these environments have, and a function for what one has beyond that. */
function divide(envs, itemsOf) {
  const isCommon = (item) => envs.every((env) => itemsOf(env).map(String).includes(String(item)));
  return [itemsOf(envs[0]).filter(isCommon), (env) => itemsOf(env).filter((item) => !isCommon(item))];
}

async function kindSection(kind, envs, selections) {
  if (!PAGES[kind]) throw new Error(`Name the page that explains "${kind}" in scripts/docs/environments.mjs.`);
  const [options, ownOptions] = divide(envs, optionsOf);
  const [cheats, ownCheats] = divide(envs, cheatsOf);
  const optionTable = (rows) => table(["`--set`", "Values", "Default", "Meaning"], rows);
  const listed = (label, items) => items.length > 0 && `${label}: ${items.join(", ")}.`;
  const envSection = async (env) => [
    `### ${env.name}`,
    `${env.summary}. Levels 1 to ${env.levels}, version ${env.version}.`,
    optionTable(ownOptions(env)),
    listed(cheats.length > 0 ? "Further cheats" : "Cheats", ownCheats(env)),
    await exampleOf(env),
  ];
  return [
    `## ${kind}`,
    `See ${PAGES[kind]}.`,
    listed("Selections", selections.filter((name) => kindOf({ name }) === kind).map(code)),
    optionTable(options),
    listed("Cheats", cheats),
    await Promise.all(envs.map(envSection)),
  ];
}

export async function environmentsPage() {
  const envs = await listEnvironments();
  const selections = Object.keys(await listSelections());
  const kinds = [...new Set(envs.map(kindOf))].map((kind) => [kind, envs.filter((env) => kindOf(env) === kind)]);
  const linkTo = ({ name }) => `[${name.slice(name.indexOf("/") + 1)}](#${anchorOf(name)})`;
  return page(
    "# Environments",
    `There are ${envs.length} built in. \`gymsmith list ENV\` prints the options and policies of any, and \`--policy cheat:NAME\` plays a
cheat. Each example is the task of \`gymsmith generate ENV --count 1\`: the two ends of its last message and, after \`>\`, the
reference's first turn.`,
    table(
      ["Kind", "Environments"],
      kinds.map(([kind, members]) => [`[${kind}](#${kind})`, members.map(linkTo).join(", ")]),
    ),
    await Promise.all(kinds.map(([kind, members]) => kindSection(kind, members, selections))),
  );
}
