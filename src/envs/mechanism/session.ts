import { range } from "../../core/lists.ts";
import { budgetOf, FREE_CALLS } from "./budget.ts";
import type { Family, Params } from "./family.ts";
import { believed, type Game } from "./instance.ts";
import { type Skin, skinOf } from "./skin.ts";

/** What the player did. The reward replays it, and trusts nothing else. */
export interface Evidence {
  turns: number;
  /** Legal decisions only. Turns count from 1. */
  decisions: { turn: number; decision: object | null }[];
  /** Why a written plan was not carried out to its end. */
  broken?: { cause: string; reason: string };
}

/** The state of one episode. */
export class Session {
  readonly family: Family;
  readonly game: Game;
  readonly skin: Skin;
  readonly text: ReturnType<Family["text"]>;
  readonly evidence: Evidence = { turns: 0, decisions: [] };
  readonly probed: number[] = [];
  readonly left: { actions: number; probes: number; freeCalls: number };
  state: object;
  isClosed = false;

  constructor(family: Family, game: Game) {
    this.family = family;
    this.game = game;
    this.skin = skinOf(family, game.words ?? game.domain, game.params.items.length);
    this.text = family.text(this.skin.words, game.form === "agentic");
    this.left = { ...budgetOf(family, game), freeCalls: FREE_CALLS };
    this.state = family.start(game.params);
  }

  get isOver(): boolean {
    return this.isClosed || this.family.isOver(this.game.params, this.state);
  }

  /** The entities whose true figures the player may see. */
  get known(): number[] {
    if (this.game.form !== "agentic") return range(this.game.params.items.length);
    return [...this.probed, ...(this.family.revealed?.(this.state) ?? [])];
  }

  /** The only figures that a tool may show or compute with. */
  get visible(): Params {
    return believed(this.game, this.known);
  }

  /** The visible parameters, with the entities named. */
  get data(): { terms: object; rows: Record<string, unknown>[] } {
    const { items, ...terms } = this.visible;
    return { terms, rows: items.map((item, index) => ({ id: this.skin.ids.names[index], ...item })) };
  }

  decide(decision: object | null): void {
    this.state = this.family.step(this.game.params, this.state, decision).state;
    this.evidence.decisions.push({ turn: this.evidence.turns, decision });
  }
}
