import type { Command } from "commander";
import { InputError } from "../../core/errors.ts";
import type { Metrics } from "../../train/figures.ts";
import { integer, setting } from "../flags.ts";
import { stopOnInterrupt } from "../interrupt.ts";
import { print, printJson, table, tell, warn } from "../terminal.ts";

interface Flags {
  out?: string;
  seed?: number;
  set?: Record<string, string>;
  python?: string;
  dryRun?: boolean;
  schema?: boolean;
  json?: boolean;
}

const QUIET_MS = 5000;

function describe(metrics: Metrics, steps: number): string {
  const { stage, stageStep, loss, reward, flatGroups, entropy, kl, heldOut, unscored, fault } = metrics;
  const shown = { ...(reward === undefined && { loss }), reward, flat: flatGroups, entropy, kl, "held out": heldOut };
  const figures = Object.entries(shown).flatMap(([name, value]) =>
    value === undefined ? [] : `${name} ${value.toFixed(3)}`,
  );
  return [`${stage} ${stageStep}/${steps}`, ...figures, ...(unscored ? [`${unscored} unscored: ${fault}`] : [])].join(
    "  ",
  );
}

async function listRecipes(isJson = false): Promise<void> {
  const { builtInRecipes, readRecipe } = await import("../../train/read-recipe.ts");
  const rows: string[][] = [];
  for (const name of builtInRecipes()) rows.push([name, (await readRecipe(name)).summary ?? ""]);
  if (isJson) for (const [name, summary] of rows) await printJson({ name, summary });
  else await print(table(rows, 2));
}

async function trainRecipe(recipe: string | undefined, flags: Flags): Promise<void> {
  if (flags.schema) return printJson((await import("../../train/recipe.ts")).recipeJsonSchema());
  if (recipe === undefined) return listRecipes(flags.json);
  const { checkRecipe, train } = await import("../../train/index.ts");
  const { out, json } = flags;
  const options = { ...flags, recipe, signal: stopOnInterrupt(), onNote: tell, onWarning: warn };
  if (flags.dryRun) {
    const checked = await checkRecipe(options);
    return json ? printJson(checked) : print((await import("yaml")).stringify(checked).trimEnd());
  }
  if (out === undefined) throw new InputError("give the run's folder with --out, or check the recipe with --dry-run");
  let shownAt = Number.NEGATIVE_INFINITY;
  const onStep = (metrics: Metrics, steps: number): void => {
    if (performance.now() - shownAt < QUIET_MS && metrics.heldOut === undefined && metrics.stageStep < steps) return;
    shownAt = performance.now();
    tell(describe(metrics, steps));
  };
  const last = await train({ ...options, out, onStep });
  const score = last.heldOut === undefined ? "" : `, and scores ${last.heldOut.toFixed(3)} on held-out tasks`;
  if (json) await printJson({ run: out, ...last });
  else await print(`${out} has taken ${last.step} steps${score}. Next: gymsmith run TASKS --policy checkpoint:${out}`);
}

export function trainCommand(program: Command): void {
  program
    .command("train")
    .summary("train a model by a recipe of SFT, GRPO and ECHO stages")
    .description("train a model by a recipe of SFT, GRPO and ECHO stages; the same command again resumes")
    .argument("[recipe]", "a YAML file, or a built-in name such as quickstart; without one, lists the built-in recipes")
    .option("--out <dir>", "the run's folder")
    .option("--seed <n>", "of the weights, the tasks and the samples (default: 0)", integer)
    .option("--set <path=value>", "changes the recipe, such as stages.grpo.steps=100", setting)
    .option("--python <path>", "one with torch, transformers and peft (default: GYMSMITH_PYTHON, or found, or set up)")
    .option("--dry-run", "check the recipe, its tasks and its data, and print it whole")
    .option("--schema", "print the JSON Schema of a recipe")
    .option("--json", "print the last step's metrics as JSON")
    .action(trainRecipe);
}
