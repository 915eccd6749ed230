/** The versions of a run's reward graphs, as `evolve` keeps them. */

import { existsSync, readdirSync } from "node:fs";
import { z } from "zod";
import { historiesIn, JOURNAL, RewardHistory } from "../actions/reward-history.ts";
import { entryOf, lookup } from "../core/lists.ts";
import type { RewardGraph } from "../core/reward.ts";
import { parseAt } from "../core/schema.ts";
import { graphSchema } from "../reward/graph.ts";
import type { RunIndex } from "./run-index.ts";
import { fileIn } from "./shelf.ts";

const recordSchema = z.object({
  round: z.number(),
  designer: z.string(),
  outcome: z.string(),
  error: z.string().optional(),
  complaints: z.array(z.object({ failure: z.string(), detail: z.string() })),
  candidates: z.array(
    z.object({
      outcome: z.string(),
      reason: z.string(),
      why: z.string().optional(),
      diff: z.array(z.string()),
      guards: z.array(z.object({ name: z.string(), passed: z.boolean(), detail: z.string() })),
      effects: z.array(z.object({ of: z.string(), before: z.number(), after: z.number() })),
    }),
  ),
});

export function journalsOf(run: string): string[] {
  const root = historiesIn(run);
  const names = existsSync(root) ? readdirSync(root) : [];
  return names.map((name) => fileIn(run, "evolve", name, JOURNAL)).filter((path) => existsSync(path));
}

async function readHistories(run: string) {
  if (journalsOf(run).length === 0) return [];
  const { diffGraphs } = await import("../evolve/edits.ts");
  const histories = await RewardHistory.allOf(run);
  return histories.map(({ folder, events }) => {
    const graphs = events.map(({ graph }): RewardGraph => parseAt(folder, graphSchema, graph));
    return {
      env: events[0].env,
      events: events.map(({ event, number, version, record }, at) => ({
        event,
        number,
        version,
        graph: graphs[at],
        diff: at === 0 ? [] : diffGraphs(graphs[at - 1], graphs[at]),
        record: record && parseAt(folder, recordSchema, record),
      })),
    };
  });
}

export async function readVersions({ source, manifest }: RunIndex) {
  const stated = new Map<string, { version: string; envs: string[]; graph: RewardGraph }>();
  for (const [env, { version, graph: given }] of Object.entries(manifest.rewards)) {
    const graph = graphSchema.safeParse(given).data;
    if (graph) entryOf(stated, version, () => ({ version, envs: [], graph })).envs.push(env);
  }
  return { stated: [...stated.values()], histories: await readHistories(source.path) };
}

/** The graph that a rollout was scored with. Undefined if the run has not kept it. */
export async function graphOf(run: RunIndex, env: string, version: string): Promise<RewardGraph | undefined> {
  const stated = lookup(run.manifest.rewards, env);
  if (stated?.version === version) return graphSchema.safeParse(stated.graph).data;
  const histories = await readHistories(run.source.path).catch(() => []);
  return histories.flatMap(({ events }) => events).find((event) => event.version === version)?.graph;
}
