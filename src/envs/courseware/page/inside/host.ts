export interface Host {
  /** Dialogs and sounds so far. */
  outputs(): string[];
  /** Whether a worker was started: those run on real time. */
  hasWorker(): boolean;
}

/** Stands in for what a page expects of its host, and notes what it listens to and what it says or plays. */
export function installHost(): Host {
  // The two things that outlive a document in its tab.
  window.name = "";
  if (window === top) history.replaceState(null, "");
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"])
    Reflect.deleteProperty(window, name);

  for (const name of ["localStorage", "sessionStorage"]) {
    const methods = {
      getItem: (key: string) => (Object.hasOwn(items, key) ? String(items[key]) : null),
      setItem: (key: string, value: unknown) => void Reflect.set(items, key, String(value)),
      removeItem: (key: string) => void Reflect.deleteProperty(items, key),
      clear: () => void Object.keys(items).map(methods.removeItem),
      key: (index: number) => Object.keys(items)[index] ?? null,
      get length() {
        return Object.keys(items).length;
      },
    };
    const items: Record<string, unknown> = Object.create(methods);
    Object.defineProperty(window, name, { value: items, configurable: true });
  }
  Object.defineProperty(document, "cookie", { value: "", writable: true });

  /** Shows `before` the arguments of each call, which it may change. */
  const tap = <Self>(owner: Self, name: string, before: (self: Self, args: unknown[]) => unknown): void => {
    const original = Reflect.get(owner as object, name) as (...args: unknown[]) => unknown;
    Reflect.set(owner as object, name, function (this: Self, ...args: unknown[]) {
      before(this, args);
      return original.apply(this, args);
    });
  };
  tap(Element.prototype, "attachShadow", (_, args) => args.splice(0, 1, { ...Object(args[0]), mode: "open" }));
  tap(HTMLCanvasElement.prototype, "getContext", (_, args) => {
    if (String(args[0]).includes("webgl")) args[1] = { ...Object(args[1]), preserveDrawingBuffer: true };
  });

  const outputs: string[] = [];
  const emit = (kind: string, text: unknown): void => {
    const said = String(text ?? "").trim();
    if (said && outputs.length < 1000) outputs.push(`${kind} ${said.slice(0, 100)}`);
  };
  const dialog = (answer: unknown) => (text: unknown) => {
    emit("a dialog says", text);
    return answer;
  };
  Object.assign(window, { alert: dialog(undefined), confirm: dialog(true), prompt: dialog("7"), print() {} });
  speechSynthesis.speak = ({ text, volume }) => emit("a voice says", volume > 0.01 ? text : "");

  // A sound counts if it reaches the speaker through gains that are not shut.
  const wires = new WeakMap<object, unknown[]>();
  const peaks = new WeakMap<object, number>();
  const started = new Set<AudioNode>();
  tap(AudioNode.prototype, "connect", (node, [to]) => wires.set(node, [...(wires.get(node) ?? []), to]));
  for (const name of ["setValueAtTime", "linearRampToValueAtTime", "exponentialRampToValueAtTime", "setTargetAtTime"])
    tap(AudioParam.prototype, name, (param, [to]) => peaks.set(param, Math.max(peaks.get(param) ?? 0, Number(to))));
  tap(AudioScheduledSourceNode.prototype, "start", (node) => started.add(node));
  tap(AudioBufferSourceNode.prototype, "start", (node) => {
    if (node.buffer?.getChannelData(0).some((sample) => Math.abs(sample) > 0.005)) started.add(node);
  });
  tap(HTMLMediaElement.prototype, "play", ({ src, muted, volume }) => {
    if (/^(?:data|blob):/.test(src) && !muted && volume > 0.01) emit("a sound plays:", "a recording");
  });
  const isHeard = (node: unknown, depth = 0): boolean => {
    if (node instanceof AudioDestinationNode) return node.context instanceof AudioContext;
    if (node instanceof GainNode && (peaks.get(node.gain) ?? node.gain.value) < 0.005) return false;
    if (node instanceof OscillatorNode && (peaks.get(node.frequency) ?? node.frequency.value) < 20) return false;
    return depth < 12 && (wires.get(Object(node)) ?? []).some((next) => isHeard(next, depth + 1));
  };

  let hasWorker = false;
  window.Worker = new Proxy(Worker, {
    construct(target, args, made) {
      hasWorker = true;
      return Reflect.construct(target, args, made);
    },
  });

  // Listeners cannot be seen from another world, so the observer asks for them with an event.
  const TYPES = ["click", "dblclick", "mousedown", "pointerdown", "mouseup", "pointerup", "mousemove", "pointermove"];
  TYPES.push("mouseover", "mouseenter", "pointerenter", "wheel", "keydown", "keyup", "keypress", "drop", "submit");
  const listened = new WeakMap<object, Set<unknown>>();
  const announce = (target: EventTarget): void => {
    const types = TYPES.filter((type) => listened.get(target)?.has(type) || Reflect.get(target, `on${type}`));
    if (types.length > 0)
      target.dispatchEvent(new CustomEvent("probe-listens", { detail: `${types}`, composed: true }));
  };
  const survey = (root: ParentNode): void => {
    for (const element of root.querySelectorAll("*")) {
      announce(element);
      if (element.shadowRoot) survey(element.shadowRoot);
    }
  };
  addEventListener("probe-survey", () => {
    announce(window);
    announce(document);
    survey(document);
  });
  tap(EventTarget.prototype, "addEventListener", (self, [type]) => {
    const target = self ?? window;
    listened.set(target, (listened.get(target) ?? new Set()).add(type));
  });

  return {
    outputs() {
      for (const node of started) if (isHeard(node) && started.delete(node)) emit("a sound plays:", "a tone");
      return outputs;
    },
    hasWorker: () => hasWorker,
  };
}
