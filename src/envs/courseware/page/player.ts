import { unreachable } from "../../../core/errors.ts";
import { type Browser, PageFault } from "../../../sandbox/browser.ts";
import { Hands, type Point } from "../../../sandbox/browser-input.ts";
import { type Site, Tab, type Viewport } from "../../../sandbox/browser-tab.ts";
import type { Spot } from "./inside/aim.ts";
import type { Stroke } from "./inside/fields.ts";
import type { Digest, Look, Scrolls } from "./inside/paint.ts";
import { type Observer, SCRIPTS } from "./inside/scripts.ts";
import type { Passage } from "./inside/stepper.ts";
import type { Pulse } from "./inside/wire.ts";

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
/** WebGL is drawn in software, so it gets so many times fewer frames. */
const WEBGL_SLOWDOWN = 3;
const NEVER = 1e9;
const MOST_ROUNDS = 10;
const MOST_ERRORS = 10;
const BUDGET_CPU_SECONDS = 40;

const isSameStep = (a: Step, b: Step | undefined): boolean => JSON.stringify(a) === JSON.stringify(b);

/** One tab that plays steps with real input on a virtual clock, and remembers them. */
export class Player {
  history: Step[] = [];
  /** Uncaught, since the last load. */
  errors: string[] = [];
  /** The newest, as an object that tells it from an equal one before it. */
  lastError: { text: string } | undefined;
  pulse: Pulse = { now: 0, timers: [], outputs: [], usesRealTime: false, usesWebGl: false };
  loads = 0;
  #animations = 0;
  #site: Site | undefined;
  #cpuAtStart = 0;
  #isLoaded = false;
  #isNewPage = false;
  /** Settled as the page loads: if input could change the frame rate, an animation would make any control look live. */
  #hasCostlyFrames = false;
  /** The last look and the last aim, while nothing has happened since. */
  #known: { look?: Look; aim?: [id: string, point: Point] } = {};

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
      player.lastError = { text: said.slice(0, 300).split("\n")[0] };
      if (player.errors.length < MOST_ERRORS) player.errors.push(player.lastError.text);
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

  /** `looks` says that a look will follow, which then costs no call of its own. */
  async play(steps: readonly Step[], looks = false): Promise<void> {
    for (const [index, step] of steps.entries()) {
      await this.#perform(step, looks && index === steps.length - 1);
      this.history = [...this.history, step];
      // A reset button may simply load the page again.
      if (this.tab.leaving === "reload") await this.#load();
    }
  }

  async look(isThorough = false): Promise<Look> {
    if (isThorough || !this.#known.look) this.#known.look = await this.ask("look", isThorough);
    return this.#known.look;
  }

  async digest(isThorough = false): Promise<Digest> {
    return (await this.look(isThorough)).digest;
  }

  /** Scrolls to a control and lets the page notice. False if it cannot be operated now. */
  async approach(id: string): Promise<boolean> {
    if (this.#known.aim?.[0] === id) return true;
    const { point, hasScrolled } = await this.ask("approach", id);
    if (hasScrolled) await this.notice();
    else if (point) this.#known.aim = [id, point];
    return point !== undefined;
  }

  /** True if anything moved. */
  async scrollAs(scrolls: Scrolls): Promise<boolean> {
    if (`${(await this.look()).scrolls}` === `${scrolls}`) return false;
    this.#known = {};
    return this.ask("scrollAs", scrolls);
  }

  /** Scrolls to an entry of the digest. */
  async show(key: string): Promise<Scrolls> {
    const scrolls = await this.ask("show", key);
    if (`${this.#known.look?.scrolls}` !== `${scrolls}`) this.#known = {};
    return scrolls;
  }

  /** Lets the page learn of a change of its view. No time passes. */
  async notice(frames = 2): Promise<void> {
    this.#known = {};
    for (let count = 0; count < frames; count++) await this.tab.frame();
    await this.#wait(0, { looks: true });
  }

  async #load(): Promise<void> {
    const { tab } = this;
    await tab.load(this.#site as Site, async () => {
      if (!this.#isNewPage) return this.hands.letGo();
      await tab.resize(this.viewport);
      await tab.send("Emulation.setScriptExecutionDisabled", { value: false });
    });
    [this.pulse.now, this.#isLoaded, this.#isNewPage, this.#known] = [0, true, false, {}];
    this.loads++;
    this.#hasCostlyFrames = false;
    await tab.frame();
    await this.#wait(SETTLE_MS, { frames: MOST_FRAMES / 2, animationMs: ENTRANCE_MS });
    this.#hasCostlyFrames = this.pulse.usesWebGl;
    if (tab.leaving !== undefined && tab.leaving !== "reload") throw new PageFault("crash", "it navigates away");
    tab.leaving = undefined;
  }

  /** Runs the page's timers and animations, and lets what they fetch arrive. */
  async #wait(ms: number, { frames = MOST_FRAMES, ...rest }: Partial<Passage> & { frames?: number }): Promise<void> {
    const { tab } = this;
    const until = this.pulse.now + ms;
    // No time, no frame: only one of two twins may be asked for that.
    const usual = Math.max(FRAME_MS, Math.floor(ms / frames));
    const frame = ms === 0 ? NEVER : Math.min(ms, this.#hasCostlyFrames ? WEBGL_SLOWDOWN * usual : usual);
    const passage = { until, frame, animationMs: ms, ...rest };
    for (let round = 0; round < MOST_ROUNDS; ) {
      const { pulse, running = 0, hasEnded, look } = await this.ask("pass", passage);
      [this.pulse, this.#animations, passage.releases] = [pulse, running, false];
      if (tab.browser.cpuSeconds - this.#cpuAtStart > 2 * BUDGET_CPU_SECONDS)
        throw new PageFault("hang", "its timers never let it rest");
      if (pulse.now < until) continue;
      const hasFetched = await tab.finishRequests();
      if (!hasFetched && !hasEnded) {
        this.#known = { look };
        return;
      }
      // The events of what has ended or arrived come with a real frame, and may start more.
      await tab.frame();
      if (hasFetched) await this.ask("fontsReady");
      // What arrives late has an entrance too.
      if (passage.animationMs !== ENTRANCE_MS) passage.animationMs = 0;
      round++;
    }
  }

  async #strike(stroke: Stroke): Promise<void> {
    if (stroke) await this.hands.type("key" in stroke ? [stroke.key] : stroke.text);
  }

  async #perform(step: Step, looks: boolean): Promise<unknown> {
    const { hands } = this;
    const [aimedAt, aimed] = this.#known.aim ?? [];
    const aim = async (id: string): Promise<Point | undefined> => (id === aimedAt ? aimed : this.ask("aim", id));
    this.#known = {};
    switch (step.do) {
      case "wait":
        return this.#wait(step.ms, { frames: step.frames, looks });
      case "click":
      case "double-click":
      case "click beside": {
        const at = await (step.do === "click beside" ? this.ask("beside", step.id) : aim(step.id));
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
        const from = await aim(step.id);
        if (!from) return;
        await hands.press(from);
        for (const by of [8, 12]) await hands.move([from[0] + by, from[1] + by]);
        await hands.move((await this.ask("aim", step.to)) ?? from);
        return hands.lift();
      }
      case "lift":
        return hands.lift();
      case "leave":
        await hands.withdraw();
        return this.#wait(0, { releases: true, looks });
      case "focus":
        return this.ask("focus", step.id);
      case "hold":
      case "release":
        return hands[step.do](step.key);
      case "vary":
        return (await aim(step.id)) && this.#strike(await this.ask("vary", step.id, step.variant));
      case "set":
        return (await aim(step.id)) && this.#strike(await this.ask("set", step.id, step.value));
      default:
        return unreachable(step);
    }
  }
}
