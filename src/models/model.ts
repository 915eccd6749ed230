import { join } from "node:path";
import { InputError, unknownChoice } from "../core/errors.ts";
import { lookup } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import { checkInteger } from "../core/schema.ts";
import type { ModelSettings } from "./settings.ts";
import { withTextTools, withToolCheck } from "./text-tools.ts";

type Provider = (name: string, settings: ModelSettings) => Promise<Model>;

const PROVIDERS: Record<string, Provider> = {
  openai: async (name, settings) => (await import("./openai.ts")).openaiModel(name, settings),
  anthropic: async (name, settings) => (await import("./anthropic.ts")).anthropicModel(name, settings),
  files: async (name, settings) => (await import("./files.ts")).filesModel(name, settings),
  checkpoint: async (name, settings) => (await import("./learner/model.ts")).checkpointModel(name, settings),
};

export const MODEL_FORMS = ["openai:MODEL", "anthropic:MODEL", "files:DIR", "checkpoint:DIR"];

export function isModelSpec(spec: string): boolean {
  return Object.hasOwn(PROVIDERS, spec.split(":")[0]);
}

/** The name of the model that `spec` gives. Two spellings of one folder are one model. */
export function modelName(spec: string): string {
  return spec.replace(/^(files|checkpoint):(.+)/, (_, provider, folder) => `${provider}:${join(folder, ".")}`);
}

/** `spec` is "openai:MODEL", "anthropic:MODEL", "files:DIR" or "checkpoint:DIR". Close the model when the work is done. */
export async function createModel(spec: string, settings: ModelSettings = {}): Promise<Model> {
  const [provider] = spec.split(":");
  const name = modelName(spec).slice(provider.length + 1);
  const create = lookup(PROVIDERS, provider);
  if (!create || name === "") throw new InputError(unknownChoice("model", spec, MODEL_FORMS));
  checkInteger("--max-tokens", settings.maxTokens ?? 1, 1);
  const model = await create(name, settings);
  // It always has its tools as text, as in training.
  if (provider === "checkpoint") return model;
  if (settings.tools === "text") return withTextTools(model);
  return provider === "files"
    ? model
    : withToolCheck(model, await create(name, { ...settings, maxTokens: 1, retries: 0 }));
}
