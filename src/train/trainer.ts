/** The stages in turn: their steps, held-out scores, records and checkpoints. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { breathe } from "../core/concurrency.ts";
import { shortHash } from "../core/hash.ts";
import { parseAt } from "../core/schema.ts";
import { FORMAT } from "../core/task.ts";
import type { Learner } from "../models/learner/learner.ts";
import { EvolvingReward } from "./evolving.ts";
import { type Metrics, rewardFigures, type StepFigures } from "./figures.ts";
import { TRAINING, type TrainingFolder } from "./folder.ts";
import { KeptRollouts } from "./kept.ts";
import { demonstrations } from "./lessons.ts";
import type { Learners } from "./models.ts";
import { checkOutage } from "./outage.ts";
import type { Plan, StagePlan } from "./plan.ts";
import { type Playing, playGroups } from "./play.ts";
import { checkPromptsFit } from "./preflight.ts";
import type { RlStage } from "./recipe.ts";
import { reinforce } from "./reinforce.ts";
import { Imitation } from "./sft.ts";
import { type Dealt, Supply, supplyState } from "./supply.ts";

export interface TrainEvents {
  signal?: AbortSignal;
  /** `steps` is the length of the stage. */
  onStep?(metrics: Metrics, steps: number): void;
  onNote?(note: string): void;
  onWarning?(warning: string): void;
}

/** A stage that is under way. */
interface Course {
  steps: number;
  step(stageStep: number, step: number): Promise<StepFigures>;
  state?(): unknown;
  critic?: Learner;
  /** Beside the recipe's. */
  saveEvery?: number;
}

const CRITIC = "critic";

export class Trainer {
  readonly #imitations = new Map<StagePlan, Imitation>();
  #kept: KeptRollouts | undefined;

  constructor(
    readonly plan: Plan,
    readonly folder: TrainingFolder,
    readonly learners: Learners,
    readonly events: TrainEvents,
  ) {}

  async #prepare(stages: StagePlan[]): Promise<Learner> {
    const { seed } = this.plan;
    const { signal, onNote, onWarning } = this.events;
    for (const { stage, mix, lessons } of stages) {
      if (stage.type !== "sft" || !stage.players) continue;
      onNote?.(`${stage.name}: playing ${stage.count} episodes to imitate`);
      for await (const lesson of demonstrations(stage, new Supply(mix, [seed, stage.name]), signal))
        lessons.push(lesson);
    }
    const learner = await this.learners.open();
    onNote?.(`${this.plan.recipe.model}: ${learner.summary}`);
    for (const planned of stages) {
      const { stage, mix, heldOut, lessons } = planned;
      await checkPromptsFit(learner, heldOut, "eval");
      if (stage.type !== "sft") await checkPromptsFit(learner, mix);
      else {
        const imitation = new Imitation(stage, learner, [seed, stage.name]);
        this.#imitations.set(planned, imitation);
        const skipped = await imitation.read(lessons);
        if (skipped > 0) onWarning?.(`${stage.name}: ${skipped} conversations do not fit, and are left out`);
      }
    }
    return learner;
  }

  #playing(learner: Learner, temperature: number, ...seed: (string | number)[]): Playing {
    const { jobs, maxTurns, maxTokens } = this.plan.recipe;
    return { learner, decoding: { temperature, maxTokens }, jobs, maxTurns, seed, signal: this.events.signal };
  }

  async #heldOut(learner: Learner, tasks: Dealt[]): Promise<Partial<Metrics>> {
    if (tasks.length === 0) return {};
    const played = await playGroups(this.#playing(learner, this.plan.recipe.heldOut.temperature, "held-out"), tasks, 1);
    const groups = tasks.map(({ route, task }, at) => ({ route, env: task.env, rollouts: [played[at][0].result] }));
    checkOutage(groups);
    const { all, byType } = rewardFigures(groups);
    const unscored = played.filter(([{ result }]) => result.status === "unscored").length;
    return { heldOut: all, heldOutByType: byType, heldOutUnscored: unscored || undefined };
  }

  /** The critic begins as the last stage's critic, or else as a copy of the policy. */
  async #openCritic(start?: string, resumed?: string): Promise<Learner> {
    const critic = await this.learners.open();
    if (start) await critic.call("load", existsSync(join(start, CRITIC)) ? join(start, CRITIC) : start);
    await critic.call("begin");
    if (resumed) await critic.call("load", join(resumed, CRITIC));
    return critic;
  }

  async #reinforcing(
    { mix }: StagePlan,
    stage: RlStage,
    learner: Learner,
    critic?: Learner,
    state?: unknown,
  ): Promise<Course> {
    const { seed, recipe } = this.plan;
    const supply = new Supply(mix, [seed, stage.name], "train", stage.curriculum);
    if (state !== undefined) supply.state = parseAt("the checkpoint", supplyState, Object(state).supply);
    const folder = join(this.folder.path, TRAINING.runs, stage.name);
    const kept = await KeptRollouts.open(folder, stage, mix, recipe);
    this.#kept = kept;
    const evolving =
      stage.evolve && new EvolvingReward(folder, mix, stage.evolve, { ...this.events, judge: recipe.judge, seed });
    await evolving?.adopt();
    const run = { stage, supply, critic, playing: this.#playing(learner, stage.temperature, seed, stage.name) };
    return {
      steps: stage.steps,
      critic,
      saveEvery: stage.evolve?.every,
      state: () => ({ supply: supply.state }),
      async step(stageStep, step) {
        await evolving?.afterSteps(stageStep - 1);
        const { figures, groups } = await reinforce(run, stageStep);
        kept.add(groups, step);
        return figures;
      },
    };
  }

  async #save(learner: Learner, course: Course, { stage, step, stageStep, generations }: Metrics): Promise<void> {
    const { recipe, identity } = this.plan;
    const { backend, baseUrl, templateOptions, maxTokens } = recipe;
    const isStageDone = stageStep === course.steps;
    const progress = {
      run: shortHash(identity),
      stage,
      step,
      stageStep,
      isStageDone,
      generations,
      state: course.state?.(),
    };
    await this.folder.save(
      { ...progress, learner: { backend, baseUrl, templateOptions, maxTokens } },
      async (draft) => {
        await learner.call("save", draft, !isStageDone);
        await course.critic?.call("save", join(draft, CRITIC), !isStageDone);
      },
    );
  }

  async #begin(planned: StagePlan, learner: Learner): Promise<Course> {
    const { stage } = planned;
    const { checkpoints } = this.folder;
    const start = checkpoints.findLast(({ progress }) => progress.isStageDone)?.folder;
    const resumed = checkpoints.findLast(({ progress }) => progress.stage === stage.name);
    // From the disk also when nothing was interrupted, so that a resumed run takes the very same path.
    if (start) await learner.call("load", start);
    await learner.call("begin");
    if (resumed) await learner.call("load", resumed.folder);
    if (stage.type === "sft") return this.#imitations.get(planned) as Imitation;
    const hasCritic = stage.type === "echo" && stage.critic !== "none";
    const critic = hasCritic ? await this.#openCritic(start, resumed?.folder) : undefined;
    return this.#reinforcing(planned, stage, learner, critic, resumed?.progress.state);
  }

  async #runStage(planned: StagePlan, learner: Learner): Promise<void> {
    const { heldOut, saveEvery } = this.plan.recipe;
    const stage = planned.stage.name;
    const course = await this.#begin(planned, learner);
    const tasks = await heldOutTasks(planned, heldOut.count);
    const from = this.folder.checkpoints.at(-1)?.progress;
    let { step, generations } = from ?? { step: 0, generations: 0 };
    const done = from?.stage === stage ? from.stageStep : 0;
    for (let stageStep = done + 1; stageStep <= course.steps; stageStep++) {
      await breathe(this.events.signal);
      const heldOutBefore = step === 0 ? (await this.#heldOut(learner, tasks)).heldOut : undefined;
      const started = performance.now();
      const figures = await course.step(stageStep, ++step);
      const seconds = Math.round(performance.now() - started) / 1000;
      generations += figures.generations;
      const isDue = (every: number): boolean => stageStep % every === 0 || stageStep === course.steps;
      const scores = isDue(heldOut.every) ? await this.#heldOut(learner, tasks) : {};
      const metrics = {
        format: FORMAT,
        step,
        stage,
        stageStep,
        ...figures,
        generations,
        seconds,
        heldOutBefore,
        ...scores,
      };
      this.folder.log(metrics);
      this.events.onStep?.(metrics, course.steps);
      if (isDue(saveEvery) || isDue(course.saveEvery ?? saveEvery)) await this.#save(learner, course, metrics);
    }
    this.#closeKept();
    await course.critic?.close();
  }

  async run(): Promise<void> {
    const done = this.folder.checkpoints.filter(({ progress }) => progress.isStageDone);
    const left = this.plan.stages.filter(({ stage }) => !done.some(({ progress }) => progress.stage === stage.name));
    if (left.length === 0) return;
    if (this.folder.last) this.events.onNote?.(`resuming after step ${this.folder.last.step}`);
    try {
      const learner = await this.#prepare(left);
      for (const planned of left) await this.#runStage(planned, learner);
    } finally {
      this.#closeKept();
      for (const imitation of this.#imitations.values()) imitation.close();
    }
  }

  #closeKept(): void {
    this.#kept?.close();
    this.#kept = undefined;
  }
}

/** The same for every seed and stage, so that scores can be compared. A task of a file is taken once at most. */
async function heldOutTasks({ heldOut }: StagePlan, count: number): Promise<Dealt[]> {
  const dealt = heldOut.streams.length > 0 ? await new Supply(heldOut, ["held-out"], "eval").deal(count) : [];
  return [...new Map(dealt.map((one) => [one.task.id, one])).values()];
}
