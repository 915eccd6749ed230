export interface Clock {
  /** Runs what is due up to `until`, with a frame every `frame` ms. Long work comes back early, to be called again. */
  advance(until: number, frame: number): Promise<number>;
  /** When each is due, with 0 for the next frame. */
  timers(): number[];
}

/** Puts the page's world on virtual time and seeded randomness. */
export function installClock(): Clock {
  const EPOCH = 1_700_000_000_000;
  const SLICE_MS = 200;
  const RealDate = Date;
  const realNow = performance.now.bind(performance);
  const report = reportError.bind(window);

  // What an event sets off draws from a stream of its own, so that it cannot shift the draws of anything else.
  let stream = { state: 1 };
  const betweenEvents = { state: 0x51ed270b };
  const counts = new WeakMap<object, Record<string, number>>();
  const reseed = ({ target, type }: Event): void => {
    const count = counts.get(Object(target)) ?? {};
    counts.set(Object(target), count);
    count[type] = (count[type] ?? 0) + 1;
    stream = { state: 0 };
    for (const letter of `${count[type]} ${type} ${Object(target).id}`)
      stream.state = Math.imul(stream.state ^ letter.charCodeAt(0), 0x01000193);
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "keydown", "keyup"])
    addEventListener(type, reseed, true);
  const random = (): number => {
    stream.state = (stream.state + 0x9e3779b9) | 0;
    let bits = Math.imul(stream.state ^ (stream.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
  Math.random = random;
  Object.assign(Crypto.prototype, {
    getRandomValues(array: ArrayBufferView) {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      for (let index = 0; index < bytes.length; index++) bytes[index] = random() * 256;
      return array;
    },
    randomUUID: () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => ((random() * 16) | 0).toString(16)),
  });

  let now = 0;
  RealDate.now = () => EPOCH + now;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [EPOCH + now], made),
    apply: () => new RealDate(EPOCH + now).toString(),
  });
  RealDate.prototype.constructor = window.Date;
  Performance.prototype.now = () => now;
  Object.defineProperty(Performance.prototype, "timeOrigin", { get: () => EPOCH });
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  Object.defineProperty(AnimationTimeline.prototype, "currentTime", { get: () => now });

  interface Timer {
    /** Undefined for the next frame. */
    due: number | undefined;
    every: number | undefined;
    run(): void;
    stream: typeof stream;
  }
  const timers = new Map<number, Timer>();
  let lastId = 0;
  const add = (run: () => void, due?: number, every?: number): number => {
    timers.set(++lastId, { run, due, every, stream });
    return lastId;
  };
  const later =
    (repeats: boolean) =>
    (handler: unknown, delay: unknown, ...args: unknown[]): number => {
      const wait = Math.max(repeats ? 4 : 1, Math.round(Number(delay)) || 0);
      const run = typeof handler === "function" ? handler : new Function(String(handler));
      return add(() => run.apply(window, args), now + wait, repeats ? wait : undefined);
    };
  const cancel = (id: unknown): void => void timers.delete(Number(id));
  Object.assign(window, {
    setTimeout: later(false),
    setInterval: later(true),
    requestAnimationFrame: (draw: FrameRequestCallback) => add(() => draw(now)),
    requestIdleCallback: (work: IdleRequestCallback) => add(() => work({ didTimeout: false, timeRemaining: () => 9 })),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  });
  Reflect.deleteProperty(window, "scheduler");
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), ms);
    return controller.signal;
  };

  // A real task between two timers lets their promises run, as in a browser.
  const channel = new MessageChannel();
  const post = channel.port2.postMessage.bind(channel.port2);
  let resume = (): void => {};
  channel.port1.onmessage = () => resume();
  const nextTask = (): Promise<void> =>
    new Promise((resolve) => {
      resume = resolve;
      post(0);
    });

  let lastFrame = 0;
  return {
    async advance(until, frame) {
      const started = realNow();
      const dueOf = (timer: Timer): number => timer.due ?? Math.max(now, lastFrame + frame);
      while (realNow() - started < SLICE_MS) {
        let next = Infinity;
        for (const timer of timers.values()) next = Math.min(next, dueOf(timer));
        if (next > until) {
          now = until;
          stream = betweenEvents;
          return now;
        }
        now = next;
        for (const [id, timer] of [...timers].filter(([, each]) => dueOf(each) <= now)) {
          if (!timers.has(id)) continue;
          if (timer.due === undefined) lastFrame = now;
          if (timer.every === undefined) timers.delete(id);
          else timer.due = now + timer.every;
          stream = timer.stream;
          try {
            timer.run();
          } catch (error) {
            report(error);
          }
          await nextTask();
        }
      }
      return now < until ? now : until - 1;
    },
    timers: () => [...timers.values()].map(({ due = 0 }) => due),
  };
}
