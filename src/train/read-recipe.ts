import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { InputError, unknownChoice } from "../core/errors.ts";
import { parseStored } from "../core/formats.ts";
import { isJsonObject } from "../core/json.ts";
import { readText } from "../core/jsonl.ts";
import { lookup } from "../core/lists.ts";
import { parseYaml } from "../core/yaml.ts";
import { isModulePath } from "../envs/registry.ts";
import { findCheckpoint } from "../models/learner/checkpoint.ts";
import {
  EVOLVE_FILES,
  type Recipe,
  type RecipeInput,
  recipeJsonSchema,
  recipeSchema,
  type TaskSource,
} from "./recipe.ts";

const BUILT_IN = fileURLToPath(new URL("../../recipes", import.meta.url));
const YAML = { merge: true };

export const builtInRecipes = (): string[] => readdirSync(BUILT_IN).map((file) => file.replace(/\.yaml$/, ""));

function fileOf(recipe: string): string {
  // A run's folder may well have the name of its recipe.
  if (statSync(recipe, { throwIfNoEntry: false })?.isDirectory() === false) return recipe;
  if (builtInRecipes().includes(recipe)) return join(BUILT_IN, `${recipe}.yaml`);
  if (/[./]/.test(recipe)) return recipe;
  throw new InputError(`${unknownChoice("recipe", recipe, builtInRecipes())} Or give the path of a YAML file.`);
}

const nameOf = (stage: unknown): string => String(Object(stage).name ?? Object(stage).type);

/** A step of the path is a key, or a stage's name or place. Null takes a setting out. */
function override(recipe: unknown, path: string, value: unknown): void {
  const keys = path.split(".");
  let holder = recipe;
  for (const [depth, given] of keys.entries()) {
    if (holder === null || typeof holder !== "object" || given === "__proto__")
      throw new InputError(`--set ${path}: ${keys.slice(0, depth).join(".") || "the recipe"} has no parts`);
    let key = given;
    if (Array.isArray(holder) && !(/^\d+$/.test(key) && Number(key) <= holder.length)) {
      const names = holder.map((item, index) => (keys[0] === "stages" && depth === 1 ? nameOf(item) : `${index}`));
      if (!names.includes(key)) throw new InputError(`--set ${path}: ${unknownChoice("entry", key, names)}`);
      key = `${names.indexOf(key)}`;
    }
    const record = holder as Record<string, unknown>;
    if (depth < keys.length - 1) holder = record[key] = lookup(record, key) ?? {};
    else if (value !== null) record[key] = value;
    else if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete record[key];
  }
}

/** Names the nearest known key, and says where a stage's setting belongs. */
function refuseUnknownKeys(place: string, value: unknown): void {
  const issue = recipeSchema.safeParse(value).error?.issues.find(({ code }) => code === "unrecognized_keys");
  if (issue?.code !== "unrecognized_keys") return;
  let [schema, part] = [Object(recipeJsonSchema()), Object(value)];
  const { oneOf: stages } = schema.properties.stages.items;
  for (const key of issue.path) {
    [schema, part] = [schema.items ?? schema.properties[key], part[key]];
    schema = schema.oneOf?.find((kind: typeof schema) => kind.properties.type.const === part.type) ?? schema;
  }
  const [key] = issue.keys;
  const where = issue.path.length > 0 ? ` in ${issue.path.join(".")}` : "";
  if (!where && stages.some((kind: typeof schema) => Object.hasOwn(kind.properties, key)))
    throw new InputError(`${place}: "${key}" is a setting of a stage; with --set, write stages.NAME.${key}`);
  throw new InputError(`${place}${where}: ${unknownChoice("setting", key, Object.keys(schema.properties))}`);
}

function check(place: string, recipe: Recipe): void {
  for (const [index, stage] of recipe.stages.entries()) {
    const fail = (problem: string): never => {
      throw new InputError(`${place}, stage ${stage.name}: ${problem}`);
    };
    if (recipe.stages.findIndex(({ name }) => name.toLowerCase() === stage.name.toLowerCase()) < index)
      fail("give each stage a name of its own");
    if ((stage.type !== "sft" || stage.players) && !(stage.tasks ?? recipe.tasks)) fail("it needs tasks");
    if (stage.type === "sft") continue;
    if (stage.refills > 0 && !stage.dropFlat) fail("refills replace dropped groups, so they need dropFlat");
    if (recipe.backend === "tinker" && stage.temperature !== 1) fail("Tinker trains at a temperature of 1 only");
  }
  if (recipe.backend === "tinker" && (recipe.lora === 0 || recipe.model === "tiny"))
    throw new InputError(
      `${place}: the tinker back end trains LoRA on a model that its server has; set lora and model`,
    );
  if (recipe.backend !== "tinker" && recipe.baseUrl) throw new InputError(`${place}: baseUrl needs backend: tinker`);
  const designers = recipe.stages.map((stage) => (stage.type === "sft" ? undefined : stage.evolve?.designer));
  if (
    [recipe, recipe.judge, recipe.partner, ...designers].some((role) => role?.baseUrl && new URL(role.baseUrl).password)
  )
    throw new InputError(`${place}: a recipe is stored, so give keys in the environment and not in a URL`);
}

/** Paths are looked for beside the recipe, and then from here. */
function locateFiles(recipe: Recipe, home: string): void {
  const locate = <Path extends string | undefined>(path: Path): Path =>
    ((path && [resolve(home, path), resolve(path)].find((whole) => existsSync(whole))) ?? path) as Path;
  const locateAll = (sources: TaskSource[] = []): void => {
    for (const source of sources) {
      Object.assign(source, { file: locate(source.file), reward: locate(source.reward) });
      if (source.env && isModulePath(source.env)) source.env = locate(source.env);
    }
  };
  const checkpoint = /^checkpoint:(.+)$/.exec(recipe.model)?.[1];
  if (checkpoint) recipe.model = findCheckpoint(checkpoint).folder;
  else if (recipe.model !== "tiny") recipe.model = locate(recipe.model);
  recipe.chatTemplate = locate(recipe.chatTemplate);
  for (const { tasks } of [recipe, recipe.heldOut, ...recipe.stages]) locateAll(tasks);
  for (const stage of recipe.stages) {
    if (stage.type === "sft") stage.data &&= [stage.data].flat().map(locate);
    else if (stage.evolve) for (const key of EVOLVE_FILES) stage.evolve[key] = locate(stage.evolve[key]);
  }
}

/** Text in `set` is read as YAML. */
export async function readRecipe(source: string | RecipeInput, set: Record<string, unknown> = {}): Promise<Recipe> {
  const file = typeof source === "string" ? fileOf(source) : undefined;
  const place = typeof source === "string" ? source : "the recipe";
  // Through JSON, so that stages which share a YAML anchor can be changed apart.
  const value: unknown = JSON.parse(JSON.stringify(file ? await parseYaml(place, await readText(file), YAML) : source));
  if (!isJsonObject(value)) throw new InputError(`${place}: a recipe is a mapping, with a model and stages`);
  for (const [path, given] of Object.entries(set))
    override(value, path, typeof given === "string" ? await parseYaml(`--set ${path}`, given, YAML) : given);
  parseStored({ place, value }, z.unknown());
  refuseUnknownKeys(place, value);
  const read = parseStored({ place, value }, recipeSchema);
  const recipe = { ...read, stages: read.stages.map((stage) => ({ name: nameOf(stage), ...stage })) };
  check(place, recipe);
  locateFiles(recipe, dirname(file ?? "recipe"));
  return recipe;
}
