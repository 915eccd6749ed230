import type { Command } from "commander";
import type { OptionSpec } from "../../core/environment.ts";
import { InputError } from "../../core/errors.ts";
import { FORMAT } from "../../core/task.ts";
import { print, printJson, table } from "../terminal.ts";

export function valuesOf(spec: OptionSpec): string {
  if ("choices" in spec) return spec.choices.join(spec.type === "choice" ? " | " : ", ");
  if (spec.type === "integer") return `${spec.min} to ${spec.max}`;
  return spec.type === "boolean" ? "true | false" : spec.type.toUpperCase();
}

async function list(spec: string | undefined, flags: { json?: boolean; reward?: boolean }): Promise<void> {
  const { listEnvironments, listSelections, loadEnvironments } = await import("../../envs/registry.ts");
  const { scriptedPolicies } = await import("../../rollout/policies.ts");
  const envs = spec === undefined ? await listEnvironments() : await loadEnvironments(spec);
  if (flags.reward) {
    const graphs = new Set(envs.map(({ reward: { root, nodes } }) => JSON.stringify({ format: FORMAT, root, nodes })));
    if (graphs.size > 1) throw new InputError("these environments have different rewards; name one");
    const graph: unknown = JSON.parse([...graphs][0]);
    return flags.json ? printJson(graph) : print((await import("yaml")).stringify(graph).trimEnd());
  }
  if (flags.json) {
    for (const env of envs) {
      const { name, levels, summary, version, options = {} } = env;
      await printJson({ name, levels, summary, version, options, policies: Object.keys(scriptedPolicies(env)) });
    }
    return;
  }
  await print(
    table(
      [["ENVIRONMENT", "LEVELS", "SUMMARY"], ...envs.map(({ name, levels, summary }) => [name, `${levels}`, summary])],
      3,
    ),
  );
  if (spec === undefined) {
    const selections = Object.keys(await listSelections());
    if (selections.length > 0) await print(`\nSelections: ${selections.join(", ")}`);
    return print('\n"gymsmith list ENV" shows its options and scripted policies.');
  }
  for (const [key, option] of new Map(envs.flatMap((env) => Object.entries(env.options ?? {})))) {
    const fallback = option.default === undefined ? "" : ` (default: ${option.default})`;
    await print(`\n--set ${key}=${valuesOf(option)}\n    ${option.summary}${fallback}`);
  }
  await print(
    `\nScripted policies: ${[...new Set(envs.flatMap((env) => Object.keys(scriptedPolicies(env))))].join(", ")}`,
  );
}

export function listCommand(program: Command): void {
  program
    .command("list")
    .summary("show the environments, their options and policies")
    .description("show the environments, or the options and policies of some")
    .argument("[env]", "a name, a prefix or the path of a module")
    .option("--reward", "print the reward graph, to save and edit")
    .option("--json", "a line of JSON an environment")
    .action(list);
}
