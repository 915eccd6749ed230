/** What a recipe may say. Strict, since a misspelt key that is ignored would waste a run. */

import { z } from "zod";
import { ETA, GAINS } from "../rollout/cascade.ts";

const count = z.int().min(1);
const amount = z.number().min(0);
const share = z.number().min(0).max(1);
const path = z.string().min(1);

const role = z.strictObject({ model: path, baseUrl: z.url().optional() });

const source = z
  .strictObject({
    env: path.optional().describe("A name, a prefix, a module or openenv:URL. Its tasks are drawn fresh."),
    file: path.optional().describe("A task file, which is shuffled anew for each pass."),
    weight: z.number().positive().default(1).describe("Its share of the tasks."),
    level: z.union([count, z.string()]).optional().describe('A level, a range such as "1-3", or "all".'),
    set: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
    reward: path.optional().describe("A reward graph in place of the environment's."),
  })
  .refine(({ env, file }) => env !== undefined || file !== undefined, "give env or file")
  .refine(({ file, level, set }) => !file || (level ?? set) === undefined, "the tasks of a file take no level or set");
const sources = z.array(source).min(1);

const anyStage = {
  name: z
    .string()
    .regex(/^[a-z][\w-]{0,40}$/i, "use letters, digits, - and _")
    .optional(),
  tasks: sources.optional().describe("In place of the recipe's."),
  learningRate: amount.default(1e-5),
  warmup: z.int().min(0).default(0).describe("Steps over which the learning rate rises."),
  decay: z.enum(["none", "linear"]).default("none"),
  betas: z.tuple([share.lt(1), share.lt(1)]).default([0.9, 0.99]),
  weightDecay: amount.default(0),
  maxGradNorm: amount.default(1).describe("0 turns clipping off."),
  epochs: count.default(1).describe("SFT: passes over the data. Otherwise: updates on each step's rollouts."),
};

const sft = z
  .strictObject({
    type: z.literal("sft"),
    ...anyStage,
    data: z
      .union([path, z.array(path).min(1)])
      .optional()
      .describe("Chat files, or the folders of runs."),
    players: z.record(z.string(), z.number().positive()).optional().describe("Scripted policies to imitate, by share."),
    count: count.default(1000).describe("Episodes that the players play."),
    minReward: share.optional().describe("The least for an episode to be imitated: 0 for players, 1 for a run."),
    batch: count.default(16).describe("Conversations a step."),
    skipLong: z.boolean().default(false).describe("Leave out what does not fit, where it would be an error."),
  })
  .refine(({ data, players }) => data !== undefined || Object.keys(players ?? {}).length > 0, "give data or players");

const reinforcement = {
  ...anyStage,
  steps: count,
  groups: count.default(8).describe("Tasks a step."),
  samples: count.min(2).default(8).describe("Rollouts a task."),
  temperature: z.number().positive().default(1),
  divideBySpread: z.boolean().default(true),
  clip: z
    .union([amount, z.tuple([amount, amount])])
    .default(0.2)
    .describe("How far the ratio may go: down, up."),
  kl: amount.default(0).describe("The weight of the KL to the weights at the start of the stage."),
  jitter: amount.default(0).describe("Noise of up to this much on each advantage, to break ties."),
  credit: z.enum(["episode", "step"]).default("episode").describe("step divides the reward by each turn's regret."),
  average: z.enum(["tokens", "rollouts"]).default("tokens").describe("What counts equally in the loss."),
  oversample: z.int().min(0).default(0).describe("Further rollouts a task, which stand in for unscored ones."),
  dropFlat: z.boolean().default(false).describe("Leave groups of equal rewards out of the loss."),
  refills: z.int().min(0).default(0).describe("Further rounds of tasks a step, in place of dropped groups."),
  curriculum: z
    .strictObject({ mastery: share.default(0.7), window: count.default(32).describe("In groups.") })
    .optional()
    .describe("Begins at each environment's lowest level, and goes up when a window's mean reward reaches mastery."),
  evolve: z
    .strictObject({
      every: count.default(5),
      rollouts: count.default(256).describe("The latest, which a round replays."),
      designer: role.optional().describe("Without one, the designer is a search."),
      holdOut: z.array(z.string()).optional().describe("Measures that the designer neither sees nor pays for."),
      trust: z.array(z.string()).optional().describe("Library measures whose findings count as proof."),
      anchors: path.optional(),
      anchorTasks: path.optional(),
      cases: path.optional(),
    })
    .optional()
    .describe("Repairs the reward during the stage, as the evolve command does."),
};

const grpo = z.strictObject({ type: z.literal("grpo"), ...reinforcement });

const echo = z.strictObject({
  type: z.literal("echo"),
  ...reinforcement,
  critic: z.enum(["trained", "frozen", "none"]).default("trained"),
  criticMaxTokens: count.default(256),
  criticLearningRate: amount.optional(),
  gain: z.enum(GAINS).default("saturation"),
  eta: z.number().positive().default(ETA),
});

const stage = z.discriminatedUnion("type", [sft, grpo, echo]);

export const recipeSchema = z.strictObject({
  format: z.int().min(1).default(1),
  summary: z.string().optional(),
  model: path.describe('A name on the hub, a folder, checkpoint:DIR, or "tiny" for a small one with random weights.'),
  tiny: z
    .strictObject({
      layers: count.default(3),
      width: count.multipleOf(32).default(96),
      vocabulary: z.int().min(300).default(1024).describe("At most."),
      phrases: z.boolean().default(true).describe("A token may span several words."),
    })
    .prefault({}),
  lora: z.int().min(0).default(0).describe("The rank, or 0 to train all weights."),
  backend: z.enum(["torch", "tinker"]).default("torch"),
  baseUrl: z.url().optional().describe("Of a Tinker server other than the hosted one."),
  device: z.string().default("auto").describe("Such as cpu, cuda:1 or mps."),
  dtype: z.enum(["auto", "float32", "bfloat16"]).default("auto"),
  threads: count.optional(),
  batchTokens: count.default(4096).describe("Tokens in one pass through the model. Lower it to save memory."),
  jobs: count.default(256).describe("Episodes at a time. Lower it to save memory."),
  gradientCheckpointing: z.boolean().default(false),
  chatTemplate: path.optional().describe("A Jinja file in place of the model's own template."),
  templateOptions: z.record(z.string(), z.unknown()).default({}).describe("Such as enable_thinking."),
  context: count.optional().describe("The most tokens in an episode, if fewer than the model takes."),
  maxTokens: count.default(512).describe("For one reply."),
  maxTurns: count.optional(),
  judge: role.optional(),
  partner: role.optional().describe("A model for the other side of a role-play."),
  tasks: sources.optional(),
  heldOut: z
    .strictObject({
      count: z.int().min(0).default(100).describe("0 turns it off."),
      every: count.default(25),
      temperature: amount.default(1),
      tasks: sources.optional().describe("The default is the eval split of the stage's environments."),
    })
    .prefault({}),
  saveEvery: count.default(25),
  keepGroups: z.int().min(0).default(2).describe("Groups a step whose rollouts are stored."),
  stages: z.array(stage).min(1),
});

export const EVOLVE_FILES = ["anchors", "anchorTasks", "cases"] as const;

/** As a user writes it. */
export type RecipeInput = z.input<typeof recipeSchema>;
export type TaskSource = z.infer<typeof source>;

type Named<S> = S & { name: string };
export type SftStage = Named<z.infer<typeof sft>>;
export type EchoStage = Named<z.infer<typeof echo>>;
export type RlStage = Named<z.infer<typeof grpo>> | EchoStage;
export type Stage = SftStage | RlStage;
export type Recipe = Omit<z.infer<typeof recipeSchema>, "stages"> & { stages: Stage[] };

/** For an editor. */
export const recipeJsonSchema = (): object => z.toJSONSchema(recipeSchema, { io: "input" });
