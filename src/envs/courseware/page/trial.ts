import { setTimeout as sleep } from "node:timers/promises";
import type { Move } from "./gestures.ts";
import type { Control } from "./inside/controls.ts";
import type { Box } from "./inside/dom.ts";
import type { Digest, Scrolls } from "./inside/paint.ts";
import { differing, isText, ownState, touchStyling } from "./leads.ts";
import { isVisibleChange, Picture } from "./pixels.ts";
import { FRAME_MS, type Step } from "./player.ts";
import type { Still, Twins } from "./twins.ts";

export type Wait = Extract<Step, { do: "wait" }>;

export interface Plan {
  /** The controls whose own state does not count. */
  subjects: Control[];
  moves: Move[];
  /** After the last move, with a look after each. */
  waits: Wait[];
  /** The page answers a click on nothing, so the twin gets such a click. */
  hasPlacebo?: boolean;
  /** Called when a subject's own state has changed, as that of a tool does when it is picked. */
  onOwnChange?(): void;
}

interface Effect {
  evidence: string;
  /** What differs; none for a dialog, a sound or a scroll. */
  keys: string[];
}

const FEW_FRAMES: Wait = { do: "wait", ms: 3 * FRAME_MS };
/** Granted only while the action has left a timer of its own behind. */
const LONG_DELAY: Wait = { do: "wait", ms: 10_000 };
const WORKER_REAL_MS = 1500;
const LEAST_SCROLL_PX = 40;

/** One comparison of the page with and without some input. */
class Trial {
  readonly #start: readonly Step[];
  /** The input that the twin has not had. */
  readonly #missed: Step[] = [];
  readonly #outputs: string[];
  readonly #loads: number;
  #still: Still | undefined;
  #view: [top: number, height: number] = [0, 0];
  /** Differences that were no effect. */
  readonly #refuted = new Set<string>();
  #waited = 0;

  constructor(
    readonly twins: Twins,
    readonly plan: Plan,
  ) {
    this.#start = twins.acted.history;
    this.#loads = twins.acted.loads;
    this.#outputs = twins.acted.pulse.outputs;
  }

  async run(): Promise<string | undefined> {
    const { twins, plan } = this;
    const isOneSided = !plan.hasPlacebo && plan.moves.every(({ isShared }) => !isShared);
    this.#still = isOneSided ? await twins.capture() : undefined;
    if (!this.#still) await twins.join();
    this.#view = (await twins.acted.look()).view;
    const wasExact = twins.isExact;
    const effect = await this.#search();
    // A gesture may have been cut off half way.
    if (!twins.acted.hands.isAway) await this.#play({ name: "", steps: [{ do: "lift" }, { do: "leave" }] });
    if (this.#still || (await twins.rejoin(this.#missed, effect !== undefined)) || !effect) return effect?.evidence;
    if (!wasExact && this.#waited > FEW_FRAMES.ms) {
      // It may be the late effect of a control before this one.
      await twins.restart(this.#start);
      await twins.acted.approach(plan.subjects[0]?.id ?? "body");
      return new Trial(twins, plan).run();
    }
    // What still differs after the same input was noise.
    await twins.join();
    return effect.keys.length === 0 || effect.keys.some((key) => !twins.noise.has(key)) ? effect.evidence : undefined;
  }

  async #play({ steps, isShared }: Move): Promise<void> {
    const { acted, twin } = this.twins;
    if (this.#still) return acted.play(steps, true);
    const [subject] = this.plan.subjects;
    const hasPlacebo = this.plan.hasPlacebo && subject.kind !== "surface";
    const inTwin = steps.flatMap((step): Step[] => {
      if (isShared || step.do === "wait") return [step];
      this.#missed.push(step);
      if (!hasPlacebo) return [];
      const isClick = step.do === "click" || step.do === "lift" || step.do === "double-click";
      return isClick ? [{ do: "click beside", id: subject.id }] : step.do === "leave" ? [step] : [];
    });
    await Promise.all([acted.play(steps, true), twin.play(inTwin, true)]);
  }

  get #isBusy(): boolean {
    return this.twins.acted.isBusy || (!this.#still && this.twins.twin.isBusy);
  }

  /** The first effect that a learner could see or hear, if there is one. */
  async #search(): Promise<Effect | undefined> {
    const { acted, twin } = this.twins;
    const { moves, waits, hasPlacebo } = this.plan;
    let name = "";
    const lookAfter = async (wait?: Wait, isThorough = false): Promise<Effect | undefined> => {
      if (wait) await this.#play({ name, steps: [wait] });
      this.#waited += wait?.ms ?? 0;
      const found = await this.#compare(isThorough);
      const when = this.#waited > 0 ? `${this.#waited} ms after` : "on";
      return found && { ...found, evidence: `${when} ${name}, ${found.evidence}` };
    };
    for (const [index, move] of moves.entries()) {
      if (index > 0 && acted.isOverdue) return undefined;
      await this.#play(move);
      [name, this.#waited] = [move.name, 0];
      if (hasPlacebo && acted.hands.isPressed) continue;
      // Most effects show within a few frames of the first move, which spares the longer waits.
      const effect =
        (await lookAfter()) ??
        (index === 0
          ? ((await this.#scrolled()) ?? (this.#isBusy ? await lookAfter(FEW_FRAMES) : undefined))
          : undefined);
      if (effect) return effect;
    }
    for (const wait of [...waits, LONG_DELAY]) {
      const hasOwnTimer = acted.pulse.timers.length > (this.#still ? 0 : twin.pulse.timers.length);
      if (!this.#isBusy || acted.isOverdue || (wait === LONG_DELAY && !hasOwnTimer)) break;
      const effect = await lookAfter(wait);
      if (effect) return effect;
    }
    // Only the first trial of a control is given the costly chances.
    if (waits.length === 1) return undefined;
    if (!acted.pulse.usesRealTime || waits.length === 0) return lookAfter(undefined, true);
    await sleep(WORKER_REAL_MS);
    return lookAfter(FEW_FRAMES, true);
  }

  /** A link to nowhere goes to the top, and keys scroll any page. */
  async #scrolled(): Promise<Effect | undefined> {
    const [top, height] = (await this.twins.acted.look()).view;
    const isMoved = top > 0 && height === this.#view[1] && Math.abs(top - this.#view[0]) >= LEAST_SCROLL_PX;
    const isPressed = this.plan.subjects[0]?.kind === "button" && !this.plan.hasPlacebo;
    return isMoved && isPressed ? { evidence: "the page scrolls", keys: [] } : undefined;
  }

  async #compare(isThorough: boolean): Promise<Effect | undefined> {
    const { acted, twin, noise } = this.twins;
    const heard = this.#still ? this.#outputs : twin.pulse.outputs;
    const output = acted.pulse.outputs.find((said, index) => said !== heard[index]);
    if (output !== undefined) return { evidence: output, keys: [] };
    const [now, before] = await Promise.all([acted.digest(isThorough), this.#still?.digest ?? twin.digest(isThorough)]);
    const changed = differing(now, before);
    let keys = this.#still ? changed : changed.filter((key) => !noise.has(key));
    const leadsOf = (some: string[]): string => JSON.stringify(some.map((key) => [key, now[key], before[key]]));
    if (keys.length === 0 || this.#refuted.has(leadsOf(keys))) return undefined;
    if (acted.hands.isAway) this.#refuted.add(leadsOf(keys));
    const all = keys.length;
    const masked = new Set(changed.filter((key) => !keys.includes(key)));
    for (const { id, isPlain, kind } of this.plan.subjects) {
      const parts = await acted.ask("partsOf", id);
      for (const key of isPlain ? ownState(keys, now, before, parts) : []) masked.add(key);
      if (acted.hands.isAway && parts.own.some((key) => masked.has(key))) this.plan.onOwnChange?.();
      const touched = acted.hands.isAway ? [] : touchStyling(keys, now, before, parts);
      // Where any click has an effect, a surface's is what happens on it.
      const isElsewhere = (key: string): boolean =>
        kind === "surface" && !!this.plan.hasPlacebo && !parts.own.includes(key);
      keys = keys.filter((key) => !masked.has(key) && !touched.includes(key) && !isElsewhere(key));
    }
    if (keys.length === 0 || (keys.length < all && this.#refuted.has(leadsOf(keys)))) return undefined;
    this.#refuted.add(leadsOf(keys));
    const seen = await this.#lookAt(keys, [...masked], now);
    return seen === undefined ? undefined : { evidence: `${seen} looks different`, keys };
  }

  /** Names one of `keys` if they differ in pixels. They are looked for in view, and then at up to three other places. */
  async #lookAt(keys: string[], masked: string[], now: Digest): Promise<string | undefined> {
    const { twins } = this;
    const { acted, twin } = twins;
    const { scrolls: home } = await acted.look();
    const present = keys.filter((key) => key in now);
    const lead = present.find(isText) ?? present[0];
    const gone = keys.find((key) => !(key in now));
    const looked = new Set<string>();
    let isSeen = false;
    for (const place of new Set([undefined, lead, present.at(-1), gone])) {
      const scrolls = place === undefined ? home : await acted.show(place);
      if (looked.size === looked.add(`${scrolls}`).size) continue;
      isSeen = await this.#differsAt(scrolls, keys, masked);
      if (isSeen) break;
    }
    if (looked.size > 1) await acted.scrollAs(home);
    if (looked.size > 1 && !this.#still) await twin.scrollAs(home);
    return isSeen ? acted.ask("nameOf", lead ?? gone) : undefined;
  }

  async #differsAt(scrolls: Scrolls, keys: string[], masked: string[]): Promise<boolean> {
    const { twins } = this;
    const { acted, twin } = twins;
    // A page that has reloaded itself no longer knows the still's boxes.
    const isKnown = acted.loads === this.#loads && `${this.#still?.scrolls}` === `${scrolls}`;
    const still = isKnown ? this.#still : undefined;
    if (!still) {
      if (this.#still) await twins.lead(this.#start);
      await twin.scrollAs(scrolls);
    }
    const all = [...keys, ...masked];
    const sides = await Promise.all([
      acted.ask("boxesOf", all),
      still ? acted.ask("boxesOf", all, true) : twin.ask("boxesOf", all),
    ]);
    const boxes = (from: number, to?: number): Box[] => sides.flatMap((side) => side.slice(from, to).flat());
    const regions = boxes(0, keys.length).filter(([left, top, right, bottom]) => {
      const { width, height } = acted.viewport;
      return right > 0 && bottom > 0 && left < width && top < height;
    });
    if (regions.length === 0) return false;
    const [{ picture }, other] = await Promise.all([
      twins.photograph(),
      still?.picture ?? twin.tab.screenshot().then((png) => new Picture(png)),
    ]);
    return isVisibleChange(picture, other, regions, boxes(keys.length));
  }
}

/** The evidence of an effect, if the plan has one. The page is left as the input leaves it. */
export const runTrial = (twins: Twins, plan: Plan): Promise<string | undefined> => new Trial(twins, plan).run();
