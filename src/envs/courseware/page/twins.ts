import type { Browser } from "../../../sandbox/browser.ts";
import type { Site, Viewport } from "../../../sandbox/browser-tab.ts";
import type { Digest, Scrolls } from "./inside/paint.ts";
import { differing } from "./leads.ts";
import { Picture } from "./pixels.ts";
import { FRAME_MS, Player, type Step } from "./player.ts";

export const VIEWPORTS = {
  desktop: { width: 1280, height: 720 },
  tablet: { width: 768, height: 1024 },
  phone: { width: 390, height: 844 },
};

const MOST_STILLS = 8;

/** A page at rest, as it was. It stands in for a twin, which would have stayed so. */
export interface Still {
  digest: Digest;
  scrolls: Scrolls;
  picture: Picture;
}

/**
 * One page in two tabs. One is acted on and the other is not, so what the page does by itself cancels. Loads are what
 * costs, so the twin is loaded only when it is needed, and again only when it cannot catch up by playing on.
 */
export class Twins {
  /** What differs though both tabs have had the same input. It can show nothing. */
  noise = new Set<string>();
  /** The twin had the same input at the same times, and does not merely look as if it had. */
  isExact = true;
  /** The page changes with no timer of ours behind it. */
  #isRestless = false;
  /** How often in a row the twin could not catch up: on such a page it matters when input comes. */
  #failures = 0;
  /** The newest first. A search comes back to the same states again and again. */
  #stills: Still[] = [];
  /** The still that is known to last, and whose boxes the acted tab remembers, with the load that it belongs to. */
  #rested: [still: Still, load: number] | undefined;

  private constructor(
    readonly acted: Player,
    readonly twin: Player,
  ) {}

  static async open(browser: Browser): Promise<Twins> {
    const [acted, twin] = await Promise.all([0, 1].map(() => Player.open(browser, VIEWPORTS.desktop)));
    return new Twins(acted, twin);
  }

  both<T>(work: (player: Player) => Promise<T>): Promise<T[]> {
    return Promise.all([work(this.acted), work(this.twin)]);
  }

  async begin(site: Site, viewport: Viewport): Promise<void> {
    for (const player of [this.acted, this.twin]) player.begin(site, viewport);
    [this.#isRestless, this.#stills, this.#failures, this.noise] = [false, [], 0, new Set()];
    await this.acted.reach([]);
  }

  /** The acted tab as it looks now. The picture is kept, since it is also how the next trial begins. */
  async photograph(): Promise<Still> {
    const { acted } = this;
    const { digest, scrolls } = await acted.look();
    const kept = this.#stills.find(
      (each) => `${each.scrolls}` === `${scrolls}` && differing(each.digest, digest).length === 0,
    );
    if (kept) return kept;
    const still = { digest, scrolls, picture: new Picture(await acted.tab.screenshot()) };
    if (acted.hands.isAway) this.#stills = [still, ...this.#stills].slice(0, MOST_STILLS);
    return still;
  }

  /** Undefined unless the page is at rest. */
  async capture(): Promise<Still | undefined> {
    const { acted } = this;
    if (acted.isBusy || this.#isRestless) return undefined;
    const still = await this.photograph();
    if (still === this.#rested?.[0] && acted.loads === this.#rested[1]) return still;
    await acted.notice(1);
    if (acted.isBusy) return undefined;
    this.#isRestless = differing(still.digest, await acted.digest()).length > 0;
    if (this.#isRestless) return undefined;
    await acted.ask("remember");
    this.#rested = [still, acted.loads];
    return still;
  }

  async #differences(): Promise<string[]> {
    const look = async (isThorough: boolean): Promise<string[]> => {
      const [a, b] = await this.both((player) => player.digest(isThorough));
      return differing(a, b);
    };
    const keys = await look(false);
    return keys.length > 0 ? look(true) : keys;
  }

  #feelAlike(): boolean {
    const [a, b] = [this.acted, this.twin].map(({ pulse }) => `${pulse.timers.toSorted()} ${pulse.outputs}`);
    return a === b;
  }

  /** Brings the twin to the state after `history`. */
  async lead(history: readonly Step[]): Promise<void> {
    this.isExact ||= !this.twin.leadsTo(history);
    await this.twin.reach(history);
  }

  /** Brings the twin to where the acted tab is. */
  async join(): Promise<void> {
    const { acted, twin } = this;
    await this.lead(acted.history);
    const [{ scrolls }] = await this.both((player) => player.look());
    if (await twin.scrollAs(scrolls)) await twin.notice();
    const keys = await this.#differences();
    if (!this.isExact && (keys.some((key) => !this.noise.has(key)) || !this.#feelAlike())) {
      twin.spoil();
      return this.join();
    }
    this.noise = new Set(keys);
  }

  /** Gives the twin the input that it has missed, late. If the tabs then look and feel alike, that spares a load. */
  async rejoin(missed: readonly Step[], hadEffect: boolean): Promise<boolean> {
    const { acted, twin } = this;
    if (hadEffect && this.#failures > 1) {
      twin.spoil();
      return false;
    }
    await twin.play(missed);
    if (twin.leadsTo(acted.history) && acted.leadsTo(twin.history)) return true;
    await this.both((player) => player.play([{ do: "wait", ms: 2 * FRAME_MS }], true));
    const [a, b] = await this.both((player) => player.digest());
    const isAlike = this.#feelAlike() && differing(a, b).every((key) => this.noise.has(key));
    if (isAlike) [twin.history, this.isExact] = [acted.history, false];
    else twin.spoil();
    this.#failures = isAlike ? 0 : this.#failures + 1;
    return isAlike;
  }

  /** Puts both tabs back to the state after `history`. */
  async restart(history: readonly Step[]): Promise<void> {
    this.twin.spoil();
    await Promise.all([this.acted.reach(history), this.lead(history)]);
  }
}
