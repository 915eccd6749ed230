import type { Clock } from "./clock.ts";
import type { Host } from "./host.ts";

/** The observer's line to the page's own world: events on a node that is in no document, so no page can find it. */

/** What the page's own world says of itself. A page that lies here gains nothing that a dialog would not give it. */
export interface Pulse {
  now: number;
  /** When each waiting timer is due, with 0 for the next frame. */
  timers: number[];
  /** Dialogs and sounds so far. */
  outputs: string[];
  usesRealTime: boolean;
  usesWebGl: boolean;
}

export interface Wire {
  /** Runs the page's timers. Long work comes back before `until`. */
  drive(until: number, frame: number): Promise<Pulse>;
  /** The types of event that each thing listens to, which another world cannot see for itself. */
  listeners(): Map<EventTarget, string[]>;
}

/** In the page's world, before its scripts. */
export function installDriver(clock: Clock, host: Host, outputs: () => string[]): void {
  const [quote, Signal] = [JSON.stringify, FocusEvent];
  // By hand, since the page may have changed what lists and objects do.
  const listOf = (items: unknown[], write: (item: unknown) => unknown): string => {
    let text = "";
    for (let at = 0; at < items.length && at < 1000; at++) text += `${at > 0 ? "," : ""}${write(items[at])}`;
    return `[${text}]`;
  };
  const connect = ({ relatedTarget }: FocusEvent): void => {
    const node = relatedTarget as Text;
    const dispatch = node.dispatchEvent.bind(node);
    const own = (side: "get" | "set"): ((text?: string) => string) =>
      Reflect.get(Object(Object.getOwnPropertyDescriptor(CharacterData.prototype, "data")), side).bind(node);
    const [read, write] = [own("get"), own("set")];
    const say = (text: string, about: EventTarget | null = null): void => {
      write(text);
      dispatch(new Signal("answer", { relatedTarget: about }));
    };
    const parse = JSON.parse;
    node.addEventListener("drive", async () => {
      try {
        const { until, frame } = parse(read());
        await host.finishWork();
        const now = await clock.advance(until, frame);
        await host.finishWork();
        const timers = listOf(clock.timers(), (due) => (due as number) | 0);
        const said = listOf(outputs(), (text) => quote(`${text}`));
        const uses = `"usesRealTime":${host.usesRealTime()},"usesWebGl":${host.usesWebGl()}`;
        say(`{"now":${now},"timers":${timers},"outputs":${said},${uses}}`);
      } catch {
        say("");
      }
    });
    node.addEventListener("survey", () => host.survey((target, types) => say(`${types}`, target)));
  };
  addEventListener("connect", connect as EventListener, { once: true });
}

/** In the observer's world, before the page's scripts. */
export function openWire(): Wire {
  const node = new Text();
  let onAnswer = (_: FocusEvent): void => {};
  node.addEventListener("answer", (event) => onAnswer(event as FocusEvent));
  dispatchEvent(new FocusEvent("connect", { relatedTarget: node }));
  return {
    drive: (until, frame) =>
      new Promise((resolve, reject) => {
        onAnswer = () => (node.data ? resolve(JSON.parse(node.data)) : reject(new Error("it breaks its clock")));
        node.data = JSON.stringify({ until, frame });
        node.dispatchEvent(new Event("drive"));
      }),
    listeners() {
      const heard = new Map<EventTarget, string[]>();
      onAnswer = ({ relatedTarget }) => void heard.set(relatedTarget ?? window, node.data.split(","));
      node.dispatchEvent(new Event("survey"));
      return heard;
    },
  };
}
