import type { Spot } from "./inside/aim.ts";
import type { Control } from "./inside/controls.ts";
import { FRAME_MS, type Step } from "./player.ts";

/** Steps after which the page is looked at. */
export interface Move {
  /** As the evidence names it. */
  name: string;
  steps: Step[];
  /** Played in the twin as well: the means by which an input may show its effect. */
  isShared?: boolean;
}

/** What the page's source suggests to try. It only widens the search, and proves nothing. */
export interface Hints {
  keys: string[];
  answers: string[];
}

const LEAVE: Step = { do: "leave" };
const LIFT: Step = { do: "lift" };
/** For pages that poll the input. */
const FRAMES: Step = { do: "wait", ms: 2 * FRAME_MS };
const KEYS = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp", " ", "Enter"];
const GRID = [0.5, 0.25, 0.75].flatMap((x, _, all) => all.map((y): Spot => [x, y]));
const MOST_HINTS = 8;
const MOST_CHOICES = 6;

export const isField = ({ kind }: Control): boolean => kind !== "button" && kind !== "item" && kind !== "surface";

export function hintsIn(html: string): Hints {
  const captured = (pattern: RegExp): string[] =>
    [...new Set([...html.matchAll(pattern)].map((match) => match.slice(1).join("")))].slice(0, MOST_HINTS);
  return {
    keys: captured(/["'](?:Key|Digit)(\w)["']|["'](\w)["']/g).map((key) => key.toLowerCase()),
    answers: captured(
      /(?:===?|(?:answer|correct|target|secret|solution)\w{0,9}["']?\s?[:=])\s?(?:["']([\w .-]{1,20})["']|(-?\d[\d.]{0,8}))/gi,
    ),
  };
}

export const click = (id: string): Move => ({ name: "a click", steps: [{ do: "click", id }, LEAVE] });
export const enter = (id: string, value: string): Move => ({
  name: "typing",
  steps: [{ do: "set", id, value }, LEAVE],
});

const vary = (id: string, variant: number): Move => ({
  name: "a new value",
  steps: [{ do: "vary", id, variant }, LEAVE],
});

const key = (id: string, name: string): Move => ({
  name: `the key ${name.replace(" ", "Space")}`,
  steps: [{ do: "focus", id }, { do: "hold", key: name }, FRAMES, { do: "release", key: name }, LEAVE],
});

export function drag(id: string, spot?: Spot): Move[] {
  const way = spot && spot[0] > 0.5 ? -1 : 1;
  const move: Step = { do: "move", by: [24 * way, 15 * way] };
  return [
    { name: "a drag", steps: [{ do: "press", id, ...(spot && { spot }) }, FRAMES, move, move, FRAMES] },
    { name: "a click", steps: [LIFT, LEAVE] },
  ];
}

export const stroke = (id: string): Step[] => drag(id).flatMap(({ steps }) => steps);

/** The ways in which a control is tried, the likeliest first. `handles` are where a surface might be grabbed. */
export function movesFor(control: Control, { keys }: Hints, handles: Spot[] = []): Move[] {
  const { id, kind, isWired, isOptional, hears, targets, choices } = control;
  const when = (pattern: RegExp, moves: Move[]): Move[] => (hears.some((type) => pattern.test(type)) ? moves : []);
  const keyboard = when(
    /^key/,
    [...KEYS, ...keys].map((name) => key(id, name)),
  );
  const rarer = [
    ...when(/dblclick/, [{ name: "a double click", steps: [{ do: "double-click", id }, LEAVE] }]),
    ...when(/wheel/, [{ name: "the wheel", steps: [{ do: "wheel", id }, LEAVE] }]),
  ];
  const pointedClick: Move = { name: "a click", steps: [{ do: "point", id }, ...click(id).steps] };
  if (!isWired && !isField(control)) return [click(id)];
  switch (kind) {
    case "toggle":
      return [click(id)];
    case "button":
      return [
        click(id),
        { name: "a third click", steps: [{ do: "click", id }, ...click(id).steps] },
        ...when(/down/, drag(id)),
        ...rarer,
      ];
    case "item": {
      const carries = targets.map((to): Move => ({ name: "a drag", steps: [{ do: "carry", id, to }, LEAVE] }));
      const tip: Move[] = [
        { name: "the pointer", steps: [{ do: "point", id }, FRAMES] },
        { name: "the pointer", steps: [LEAVE] },
      ];
      const pull = hears.includes("dragstart") ? carries : drag(id);
      return [pointedClick, ...pull, ...rarer, ...when(/over|enter|move/, tip), ...keyboard];
    }
    case "surface": {
      // Libraries listen to everything on the whole page, whether or not the page has a use for it.
      const spots = [GRID[0], ...handles, ...(isOptional ? [] : GRID.slice(1))];
      const strokes =
        id === "body" ? [] : when(/click|mouse|pointer/, [...spots.flatMap((spot) => drag(id, spot)), pointedClick]);
      return [...strokes, ...keyboard, ...rarer];
    }
    case "picker":
      return [vary(id, 0)];
    case "text":
      // It is left with a number, which a button beside it is likelier to take.
      return [vary(id, 0), key(id, "Enter"), vary(id, 1), vary(id, 0)];
    case "select":
      return Array.from({ length: Math.max(1, Math.min(choices - 1, MOST_CHOICES)) }, () => vary(id, 0));
    default:
      return [vary(id, 0), vary(id, 1), ...when(/click|up|down/, [click(id), key(id, "Enter")])];
  }
}
