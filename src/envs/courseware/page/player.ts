import type { Browser } from "playwright-core";
import { unreachable } from "../../../core/errors.ts";
import { PageFault, type Site, Tab, type Viewport } from "../../../sandbox/browser-tab.ts";
import { installClock } from "./inside/clock.ts";
import { controlFinder, type Finder, type Spot } from "./inside/controls.ts";
import { domTools } from "./inside/dom.ts";
import { type Fields, fieldTools, type Stroke } from "./inside/fields.ts";
import { installHost } from "./inside/host.ts";
import { type Digest, type Painter, painter } from "./inside/paint.ts";
import { type Reader, reader } from "./inside/reader.ts";

/** Steps name controls, not coordinates, so that they can be played again on a fresh load. */
export type Step =
  | { do: "wait"; ms: number }
  | { do: "click" | "double-click" | "click beside" | "wheel" | "focus"; id: string }
  | { do: "press" | "point"; id: string; spot?: Spot }
  | { do: "move"; by: [number, number] }
  | { do: "carry"; id: string; to: string }
  | { do: "lift" | "leave" }
  | { do: "hold" | "release"; key: string }
  | { do: "vary"; id: string; variant: number }
  | { do: "set"; id: string; value: string };

type Observer = Painter & Finder & Fields & Reader;

const SCRIPTS = {
  // The driver cannot be replaced, and it closes over nothing that the page can reach.
  main: `"use strict"; {
    const clock = (${installClock})(), host = (${installHost})();
    const drive = async (until, frame) =>
      ({ __proto__: null, ...(await clock.advance(until, frame)), outputs: host.outputs(), hasWorker: host.hasWorker() });
    Object.defineProperty(window, "__drive", { value: drive });
  }`,
  isolated: `{
    const dom = (${domTools})();
    const tools = [${painter}, ${controlFinder}, ${fieldTools}, ${reader}].map((make) => make(dom));
    globalThis.observer = Object.assign({}, ...tools);
    globalThis.loaded = new Promise((resolve) =>
      addEventListener("readystatechange", () => document.readyState === "complete" && setTimeout(resolve), true));
  }`,
};

/** Virtual time between the load and the first look. */
const SETTLE_MS = 300;
/** A long wait draws fewer frames, not more. */
const MOST_FRAMES = 20;
/** Plays every animation of a page's entrance to its end. */
const ENTRANCE_MS = 100_000;

/** One tab that plays steps with real input, and remembers them. */
export class Player {
  history: Step[] = [];
  /** Timers and animations that are waiting for time to pass. */
  timers = 0;
  animations = 0;
  outputs: string[] = [];
  hasWorker = false;
  loads = 0;
  #site: Site | undefined;
  #isLoaded = false;
  #now = 0;
  /** The last look, if no step has come since. */
  #digest: string | undefined;
  #looks = false;
  #pointer: [number, number] = [0, 0];
  #isPressed = false;
  readonly #held = new Set<string>();

  private constructor(readonly tab: Tab) {}

  static async open(browser: Browser, viewport: Viewport): Promise<Player> {
    return new Player(await Tab.open(browser, viewport, SCRIPTS));
  }

  /** The page is loaded by the next `reach`. */
  async begin(site: Site, viewport: Viewport): Promise<void> {
    [this.#site, this.#isLoaded, this.loads] = [site, false, 0];
    const { page, session } = this.tab;
    const isResized = JSON.stringify(page.viewportSize()) !== JSON.stringify(viewport);
    await this.tab.watch(
      Promise.all([session.send("Page.resetNavigationHistory"), isResized && page.setViewportSize(viewport)]),
    );
  }

  ask<Name extends keyof Observer>(
    name: Name,
    ...args: Parameters<Observer[Name]>
  ): Promise<Awaited<ReturnType<Observer[Name]>>> {
    return this.tab.evaluate("isolated", `observer.${name}(...${JSON.stringify(args)})`);
  }

  /** Whether `history` goes on from what has been played. */
  leadsTo(history: readonly Step[]): boolean {
    return (
      this.#isLoaded && this.history.every((step, index) => JSON.stringify(step) === JSON.stringify(history[index]))
    );
  }

  /** Brings the page to the state after `history`, by a fresh load if need be. */
  async reach(history: readonly Step[]): Promise<void> {
    if (!this.leadsTo(history)) {
      this.#looks = history.length === 0;
      await this.#load();
      this.history = [];
    }
    await this.play(history.slice(this.history.length));
  }

  async play(steps: readonly Step[]): Promise<void> {
    for (const [index, step] of steps.entries()) {
      [this.#digest, this.#looks] = [undefined, index === steps.length - 1];
      await this.#perform(step);
      this.history.push(step);
      // A reset button may simply load the page again.
      if (this.tab.leaving === "reload") await this.#load();
    }
  }

  async digest(isFresh = false): Promise<Digest> {
    if (isFresh || this.#digest === undefined) this.#digest = await this.ask("digest");
    return JSON.parse(this.#digest);
  }

  async #load(): Promise<void> {
    const { tab } = this;
    // Input that is still held would reach the next document.
    for (const key of this.#held) await this.#perform({ do: "release", key });
    if (this.#isPressed) await this.#mouse("mouseReleased");
    if (this.#pointer[0] >= 0) await this.#mouse("mouseMoved", [-9, -9]);
    await tab.load(this.#site as Site);
    [this.#now, this.#isLoaded] = [0, true];
    this.loads++;
    await tab.evaluate("isolated", "loaded.then(() => document.fonts.ready).then(() => {})");
    await this.#wait(SETTLE_MS, ENTRANCE_MS);
    if (tab.leaving !== undefined && tab.leaving !== "reload") throw new PageFault("crash", "it navigates away");
    tab.leaving = undefined;
  }

  async #wait(ms: number, animationMs = ms): Promise<void> {
    const until = this.#now + ms;
    // No time, no frame: only one of two twins may be asked for that.
    const frame = ms === 0 ? Infinity : Math.max(16, Math.ceil(ms / MOST_FRAMES));
    const call = `__drive(${until}, ${frame})`;
    // Bounded, since a page can always have more to do or to fetch.
    for (let slices = 0, rounds = 0; ; slices++) {
      if (slices > 100) throw new PageFault("hang", "its timers never let it rest");
      const state = await this.tab.evaluate<{ now: number; timers: number; outputs: string[]; hasWorker: boolean }>(
        "main",
        call,
      );
      this.timers = Number(state.timers);
      this.outputs = Array.isArray(state.outputs) ? state.outputs.map(String) : [];
      this.hasWorker = state.hasWorker === true;
      if (state.now < until) continue;
      if (++rounds > 10 || !(await this.tab.finishRequests())) break;
      await this.tab.evaluate(
        "isolated",
        "new Promise(requestAnimationFrame).then(() => document.fonts.ready).then(() => {})",
      );
    }
    this.#now = until;
    [this.animations, this.#digest] = await this.ask("settle", animationMs, this.#looks);
  }

  #mouse(type: "mouseMoved" | "mousePressed" | "mouseReleased", at = this.#pointer, clickCount = 1): Promise<unknown> {
    this.#pointer = at;
    if (type !== "mouseMoved") this.#isPressed = type === "mousePressed";
    const button = this.#isPressed || type === "mouseReleased" ? "left" : "none";
    const event = { type, x: at[0], y: at[1], button, buttons: +this.#isPressed, clickCount } as const;
    return this.tab.watch(this.tab.session.send("Input.dispatchMouseEvent", event));
  }

  async #click(at: [number, number] | undefined, clickCount = 1): Promise<void> {
    if (!at) return;
    const types = ["mouseMoved", "mousePressed", "mouseReleased"] as const;
    await Promise.all(types.map((type) => this.#mouse(type, at, clickCount)));
  }

  async #strike(stroke: Stroke): Promise<void> {
    const { keyboard } = this.tab.page;
    if (stroke) await this.tab.watch("key" in stroke ? keyboard.press(stroke.key) : keyboard.type(stroke.text));
  }

  async #carry(id: string, to: string): Promise<void> {
    const { mouse } = this.tab.page;
    const from = await this.ask("aim", id);
    if (!from) return;
    // Playwright's own mouse knows how to start a native drag.
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(from[0] + 8, from[1] + 8);
    await mouse.move(...((await this.ask("aim", to)) ?? from), { steps: 2 });
    await mouse.up();
    this.#pointer = from;
  }

  async #perform(step: Step): Promise<unknown> {
    const { tab } = this;
    switch (step.do) {
      case "wait":
        return this.#wait(step.ms);
      case "click":
      case "double-click":
        return this.#click(await this.ask("aim", step.id), step.do === "click" ? 1 : 2);
      case "click beside":
        return this.#click(await this.ask("beside", step.id));
      case "point":
      case "press":
      case "wheel": {
        const at = await this.ask("aim", step.id, ...("spot" in step ? [step.spot] : []));
        if (!at) return;
        await this.#mouse("mouseMoved", at);
        if (step.do === "press") await this.#mouse("mousePressed");
        if (step.do !== "wheel") return;
        const wheel = { type: "mouseWheel", x: at[0], y: at[1], deltaX: 0, deltaY: -240 } as const;
        return tab.watch(tab.session.send("Input.dispatchMouseEvent", wheel));
      }
      case "move":
        return (
          this.#isPressed && this.#mouse("mouseMoved", [this.#pointer[0] + step.by[0], this.#pointer[1] + step.by[1]])
        );
      case "lift":
        return this.#isPressed && this.#mouse("mouseReleased");
      case "carry":
        return tab.watch(this.#carry(step.id, step.to));
      case "leave":
        await Promise.all([this.#pointer[0] >= 0 && this.#mouse("mouseMoved", [-9, -9]), this.ask("release")]);
        return this.#wait(0);
      case "focus":
        return this.ask("focus", step.id);
      case "hold":
        this.#held.add(step.key);
        return tab.watch(tab.page.keyboard.down(step.key));
      case "release":
        this.#held.delete(step.key);
        return tab.watch(tab.page.keyboard.up(step.key));
      case "vary":
        return (await this.ask("aim", step.id)) && this.#strike(await this.ask("vary", step.id, step.variant));
      case "set":
        return (await this.ask("aim", step.id)) && this.#strike(await this.ask("set", step.id, step.value));
      default:
        return unreachable(step);
    }
  }
}
