import { ContextLimitError, isInterruption, messageOf, WaitingError } from "../../core/errors.ts";
import { sum } from "../../core/lists.ts";
import { say } from "../../core/messages.ts";
import type { Model } from "../../core/model.ts";
import { TOLERANCE } from "../../core/rollout.ts";
import { VERSION } from "../../core/version.ts";
import { findPage, LARGEST_PAGE } from "../../envs/courseware/page/evidence.ts";
import { surveyPage } from "../../envs/courseware/page/probe.ts";
import { withoutLeaves } from "../../reward/graph.ts";
import { createScorer, type Scorer } from "../../reward/scorer.ts";
import { runEpisode } from "../../rollout/episode.ts";
import type { Notebook } from "../../rollout/notebook.ts";
import { type Artifact, artifactIn, tokensIn } from "./artifact.ts";
import type { Gate, Pipeline, Rejection, Stop } from "./funnel.ts";
import { ENVIRONMENTS, faultOf, lowGrades, type Source } from "./sources.ts";
import type { Teacher } from "./teacher.ts";

export interface Standards {
  /** The least for each measured term of the reward. */
  minMeasure: number;
  /** The least for each of the judge's grades, of 5. */
  minGrade: number;
  /** For a whole row. */
  tokens: Record<Pipeline, number>;
}

export interface Passed extends Artifact {
  reward: number;
  rewardVersion: string;
}

export type Answer = { teacher: string; reply?: string } & ({ stop: Stop } | { stop?: undefined; passed: Passed });

/** A user's own request has no brief to measure these by. */
const NEED_A_BRIEF = ["coverage", "language", "activity", "checks"];

/** Every verdict is kept before the standards are applied to it, so other standards cost nothing. */
export class Gates {
  readonly #scorers: Record<Pipeline | "own", Scorer>;
  readonly #judged?: Scorer;

  constructor(
    readonly notebook: Notebook,
    readonly standards: Standards,
    judge?: Model,
    readonly signal?: AbortSignal,
  ) {
    const { slides, pages } = ENVIRONMENTS;
    const reward = withoutLeaves(
      pages.reward,
      ({ type, measure }) => type === "judge" || NEED_A_BRIEF.includes(measure),
    );
    const own = createScorer(pages, { reward });
    this.#scorers = { slides: createScorer(slides), pages: createScorer(pages), own };
    this.#judged = judge && createScorer(slides, { judge });
  }

  /** What was thrown at `gate` is no verdict. */
  #held(gate: Gate, error: unknown): Stop {
    if (error instanceof WaitingError) return { gate, isHeld: true };
    if (isInterruption(error) || this.signal?.aborted) throw error;
    return { gate, isHeld: true, error: messageOf(error) };
  }

  /** The hard failure of a user's page, if it has one. */
  async mine(page: string): Promise<string[] | Stop> {
    if (page.length > LARGEST_PAGE) return { gate: "faults", reason: "too-large-to-probe" };
    const html = findPage(page) ?? page;
    try {
      const { faults } = await this.notebook.once(["probe", VERSION, html], async () => {
        const { hardFail, reason } = await surveyPage({ html, signal: this.signal });
        return { faults: hardFail ? [faultOf(hardFail, reason)] : [] };
      });
      return faults;
    } catch (error) {
      return this.#held("faults", error);
    }
  }

  #score(scorer: Scorer, { pipeline, task }: Source, text: string) {
    return this.notebook.once(["score", VERSION, scorer.version, task.prompt, task.secret, text], async () => {
      const env = ENVIRONMENTS[pipeline];
      const rollout = await runEpisode({ env, task, scorer, policy: () => say(text), signal: this.signal });
      if (rollout.status === "unscored") throw new Error(rollout.error);
      const { reward, rewardVersion, trace, notes, judgeUsage: usage } = rollout;
      return { reward, rewardVersion, trace, notes, usage };
    });
  }

  async #measure(brief: Source, artifact: Artifact, gate: Gate): Promise<Passed | Rejection> {
    const scorer = this.#scorers[brief.ownPage === undefined ? brief.pipeline : "own"];
    const { reward, rewardVersion, trace, notes } = await this.#score(scorer, brief, artifact.text);
    const [short] = Object.keys(scorer.graph.nodes)
      .filter((id) => scorer.graph.nodes[id].type === "measure" && typeof trace[id] === "number")
      .sort((a, b) => Number(trace[a]) - Number(trace[b]));
    if (reward > 0 && Number(trace[short]) >= this.standards.minMeasure - TOLERANCE)
      return { ...artifact, reward, rewardVersion };
    return { gate, reason: notes[short]?.cause ?? short, detail: notes[short]?.reason };
  }

  async #grade(scorer: Scorer, brief: Source, artifact: Artifact): Promise<Passed | Rejection> {
    const { reward, rewardVersion, trace, notes } = await this.#score(scorer, brief, artifact.text);
    if (notes.judge?.cause) return { gate: "judge", reason: notes.judge.cause, detail: notes.judge.reason };
    const [low] = lowGrades(trace, this.standards.minGrade);
    return low
      ? { gate: "judge", reason: `low-${low[0]}`, detail: `graded ${low[1]} of 5` }
      : { ...artifact, reward, rewardVersion };
  }

  /** Asks a teacher, and takes the reply through the gates, the cheapest first. */
  async examine(brief: Source, teacher: Teacher): Promise<Answer> {
    const { pipeline, task } = brief;
    let gate: Gate = "teacher";
    let reply: string | undefined;
    const stopped = (stop: Stop): Answer => ({ teacher: teacher.name, reply, stop });
    try {
      const { content, truncated } = await teacher.answer(brief);
      reply = content;
      if (truncated) return stopped({ gate: "parse", reason: "cut-off", detail: "it met the limit of --max-tokens" });
      const artifact = artifactIn(pipeline, reply);
      if ("gate" in artifact) return stopped(artifact);
      const tokens = sum([...task.prompt, say(artifact.text)].map((message) => tokensIn(message.content)));
      if (tokens > this.standards.tokens[pipeline])
        return stopped({ gate: "length", reason: "too-long", detail: `about ${tokens} tokens` });
      gate = pipeline === "slides" ? "render" : "probe";
      let verdict = await this.#measure(brief, artifact, gate);
      if (!("gate" in verdict) && pipeline === "slides" && this.#judged) {
        gate = "judge";
        verdict = await this.#grade(this.#judged, brief, artifact);
      }
      return "gate" in verdict ? stopped(verdict) : { teacher: teacher.name, reply, passed: verdict };
    } catch (error) {
      if (error instanceof ContextLimitError)
        return stopped({ gate, reason: "request-too-long", detail: error.message });
      return stopped(this.#held(gate, error));
    }
  }
}
