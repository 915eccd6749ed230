import type { Control, Spot } from "./inside/controls.ts";
import type { Step } from "./player.ts";

/** Steps after which the page is looked at. */
export interface Move {
  /** As the evidence names it. */
  name: string;
  steps: Step[];
  /** Played in the twin as well: the means by which an input may show its effect. */
  isShared?: boolean;
}

const LEAVE: Step = { do: "leave" };
/** Two frames, for pages that poll the input. */
const FRAMES: Step = { do: "wait", ms: 32 };
const KEYS = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp", "Space", "Enter", "d", "s", "a", "w", "1", "r"];
const GRID = [0.5, 0.25, 0.75].flatMap((x, _, all) => all.map((y): Spot => [x, y]));

export const click = (id: string): Move => ({ name: "a click", steps: [{ do: "click", id }, LEAVE] });

const vary = (id: string, variant: number): Move => ({
  name: "a new value",
  steps: [{ do: "vary", id, variant }, LEAVE],
});

const key = (id: string, name: string): Move => ({
  name: `the key ${name}`,
  steps: [{ do: "focus", id }, { do: "hold", key: name }, FRAMES, { do: "release", key: name }, LEAVE],
});

function drag(id: string, spot?: Spot): Step[] {
  const way = spot && spot[0] > 0.5 ? -1 : 1;
  const move: Step = { do: "move", by: [24 * way, 15 * way] };
  return [{ do: "press", id, ...(spot && { spot }) }, FRAMES, move, move, FRAMES];
}

function surfaceMoves({ id, hears }: Control, handles: Spot[]): Move[] {
  const hasPointer = id !== "body" && hears.some((type) => /click|mouse|pointer/.test(type));
  const strokes = (hasPointer ? [GRID[0], ...handles, ...GRID.slice(1)] : []).flatMap((spot): Move[] => [
    { name: "a drag", steps: drag(id, spot) },
    { name: "a click", steps: [{ do: "lift" }, LEAVE] },
  ]);
  const keys = hears.some((type) => type.startsWith("key")) ? KEYS.map((name) => key(id, name)) : [];
  const wheel: Move[] = hears.includes("wheel") ? [{ name: "the wheel", steps: [{ do: "wheel", id }, LEAVE] }] : [];
  return [...strokes, ...keys, ...wheel, ...(id === "body" ? [] : [click(id)])];
}

function itemMoves({ id, hears, targets }: Control): Move[] {
  const when = (pattern: RegExp, ...moves: Move[]): Move[] => (hears.some((type) => pattern.test(type)) ? moves : []);
  const carries = targets.map((to): Move => ({ name: "a drag", steps: [{ do: "carry", id, to }, LEAVE] }));
  return [
    click(id),
    ...when(/dragstart/, ...carries),
    ...(hears.includes("dragstart") ? [] : [{ name: "a drag", steps: [...drag(id), { do: "lift" } as const, LEAVE] }]),
    ...when(/dblclick/, { name: "a double click", steps: [{ do: "double-click", id }, LEAVE] }),
    ...when(/^key/, ...KEYS.map((name) => key(id, name))),
  ];
}

/** The ways in which a control is tried, the likeliest first. */
export function movesFor(control: Control, handles: Spot[]): Move[] {
  const { id, kind, isWired } = control;
  if (!isWired || kind === "toggle") return [click(id)];
  if (kind === "button") return [click(id), click(id), click(id)];
  if (kind === "surface") return surfaceMoves(control, handles);
  if (kind === "item") return itemMoves(control);
  if (kind === "picker") return [vary(id, 0)];
  if (kind === "text") return [vary(id, 0), key(id, "Enter"), vary(id, 1)];
  return kind === "select" ? [vary(id, 0), vary(id, 0), vary(id, 0)] : [vary(id, 0), vary(id, 1)];
}

/** A tip that shows while the pointer rests. The control's own looks must be masked for this. */
export const hover = (id: string): Move[] => [
  { name: "the pointer", steps: [{ do: "point", id }, FRAMES] },
  { name: "the pointer", steps: [LEAVE] },
];
