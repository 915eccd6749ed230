import { unreachable } from "../../../core/errors.ts";
import { type Browser, PageFault } from "../../../sandbox/browser.ts";
import { Hands } from "../../../sandbox/browser-input.ts";
import { type Site, Tab, type Viewport } from "../../../sandbox/browser-tab.ts";
import type { Spot } from "./inside/aim.ts";
import type { Stroke } from "./inside/fields.ts";
import type { Digest } from "./inside/paint.ts";
import { type Observer, type Pulse, SCRIPTS } from "./inside/scripts.ts";

/** Steps name controls, not coordinates, so that they can be played again on a fresh load. */
export type Step =
  /** Without `frames`, a long wait draws fewer frames a second. */
  | { do: "wait"; ms: number; frames?: number }
  | { do: "click" | "double-click" | "click beside" | "wheel" | "focus"; id: string }
  | { do: "press" | "point"; id: string; spot?: Spot }
  | { do: "move"; by: [number, number] }
  | { do: "carry"; id: string; to: string }
  | { do: "lift" | "leave" }
  | { do: "hold" | "release"; key: string }
  | { do: "vary"; id: string; variant: number }
  | { do: "set"; id: string; value: string };

export const FRAME_MS = 16;
/** Virtual time between the load and the first look. */
const SETTLE_MS = 300;
const MOST_FRAMES = 10;
/** Plays every animation of a page's entrance to its end. */
const ENTRANCE_MS = 100_000;
const MOST_ROUNDS = 10;
const MOST_ERRORS = 10;
const BUDGET_CPU_SECONDS = 40;

const isSameStep = (a: Step, b: Step | undefined): boolean => JSON.stringify(a) === JSON.stringify(b);

/** One tab that plays steps with real input on a virtual clock, and remembers them. */
export class Player {
  history: Step[] = [];
  /** Uncaught, since the last load. */
  errors: string[] = [];
  pulse: Pulse = { now: 0, timers: [], outputs: [], usesRealTime: false };
  #animations = 0;
  #site: Site | undefined;
  #cpuAtStart = 0;
  #isLoaded = false;
  #isNewPage = false;
  /** The last look, if no step has come since. */
  #digest: Digest | undefined;

  private constructor(
    readonly tab: Tab,
    readonly hands: Hands,
    public viewport: Viewport,
  ) {}

  static async open(browser: Browser, viewport: Viewport): Promise<Player> {
    const tab = await Tab.open(browser, viewport, SCRIPTS);
    const player = new Player(tab, await Hands.of(tab), viewport);
    tab.on("Runtime.executionContextsCleared", () => player.errors.splice(0));
    tab.on("Runtime.exceptionThrown", ({ exceptionDetails: { exception, text } }) => {
      const said = String(exception?.description ?? exception?.value ?? text);
      if (player.errors.length < MOST_ERRORS) player.errors.push(said.slice(0, 300).split("\n")[0]);
    });
    await tab.send("Runtime.enable");
    return player;
  }

  /** Something is waiting for time to pass. */
  get isBusy(): boolean {
    return this.pulse.timers.length + this.#animations > 0 || this.pulse.usesRealTime;
  }

  /** The page has had its share of processor time, and is scored on what was found so far. */
  get isOverdue(): boolean {
    return this.tab.browser.cpuSeconds - this.#cpuAtStart > BUDGET_CPU_SECONDS;
  }

  /** The page is loaded by the next `reach`. */
  begin(site: Site, viewport: Viewport): void {
    [this.#site, this.viewport, this.#isLoaded, this.#isNewPage] = [site, viewport, false, true];
    this.#cpuAtStart = this.tab.browser.cpuSeconds;
  }

  /** Leaves the page no way to go on working. */
  async end(): Promise<void> {
    if (this.#isNewPage) return;
    await this.hands.letGo();
    await this.tab.send("Emulation.setScriptExecutionDisabled", { value: true });
  }

  /** Its state is no longer that of its history. */
  spoil(): void {
    this.#isLoaded = false;
  }

  ask<Name extends keyof Observer>(
    name: Name,
    ...args: Parameters<Observer[Name]>
  ): Promise<Awaited<ReturnType<Observer[Name]>>> {
    // As text: the protocol is slow to carry a tree of objects.
    const call = `Promise.resolve(observer.${name}(...${JSON.stringify(args)})).then((result) => JSON.stringify([result]))`;
    return this.tab.evaluate<string>("isolated", call).then((text) => JSON.parse(text)[0] ?? undefined);
  }

  /** Whether `history` goes on from what has been played. */
  leadsTo(history: readonly Step[]): boolean {
    return this.#isLoaded && this.history.every((step, index) => isSameStep(step, history[index]));
  }

  /** Brings the page to the state after `history`, by a fresh load if need be. */
  async reach(history: readonly Step[]): Promise<void> {
    if (!this.leadsTo(history)) {
      await this.#load();
      this.history = [];
    }
    await this.play(history.slice(this.history.length));
  }

  async play(steps: readonly Step[]): Promise<void> {
    for (const step of steps) {
      this.#digest = undefined;
      await this.#perform(step);
      this.history = [...this.history, step];
      // A reset button may simply load the page again.
      if (this.tab.leaving === "reload") await this.#load();
    }
  }

  async digest(isThorough = false): Promise<Digest> {
    if (isThorough || !this.#digest) this.#digest = await this.ask("digest", isThorough);
    return this.#digest;
  }

  /** Scrolls to a control and lets the page notice. False if it cannot be operated now. */
  async approach(id: string): Promise<boolean> {
    const { isReached, hasScrolled } = await this.ask("approach", id);
    if (hasScrolled) await this.notice();
    return isReached;
  }

  /** Lets the page learn of a change of its view. No time passes. */
  async notice(): Promise<void> {
    this.#digest = undefined;
    await this.tab.frame();
    await this.tab.frame();
    await this.#wait(0);
  }

  async #load(): Promise<void> {
    const { tab } = this;
    await tab.load(this.#site as Site, async () => {
      if (!this.#isNewPage) return this.hands.letGo();
      await tab.resize(this.viewport);
      await tab.send("Page.resetNavigationHistory");
      await tab.send("Emulation.setScriptExecutionDisabled", { value: false });
    });
    [this.pulse.now, this.#isLoaded, this.#isNewPage, this.#digest] = [0, true, false, undefined];
    await tab.frame();
    await this.#wait(SETTLE_MS, MOST_FRAMES / 2, ENTRANCE_MS);
    if (tab.leaving !== undefined && tab.leaving !== "reload") throw new PageFault("crash", "it navigates away");
    tab.leaving = undefined;
  }

  /** Runs the page's timers up to `until`, and lets what they fetch arrive. */
  async #drive(until: number, frame: number): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS; ) {
      const { now, timers, outputs, usesRealTime } = JSON.parse(
        await this.tab.evaluate<string>("main", `__drive(${until}, ${frame})`),
      );
      this.pulse = { now, timers, outputs, usesRealTime };
      if (this.tab.browser.cpuSeconds - this.#cpuAtStart > 2 * BUDGET_CPU_SECONDS)
        throw new PageFault("hang", "its timers never let it rest");
      if (now < until) continue;
      if (!(await this.tab.finishRequests())) return;
      round++;
      await this.tab.frame();
      await this.ask("fontsReady");
    }
  }

  async #wait(ms: number, frames = MOST_FRAMES, animationMs = ms): Promise<void> {
    const until = this.pulse.now + ms;
    // No time, no frame: only one of two twins may be asked for that.
    const frame = ms === 0 ? Infinity : Math.max(FRAME_MS, Math.floor(ms / frames));
    await this.#drive(until, frame);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const { running, hasEnded } = await this.ask("animate", round === 0 ? animationMs : 0);
      this.#animations = running;
      if (!hasEnded) break;
      // Their end events come with a real frame, and may start more.
      await this.tab.frame();
      await this.#drive(until, Infinity);
    }
  }

  async #strike(stroke: Stroke): Promise<void> {
    if (stroke) await this.hands.type("key" in stroke ? [stroke.key] : stroke.text);
  }

  async #perform(step: Step): Promise<unknown> {
    const { hands } = this;
    switch (step.do) {
      case "wait":
        return this.#wait(step.ms, step.frames);
      case "click":
      case "double-click":
      case "click beside": {
        const at = await this.ask(step.do === "click beside" ? "beside" : "aim", step.id);
        return at && hands.click(at, step.do === "double-click" ? 2 : 1);
      }
      case "point":
      case "press":
      case "wheel": {
        const at = await this.ask("aim", step.id, ...("spot" in step ? [step.spot] : []));
        return at && hands[step.do === "point" ? "move" : step.do](at);
      }
      case "move":
        return hands.isPressed && hands.move([hands.pointer[0] + step.by[0], hands.pointer[1] + step.by[1]]);
      case "carry": {
        const from = await this.ask("aim", step.id);
        if (!from) return;
        await hands.press(from);
        for (const by of [8, 12]) await hands.move([from[0] + by, from[1] + by]);
        await hands.move((await this.ask("aim", step.to)) ?? from);
        return hands.lift();
      }
      case "lift":
        return hands.lift();
      case "leave":
        await Promise.all([hands.withdraw(), this.ask("release")]);
        return this.#wait(0);
      case "focus":
        return this.ask("focus", step.id);
      case "hold":
      case "release":
        return hands[step.do](step.key);
      case "vary":
        return (await this.ask("aim", step.id)) && this.#strike(await this.ask("vary", step.id, step.variant));
      case "set":
        return (await this.ask("aim", step.id)) && this.#strike(await this.ask("set", step.id, step.value));
      default:
        return unreachable(step);
    }
  }
}
