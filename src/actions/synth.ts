import { resolve } from "node:path";
import { forEachLimited, type OnProgress } from "../core/concurrency.ts";
import { InputError } from "../core/errors.ts";
import { meanIfAny, sum } from "../core/lists.ts";
import { addUsage, noUsage, type Usage } from "../core/messages.ts";
import type { Model } from "../core/model.ts";
import { checkInteger } from "../core/schema.ts";
import { loadEnvironments } from "../envs/registry.ts";
import type { Caps } from "../models/budget.ts";
import type { ModelSettings } from "../models/settings.ts";
import { type Commission, Desk, type Synthesis } from "../synth/desk.ts";
import { Workbench } from "./workbench.ts";

export interface SynthOptions extends Caps {
  model: string | Model;
  settings?: ModelSettings;
  /** The folder for the admitted files. The same call again resumes. */
  out: string;
  /** Drafts for each item. The default is 3. */
  tries?: number;
  /** Items at a time. The default is 4. */
  jobs?: number;
  signal?: AbortSignal;
  onProgress?: OnProgress;
  onWarning?(warning: string): void;
}

export interface SynthResult {
  items: Synthesis[];
  admitted: number;
  /** Of the items that were admitted or rejected. */
  rate: number | null;
  /** For an admitted item. */
  meanTries: number | null;
  usage: Usage;
  /** With a price. */
  cost?: number;
  /** How many admitted items each domain has. */
  domains: Record<string, number>;
  /** What to do next, where replies through files are awaited. */
  next?: string;
}

function summaryOf(items: Synthesis[], { price }: Caps): SynthResult {
  const admitted = items.filter(({ outcome }) => outcome === "admitted");
  const decided = admitted.length + items.filter(({ outcome }) => outcome === "rejected").length;
  const usage = noUsage();
  for (const item of items) addUsage(usage, item.usage);
  return {
    items,
    admitted: admitted.length,
    rate: decided > 0 ? admitted.length / decided : null,
    meanTries: meanIfAny(admitted.map(({ tries }) => tries)) ?? null,
    usage,
    cost: price && (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6,
    domains: Object.fromEntries(
      admitted.map(({ domain }) => [domain, sum(admitted.map((other) => Number(other.domain === domain)))]),
    ),
  };
}

async function synthesise(options: SynthOptions, commission: (desk: Desk) => Commission[]): Promise<SynthResult> {
  const { model, settings, out, tries = 3, jobs = 4, signal, onProgress } = options;
  checkInteger("--tries", tries, 1, 100);
  checkInteger("--jobs", jobs, 1, 1000);
  const bench = await Workbench.open(options);
  let desk: Desk | undefined;
  try {
    const opened = await Desk.open(out, await bench.model(model, settings), signal);
    desk = opened;
    const [commissions, items] = [commission(opened), [] as Synthesis[]];
    let done = 0;
    await forEachLimited(commissions.entries(), jobs, async ([at, each]) => {
      items[at] = await opened.fulfil(each, tries);
      onProgress?.(++done, commissions.length);
    });
    return { ...summaryOf(items, options), next: await bench.close() };
  } finally {
    desk?.close();
    await bench.close();
  }
}

/** A history world from each specification. */
export async function synthWorlds(options: SynthOptions & { specs: readonly string[] }): Promise<SynthResult> {
  const { readSpec, worldCommission } = await import("../synth/worlds.ts");
  const specs = await Promise.all(options.specs.map(readSpec));
  for (const { name, path } of specs) {
    const first =
      specs.find((spec) => spec.name === name && spec.path !== path) ?? specs.filter((spec) => spec.path === path)[1];
    if (first)
      throw new InputError(`${path} and ${first.path} would both make the world "${name}"; give one another name`);
    if (resolve(path) === resolve(options.out, `${name}.yaml`))
      throw new InputError(`${path} is where its world would go; choose another --out`);
  }
  return synthesise(options, (desk) => specs.map((spec) => worldCommission(spec, desk)));
}

export interface SkinOptions extends SynthOptions {
  /** A family, a selection such as "mechanism/train", or several with commas. They are taken in turn. */
  family: string;
  /** A folder of .txt and .md files. */
  corpus: string;
  /** The default is one for each file. */
  count?: number;
  seed?: number;
}

/** A skin for a mechanism from each passage. */
export async function synthSkins(options: SkinOptions): Promise<SynthResult> {
  const { corpus, count, seed = 0, onWarning } = options;
  checkInteger("--count", count ?? 1, 1, 100_000);
  const { familyNamed, passagesIn, skinCommission } = await import("../synth/skins.ts");
  const spec = options.family.split(",").map((name) => name.trim().replace(/^(?!mechanism(?:\/|$))/, "mechanism/"));
  const families = (await loadEnvironments(spec.join())).map(({ name }) => familyNamed(name));
  const passages = await passagesIn(corpus, seed, count, onWarning);
  const taken = new Set<string>();
  return synthesise(options, (desk) =>
    passages.map(({ name: stem, text }, at) => {
      const family = families[at % families.length];
      const name = taken.has(`${family.name}-${stem}`) ? `${family.name}-${stem}-${at + 1}` : `${family.name}-${stem}`;
      taken.add(name);
      return skinCommission(name, family, text, desk);
    }),
  );
}
