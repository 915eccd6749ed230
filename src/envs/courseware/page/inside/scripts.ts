import { type Aimer, aimer } from "./aim.ts";
import { type Animator, animator } from "./animations.ts";
import { type Clock, installClock } from "./clock.ts";
import { controlFinder, type Finder } from "./controls.ts";
import { domTools } from "./dom.ts";
import { type Fields, fieldTools } from "./fields.ts";
import { type Host, installHost } from "./host.ts";
import { installOutputs } from "./outputs.ts";
import { type Painter, painter } from "./paint.ts";
import { type Reader, reader } from "./reader.ts";

/** Files in this folder are sent to the browser as text, so each function uses nothing from outside itself. */

export type Observer = Painter & Animator & Finder & Aimer & Fields & Reader;

/** What the page's own world says of itself. A page that lies here gains nothing that a dialog would not give it. */
export interface Pulse {
  now: number;
  /** When each waiting timer is due, with 0 for the next frame. */
  timers: number[];
  /** Dialogs and sounds so far. */
  outputs: string[];
  usesRealTime: boolean;
}

function installDriver(clock: Clock, host: Host, outputs: () => string[]): void {
  const quote = JSON.stringify;
  // By hand, since the page may have changed what lists and objects do.
  const listOf = (items: unknown[], write: (item: unknown) => unknown): string => {
    let text = "";
    for (let at = 0; at < items.length && at < 1000; at++) text += `${at > 0 ? "," : ""}${write(items[at])}`;
    return `[${text}]`;
  };
  const drive = async (until: number, frame: number): Promise<string> => {
    await host.finishWork();
    const now = await clock.advance(until, frame);
    await host.finishWork();
    const timers = listOf(clock.timers(), (due) => (due as number) | 0);
    const said = listOf(outputs(), (text) => quote(`${text}`));
    return `{"now":${now},"timers":${timers},"outputs":${said},"usesRealTime":${host.usesRealTime()}}`;
  };
  Object.defineProperty(window, "__drive", { value: drive });
}

export const SCRIPTS = {
  main: `"use strict"; {
    const host = (${installHost})();
    (${installDriver})((${installClock})(), host, (${installOutputs})(host));
  }`,
  isolated: `{
    const dom = (${domTools})();
    const finder = (${controlFinder})(dom);
    const tools = [${painter}, ${animator}, ${aimer}, ${fieldTools}, ${reader}].map((make) => make(dom, finder));
    globalThis.observer = Object.assign({}, finder, ...tools);
  }`,
};
