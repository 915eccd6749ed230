import type { Animator } from "./animations.ts";
import type { Fields } from "./fields.ts";
import type { Look, Painter } from "./paint.ts";
import type { Pulse, Wire } from "./wire.ts";

export interface Passage {
  until: number;
  /** The time between two frames. */
  frame: number;
  animationMs: number;
  /** Gives up the focus first. */
  releases?: boolean;
  looks?: boolean;
}

export interface Passed {
  pulse: Pulse;
  /** How many animations run, and whether one has ended. Neither is known before `until` is reached. */
  running?: number;
  hasEnded?: boolean;
  look?: Look;
}

export type Stepper = ReturnType<typeof stepper>;

/** All that belongs to a wait, in one call: a call costs more than most of what it does. */
export function stepper(wire: Wire, tools: Animator & Fields & Painter) {
  return {
    async pass({ until, frame, animationMs, releases, looks }: Passage): Promise<Passed> {
      if (releases) tools.release();
      const pulse = await wire.drive(until, frame);
      if (pulse.now < until) return { pulse };
      const animations = tools.animate(animationMs);
      return { pulse, ...animations, look: looks && !animations.hasEnded ? tools.look() : undefined };
    },
  };
}
