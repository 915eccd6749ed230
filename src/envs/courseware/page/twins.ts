import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import type { Site, Viewport } from "../../../sandbox/browser-tab.ts";
import { isEcho } from "./echo.ts";
import type { Move } from "./gestures.ts";
import type { Control } from "./inside/controls.ts";
import type { Box } from "./inside/dom.ts";
import type { Digest } from "./inside/paint.ts";
import { visibleChange } from "./pixels.ts";
import { Player, type Step } from "./player.ts";

export const VIEWPORTS = {
  desktop: { width: 1280, height: 720 },
  tablet: { width: 768, height: 1024 },
  phone: { width: 390, height: 844 },
};

export interface Effect {
  evidence: string;
  /** What differs; none for a dialog or a sound. */
  keys: string[];
  /** It took more than a few frames to show. */
  isLate: boolean;
}

export interface Experiment {
  /** The controls whose own looks do not count. */
  subjects: Control[];
  moves: Move[];
  /** Virtual waits after the last move, with a look after each. */
  waits: number[];
  /** The twin clicks next to the control, for a page that may answer any click alike. */
  hasPlacebo?: boolean;
}

/** A backstop for WebGL, which is drawn in another process and so escapes the page's budget of processor time. */
const MOST_REAL_MS = 60_000;
const FEW_FRAMES = 48;
/** Granted only while the action has left a timer of its own behind. */
const LONGEST_DELAY = 8000;
const WORKER_REAL_MS = 1500;

const differing = (a: Digest, b: Digest): string[] =>
  [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((key) => a[key] !== b[key]);

/**
 * The same page in two tabs, in step. One is acted on and the other is not, so what the page does by itself cancels.
 * Loads are what costs, and there is none while one tab can catch up with the other by playing on.
 */
export class Twins {
  /** The differences that controls without an effect have left behind: their own state, and their echoes. */
  #explained = new Set<string>();
  /** What differs though both tabs have had the same input. It can show nothing. */
  #noise = new Set<string>();
  #deadline = Infinity;

  private constructor(
    readonly acted: Player,
    readonly twin: Player,
  ) {}

  static async open(browser: Browser): Promise<Twins> {
    const [acted, twin] = await Promise.all([0, 1].map(() => Player.open(browser, VIEWPORTS.desktop)));
    return new Twins(acted, twin);
  }

  get isSound(): boolean {
    return this.acted.tab.isSound && this.twin.tab.isSound;
  }

  async close(): Promise<void> {
    await this.#both(({ tab }) => tab.close());
  }

  #both<T>(work: (player: Player) => Promise<T>): Promise<T[]> {
    return Promise.all([work(this.acted), work(this.twin)]);
  }

  #look(isFresh = false): Promise<Digest[]> {
    return this.#both((player) => player.digest(isFresh));
  }

  get isBusy(): boolean {
    return [this.acted, this.twin].some(({ timers, animations }) => timers + animations > 0);
  }

  get isInStep(): boolean {
    return this.acted.leadsTo(this.twin.history) && this.twin.leadsTo(this.acted.history);
  }

  get isOverdue(): boolean {
    return performance.now() > this.#deadline;
  }

  async begin(site: Site, viewport: Viewport): Promise<void> {
    this.#deadline = Infinity;
    await this.#both((player) => player.begin(site, viewport));
  }

  /** Brings both tabs to the state after `history`. */
  async reach(history: readonly Step[]): Promise<void> {
    const steps = [...history];
    await this.#both((player) => player.reach(steps));
    // From the end of the first load, which may have waited for downloads.
    this.#deadline = Math.min(this.#deadline, performance.now() + MOST_REAL_MS);
    this.#explained.clear();
    const [a, b] = await this.#look();
    this.#noise = new Set(differing(a, b));
  }

  async play(steps: readonly Step[]): Promise<void> {
    await this.#both((player) => player.play(steps));
  }

  /** Brings the tabs into step, after `history`. An effect that is still there then was noise. */
  async confirms({ keys }: Effect, history: readonly Step[]): Promise<boolean> {
    await this.reach(history);
    const hasSameOutputs = `${this.acted.outputs}` === `${this.twin.outputs}`;
    return keys.length === 0 ? hasSameOutputs : keys.some((key) => !this.#noise.has(key));
  }

  /** Scrolls both tabs to a control, and makes sure that they look alike. False if it cannot be operated now. */
  async approach(id: string): Promise<boolean> {
    const [{ isReached, hasScrolled }, other] = await this.#both((player) => player.ask("approach", id));
    const [a, b] = await this.#look(hasScrolled || other.hasScrolled);
    const unexplained = differing(a, b).filter((key) => !this.#explained.has(key) && !this.#noise.has(key));
    if (this.isInStep) for (const key of unexplained) this.#noise.add(key);
    else if (unexplained.length > 0 || `${this.acted.outputs}` !== `${this.twin.outputs}`) {
      await this.reach(this.twin.history);
      return this.approach(id);
    }
    return isReached;
  }

  /** The first effect that a learner could see or hear, if there is one. */
  async run({ subjects, moves, waits, hasPlacebo }: Experiment): Promise<Effect | undefined> {
    const { acted, twin } = this;
    const inTwin = (step: Step): Step[] => {
      if (hasPlacebo && step.do === "click") return [{ do: "click beside", id: step.id }];
      return step.do === "wait" || (hasPlacebo && step.do === "leave") ? [step] : [];
    };
    let [name, waited] = ["", 0];
    const lookAfter = async (ms: number): Promise<Effect | undefined> => {
      if (ms > 0) await this.play([{ do: "wait", ms }]);
      waited += ms;
      const found = await this.#compare(subjects);
      const when = waited > 0 ? `${waited} ms after` : "on";
      return found && { ...found, evidence: `${when} ${name}, ${found.evidence}`, isLate: waited > FEW_FRAMES };
    };
    for (const [index, move] of moves.entries()) {
      if (this.isOverdue) return undefined;
      await Promise.all([acted.play(move.steps), twin.play(move.isShared ? move.steps : move.steps.flatMap(inTwin))]);
      [name, waited] = [move.name, 0];
      // Most effects show within a few frames of the first move, which spares the longer waits.
      const effect = (await lookAfter(0)) ?? (this.isBusy && index === 0 ? await lookAfter(FEW_FRAMES) : undefined);
      if (effect) return effect;
    }
    for (const ms of [...waits, LONGEST_DELAY]) {
      if (!this.isBusy || this.isOverdue || (ms === LONGEST_DELAY && acted.timers <= twin.timers)) break;
      const effect = await lookAfter(ms);
      if (effect) return effect;
    }
    if (!acted.hasWorker || waits.length === 0) return undefined;
    await sleep(WORKER_REAL_MS);
    return lookAfter(2 * FEW_FRAMES);
  }

  async #compare(subjects: Control[]): Promise<Omit<Effect, "isLate"> | undefined> {
    const { acted, twin } = this;
    const output = acted.outputs.find((said, index) => said !== twin.outputs[index]);
    if (output !== undefined) return { evidence: output, keys: [] };
    const [a, b] = await this.#look();
    const isOpen = (key: string): boolean => !this.#explained.has(key) && !this.#noise.has(key);
    if (!differing(a, b).some(isOpen)) return undefined;
    for (const { id } of subjects.filter(({ isPlain }) => isPlain)) {
      const [{ own, near, values }, other] = await this.#both((player) => player.ask("partsOf", id));
      // A control that goes away has had an effect, and its place in the tree may now be another's.
      const parts = own.length > 0 && own[0] in a ? [...own, ...other.own] : [];
      const echoes = near.filter((key) => key in a && a[key] !== b[key] && isEcho(b[key] ?? "", a[key], values));
      for (const key of [...parts, ...echoes]) if (a[key] !== b[key]) this.#explained.add(key);
    }
    const changed = differing(a, b);
    const keys = changed.filter(isOpen);
    const masked = changed.filter((key) => !isOpen(key));
    // Changes may lie far apart, so two places are tried.
    const leads = [...new Set([keys.find((key) => key.endsWith("t")) ?? keys[0], keys.at(-1)])];
    let lastScrolls = "";
    for (const lead of keys.length > 0 ? (leads as string[]) : []) {
      const owner = lead in a ? acted : twin;
      const scrolls = await owner.ask("show", lead);
      const moved = JSON.stringify(scrolls.filter(([, left, top]) => left !== 0 || top !== 0));
      if (moved === lastScrolls) continue;
      lastScrolls = moved;
      const boxes = await this.#both((player) => player.ask("boxesOf", [...keys, ...masked], scrolls));
      const part = (from: number, to?: number): Box[] =>
        boxes.flatMap((all) => all.slice(from, to)).filter((box) => box !== null);
      const [first, second] = await this.#both(({ tab }) => tab.screenshot());
      const pixels = visibleChange(first, second, part(0, keys.length), part(keys.length));
      if (pixels > 0) return { evidence: `${await owner.ask("nameOf", lead)} looks different`, keys };
    }
    return undefined;
  }
}
