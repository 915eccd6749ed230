export interface Host {
  /** Shows `before` the arguments of each call of a method, which it may change. */
  tap<Self>(owner: Self, name: string, before: (self: Self, args: unknown[]) => unknown): void;
  /** Waits for what the browser does for the page in real time, such as decoding an image. */
  finishWork(): Promise<void>;
  /** Whether a worker was started: those run on real time. */
  usesRealTime(): boolean;
  usesWebGl(): boolean;
  /** Names all that listens to input. */
  survey(tell: (target: EventTarget, types: string[]) => void): void;
}

/** Stands in for what a page expects of its host, and notes what it listens to. */
export function installHost(realTimeout: (run: () => void, ms?: number) => void): Host {
  // The two things that outlive a document in its tab.
  window.name = "";
  if (window === top) history.replaceState(null, "");
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"])
    Reflect.deleteProperty(window, name);

  for (const name of Object.keys(console)) Reflect.set(console, name, () => {});

  const apply = Reflect.apply;
  const wrap = <Self>(
    owner: Self,
    name: string,
    around: (self: Self, args: unknown[], call: () => unknown) => unknown,
  ): void => {
    const original = Reflect.get(owner as object, name) as (...args: unknown[]) => unknown;
    Reflect.set(owner as object, name, function (this: Self, ...args: unknown[]) {
      return around(this, args, () => apply(original, this, args));
    });
  };
  const tap: Host["tap"] = (owner, name, before) =>
    wrap(owner, name, (self, args, call) => {
      before(self, args);
      return call();
    });
  tap(Element.prototype, "attachShadow", (_, args) => args.splice(0, 1, { ...Object(args[0]), mode: "open" }));
  let hasShader = false;
  wrap(HTMLCanvasElement.prototype, "getContext", (_, args, call) => {
    if (!String(args[0]).includes("webgl")) return call();
    // Without a graphics card, smoothed edges cost more than all else.
    args[1] = { ...Object(args[1]), preserveDrawingBuffer: true, antialias: false };
    const context = call();
    // Libraries also ask for a context only to see whether there is one.
    if (context) tap(context, "linkProgram", () => (hasShader = true));
    return context;
  });

  const LONGEST_WORK_MS = 2000;
  let work: unknown[] = [];
  const slow: [object, string[]][] = [
    [window, ["fetch", "createImageBitmap"]],
    [Response.prototype, ["text", "json", "blob", "arrayBuffer"]],
    [WebAssembly, ["instantiate", "instantiateStreaming", "compile"]],
    [SubtleCrypto.prototype, ["digest", "encrypt", "decrypt", "importKey", "generateKey"]],
  ];
  for (const [owner, names] of slow) {
    for (const name of names)
      wrap(owner, name, (_self, _args, call) => {
        const promise = call();
        work.push(promise);
        return promise;
      });
  }
  for (const [{ prototype }, name] of [
    [HTMLImageElement, "src"],
    [HTMLIFrameElement, "srcdoc"],
  ] as const) {
    const source = Object.getOwnPropertyDescriptor(prototype, name);
    Object.defineProperty(prototype, name, {
      set(this: HTMLImageElement | HTMLIFrameElement, value: string) {
        source?.set?.call(this, value);
        if (!this.isConnected || this.loading !== "lazy")
          work.push(new Promise((done) => ["load", "error"].map((type) => this.addEventListener(type, done))));
      },
    });
  }

  // A drawing always stands still, and the observer moves it on unless the page has paused it.
  Object.assign(SVGSVGElement.prototype, {
    pauseAnimations(this: Element) {
      this.toggleAttribute("data-held-by-page", true);
    },
    unpauseAnimations(this: Element) {
      this.removeAttribute("data-held-by-page");
    },
    animationsPaused(this: Element) {
      return this.hasAttribute("data-held-by-page");
    },
  });

  let hasWorker = false;
  window.Worker = new Proxy(Worker, {
    construct(target, args, made) {
      hasWorker = true;
      return Reflect.construct(target, args, made);
    },
  });

  const TYPES = `click dblclick mousedown pointerdown mouseup pointerup mousemove pointermove mouseover mouseenter
    pointerenter wheel keydown keyup keypress drop submit contextmenu input change focusout blur read`.split(/\s+/);
  const listened = new WeakMap<object, Set<unknown>>();
  const note = (target: object, type: unknown): unknown =>
    listened.set(target, (listened.get(target) ?? new Set()).add(type));
  tap(EventTarget.prototype, "addEventListener", (self, [type]) => note(self ?? window, type));
  // A field needs no listener if a script reads it.
  for (const { prototype } of [HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
    for (const name of [
      "value",
      "valueAsNumber",
      "valueAsDate",
      "checked",
      "selectedIndex",
      "selectedOptions",
      "options",
    ]) {
      const get = Object.getOwnPropertyDescriptor(prototype, name)?.get;
      if (!get) continue;
      Object.defineProperty(prototype, name, {
        get() {
          note(this, "read");
          return apply(get, this, []);
        },
      });
    }
  }

  return {
    tap,
    async finishWork() {
      for (let round = 0; round < 5 && work.length > 0; round++) {
        const settled = Promise.allSettled(work);
        work = [];
        await new Promise<void>((done) => {
          settled.then(() => realTimeout(done));
          realTimeout(done, LONGEST_WORK_MS);
        });
      }
    },
    usesRealTime: () => hasWorker,
    usesWebGl: () => hasShader,
    survey(tell) {
      const ask = (target: EventTarget): void => {
        const types = TYPES.filter((type) => listened.get(target)?.has(type) || Reflect.get(target, `on${type}`));
        if (types.length > 0) tell(target, types);
      };
      const askWithin = (root: ParentNode): void => {
        for (const element of root.querySelectorAll("*")) {
          ask(element);
          if (element.shadowRoot) askWithin(element.shadowRoot);
        }
      };
      ask(window);
      ask(document);
      askWithin(document);
    },
  };
}
