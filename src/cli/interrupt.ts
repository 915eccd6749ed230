import { setMaxListeners } from "node:events";
import { StopError } from "../core/errors.ts";

const controller = new AbortController();
export const interruption: AbortSignal = controller.signal;
// Every request in flight listens.
setMaxListeners(0, interruption);

const GRACE_MS = 3000;

/** Makes Ctrl-C end the work in order, with `message`. Work that does not notice in time is cut off. */
export function stopOnInterrupt(message = "interrupted"): AbortSignal {
  const stop = (): void => {
    controller.abort(new StopError(message));
    setTimeout(() => {
      process.stderr.write(`error: ${message}\n`);
      process.exit(1);
    }, GRACE_MS).unref();
  };
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, stop);
  return interruption;
}
