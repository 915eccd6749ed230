import type { Dom } from "./dom.ts";

export type Animator = ReturnType<typeof animator>;

/** Animations of CSS and SVG stand still between two calls, and move by virtual time alone. */
export function animator(dom: Dom) {
  const held = new WeakSet<Animation | SVGSVGElement>();

  function moveDrawings(ms: number): number {
    const parts = [...document.querySelectorAll<SVGElement>("animate, animateMotion, animateTransform")];
    for (const drawing of new Set(parts.flatMap(({ ownerSVGElement }) => ownerSVGElement ?? []))) {
      const passed = drawing.hasAttribute("data-held-by-page") ? 0 : ms / 1000;
      if (held.has(drawing)) drawing.setCurrentTime(drawing.getCurrentTime() + passed);
      else {
        held.add(drawing);
        drawing.pauseAnimations();
        drawing.setCurrentTime(0);
      }
    }
    return parts.length;
  }

  return {
    /** Moves animations on by `ms`. Transitions end at once, since only where they lead matters. */
    animate(ms: number): { running: number; hasEnded: boolean } {
      let running = moveDrawings(ms);
      let hasEnded = false;
      for (const animation of dom.roots().flatMap((root) => root.getAnimations())) {
        if (animation.playState === "finished" || !(animation.timeline instanceof DocumentTimeline)) continue;
        if (!held.has(animation)) {
          held.add(animation);
          animation.playbackRate = 0;
          animation.currentTime = 0;
        }
        if (animation.playState === "paused") continue;
        const time = Number(animation.currentTime) + ms;
        if (animation instanceof CSSTransition || time >= Number(animation.effect?.getComputedTiming().endTime)) {
          animation.playbackRate = 1;
          animation.finish();
          hasEnded = true;
        } else {
          animation.currentTime = time;
          running++;
        }
        const { target } = animation.effect as KeyframeEffect;
        if (target) dom.restyled.add(target);
      }
      return { running, hasEnded };
    },
    fontsReady: (): Promise<void> => document.fonts.ready.then(() => {}),
  };
}
