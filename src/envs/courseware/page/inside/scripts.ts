import { type Aimer, aimer } from "./aim.ts";
import { type Animator, animator } from "./animations.ts";
import { installClock } from "./clock.ts";
import { controlFinder, type Finder } from "./controls.ts";
import { domTools } from "./dom.ts";
import { type Fields, fieldTools } from "./fields.ts";
import { type HandleFinder, handleFinder } from "./handles.ts";
import { installHost } from "./host.ts";
import { installOutputs } from "./outputs.ts";
import { type Painter, painter } from "./paint.ts";
import { type Reader, reader } from "./reader.ts";
import { type Stepper, stepper } from "./stepper.ts";
import { installStorage } from "./storage.ts";
import { installDriver, openWire } from "./wire.ts";

/** Files in this folder are sent to the browser as text, so each function uses nothing from outside itself. */

export type Observer = Painter & Animator & Finder & Aimer & HandleFinder & Fields & Reader & Stepper;

export const SCRIPTS = {
  main: `"use strict"; {
    const realTimeout = setTimeout.bind(window);
    // The clock first: what it listens to is none of the page's doing.
    const clock = (${installClock})();
    (${installStorage})();
    const host = (${installHost})(realTimeout);
    (${installDriver})(clock, host, (${installOutputs})(host));
  }`,
  isolated: `{
    const dom = (${domTools})();
    const wire = (${openWire})();
    const finder = (${controlFinder})(dom, wire);
    const tools = [${painter}, ${animator}, ${aimer}, ${handleFinder}, ${fieldTools}, ${reader}].map((make) => make(dom, finder));
    globalThis.observer = Object.assign({}, finder, ...tools);
    Object.assign(observer, (${stepper})(wire, observer));
  }`,
};
