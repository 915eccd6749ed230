/** All that can be read and checked before a model is loaded. */

import { scriptOf } from "../actions/player.ts";
import { InputError } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { readText } from "../core/jsonl.ts";
import { needReference } from "../evolve/anchors.ts";
import { checkMeasureNames } from "../evolve/checks.ts";
import { createModel } from "../models/model.ts";
import { Spool } from "../rollout/spool.ts";
import type { Identity } from "./folder.ts";
import { lessonsOf, type PlacedLesson } from "./lessons.ts";
import { EVOLVE_FILES, type Recipe, type RlStage, type Stage } from "./recipe.ts";
import type { Mix, Router } from "./routes.ts";

export interface StagePlan {
  stage: Stage;
  mix: Mix;
  heldOut: Mix;
  /** Those of an SFT stage's data. Its players' are added when they are needed. */
  lessons: Spool<PlacedLesson>;
}

export interface Plan {
  recipe: Recipe;
  seed: number;
  stages: StagePlan[];
  chatTemplate?: string;
  identity: Identity;
}

/** Settings that say where and how fast a run goes, and may change when it is resumed. */
const CIRCUMSTANCES = new Set([
  "summary",
  "baseUrl",
  "device",
  "threads",
  "batchTokens",
  "jobs",
  "saveEvery",
  "gradientCheckpointing",
]);
/** Their content counts, wherever they lie. */
const FILES = new Set(["data", "file", "reward", "chatTemplate"]);

function contentOf(mix: Mix, lessons: Iterable<PlacedLesson> = []): object {
  const routes = [...mix.routes].map(([name, { env, scorer }]) => [
    name,
    { envVersion: env.version, rewardVersion: scorer.version },
  ]);
  const files = mix.streams.flatMap((stream) => ("tasks" in stream ? stream.tasks.spool.hash : []));
  let data = "";
  for (const { messages, taught } of lessons) data = shortHash([data, messages, taught]);
  return { ...Object.fromEntries(routes), "the hash of its task files": files, "the hash of its data": data };
}

function refuseRanking({ routes }: Mix, hindrance: string): void {
  const ranked = [...routes.values()].find(({ scorer }) => scorer.needsGroup);
  if (ranked) throw new InputError(`the reward of ${ranked.env.name} ranks the samples of a task, and ${hindrance}`);
}

async function checkReinforcement({ credit, evolve }: RlStage, { routes }: Mix): Promise<void> {
  const envs = [...routes.values()].map(({ env }) => env);
  if (credit === "step" && !envs.some((env) => env.turnLosses))
    throw new InputError("credit by step needs tasks that measure each turn's regret, such as mechanisms");
  if (!evolve) return;
  checkMeasureNames(envs, evolve);
  if (!evolve.anchors) envs.forEach(needReference);
  for (const file of EVOLVE_FILES.flatMap((key) => evolve[key] ?? [])) await readText(file);
  const { designer } = evolve;
  if (designer && !designer.model.startsWith("files:")) await (await createModel(designer.model, designer)).close?.();
}

export async function planOf(recipe: Recipe, seed: number, router: Router, signal?: AbortSignal): Promise<Plan> {
  const stages: StagePlan[] = [];
  const { tasks: apart, count } = recipe.heldOut;
  const given = apart && (await router.mix(apart));
  for (const stage of recipe.stages) {
    try {
      const mix = await router.mix(
        stage.tasks ?? recipe.tasks ?? [],
        stage.type !== "sft" && stage.curriculum ? "all" : 1,
      );
      // A file has no eval split.
      const heldOut = given ?? {
        routes: new Map(mix.routes),
        streams: mix.streams.filter((stream) => "env" in stream),
      };
      const lessons = new Spool<PlacedLesson>();
      stages.push({ stage, mix, heldOut: count > 0 ? heldOut : { ...heldOut, streams: [] }, lessons });
      if (count > 0 && heldOut.streams.length > 0)
        refuseRanking(heldOut, "held-out tasks are played once; give heldOut.tasks another reward");
      if (stage.type === "echo" || (stage.type === "sft" && stage.players))
        refuseRanking(mix, "this stage plays episodes alone");
      if (stage.type !== "sft" && stage.curriculum && !mix.streams.some((one) => "env" in one && one.levels.length > 1))
        router.events.onWarning?.(
          `stage ${stage.name}: the curriculum has no level to rise to; give an env a range, such as level: 1-3`,
        );
      if (stage.type !== "sft") await checkReinforcement(stage, mix);
      else {
        for (const name of Object.keys(stage.players ?? {}))
          for (const { env } of mix.routes.values()) scriptOf(env, name);
        for await (const lesson of lessonsOf(stage, signal)) lessons.push(lesson);
      }
    } catch (error) {
      for (const { lessons } of stages) lessons.close();
      throw error instanceof InputError ? new InputError(`stage ${stage.name}: ${error.message}`) : error;
    }
  }
  const chatTemplate = recipe.chatTemplate && (await readText(recipe.chatTemplate));
  const settings = JSON.stringify(recipe, (key, value) =>
    CIRCUMSTANCES.has(key) || FILES.has(key) ? undefined : value,
  );
  const contents = stages.map(({ stage, mix, lessons }) => [`stage ${stage.name}`, contentOf(mix, lessons)]);
  if (given && apart.some(({ file, reward }) => file ?? reward)) contents.push(["held-out tasks", contentOf(given)]);
  const template = chatTemplate && shortHash(chatTemplate);
  const identity = { seed, ...JSON.parse(settings), chatTemplate: template, ...Object.fromEntries(contents) };
  return { recipe, seed, stages, chatTemplate, identity };
}
