import type { Protocol } from "devtools-protocol";
import type { Tab } from "./browser-tab.ts";

export type Point = [x: number, y: number];

const OUTSIDE: Point = [-9, -9];
const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Enter: 13,
  Escape: 27,
  " ": 32,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
};

function describeKey(key: string): { key: string; code: string; windowsVirtualKeyCode: number; text?: string } {
  const capital = key.toUpperCase();
  const code = /^\d$/.test(key) ? `Digit${key}` : /^[a-z]$/i.test(key) ? `Key${capital}` : key.replace(" ", "Space");
  const windowsVirtualKeyCode = KEY_CODES[key] ?? (/^\w$/.test(key) ? capital.charCodeAt(0) : 0);
  return { key, code, windowsVirtualKeyCode, text: key === "Enter" ? "\r" : key.length === 1 ? key : undefined };
}

/** A mouse and a keyboard. Their events come from the browser, so a page cannot tell them from a person's. */
export class Hands {
  pointer = OUTSIDE;
  isPressed = false;
  #dragged: Protocol.Input.DragData | undefined;
  readonly #held = new Set<string>();

  private constructor(readonly tab: Tab) {}

  static async of(tab: Tab): Promise<Hands> {
    const hands = new Hands(tab);
    tab.on("Input.dragIntercepted", ({ data }) => {
      hands.#dragged = data;
    });
    await tab.send("Input.setInterceptDrags", { enabled: true });
    // With the overlay on, a move is delivered at once, and not with the next frame.
    await tab.send("DOM.enable");
    await tab.send("Overlay.enable");
    return hands;
  }

  #mouse(type: "mouseMoved" | "mousePressed" | "mouseReleased", at = this.pointer, clickCount = 1): Promise<unknown> {
    this.pointer = at;
    if (type !== "mouseMoved") this.isPressed = type === "mousePressed";
    const button = this.isPressed || type === "mouseReleased" ? "left" : "none";
    const event = { type, x: at[0], y: at[1], button, buttons: +this.isPressed, clickCount } as const;
    return this.tab.send("Input.dispatchMouseEvent", event);
  }

  async move(to: Point): Promise<void> {
    await this.#mouse("mouseMoved", to);
  }

  /** The pointer is off the page. */
  get isAway(): boolean {
    return this.pointer === OUTSIDE;
  }

  async withdraw(): Promise<void> {
    if (!this.isAway) await this.move(OUTSIDE);
  }

  async press(at: Point): Promise<void> {
    await Promise.all([this.#mouse("mouseMoved", at), this.#mouse("mousePressed")]);
  }

  /** Ends a press, or drops what is being dragged. */
  async lift(): Promise<void> {
    const [data, [x, y]] = [this.#dragged, this.pointer];
    this.#dragged = undefined;
    if (data)
      for (const type of ["dragEnter", "dragOver", "drop"] as const)
        await this.tab.withFrames(this.tab.send("Input.dispatchDragEvent", { type, x, y, data }));
    if (this.isPressed) await this.#mouse("mouseReleased");
  }

  /** A press brings the pointer with it. Only what follows the pointer needs a move before it. */
  async click(at: Point, count = 1): Promise<void> {
    await Promise.all([this.#mouse("mousePressed", at, count), this.#mouse("mouseReleased", at, count)]);
  }

  async wheel([x, y]: Point): Promise<void> {
    await this.move([x, y]);
    const turn = { type: "mouseWheel", x, y, deltaX: 0, deltaY: -240 } as const;
    await this.tab.withFrames(this.tab.send("Input.dispatchMouseEvent", turn));
  }

  async hold(key: string): Promise<void> {
    this.#held.add(key);
    const described = describeKey(key);
    await this.tab.send("Input.dispatchKeyEvent", { type: described.text ? "keyDown" : "rawKeyDown", ...described });
  }

  async release(key: string): Promise<void> {
    this.#held.delete(key);
    await this.tab.send("Input.dispatchKeyEvent", { type: "keyUp", ...describeKey(key), text: undefined });
  }

  async type(keys: Iterable<string>): Promise<void> {
    await Promise.all([...keys].flatMap((key) => [this.hold(key), this.release(key)]));
  }

  /** Input that is still held would reach the next document. */
  async letGo(): Promise<void> {
    for (const key of this.#held) await this.release(key);
    await this.lift();
    await this.withdraw();
  }
}
