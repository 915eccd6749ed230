import type { Host } from "./host.ts";

/** Notes what a page says, plays or saves, none of which shows in its pixels. */
export function installOutputs({ tap }: Host): () => string[] {
  const outputs: string[] = [];
  const emit = (kind: string, text: unknown): void => {
    const said = String(text ?? "").trim();
    if (said && outputs.length < 1000) outputs.push(`${kind} ${said.slice(0, 100)}`);
  };
  const dialog = (answer: unknown) => (text: unknown) => {
    emit("a dialog says", text);
    return answer;
  };
  Object.assign(window, { alert: dialog(undefined), confirm: dialog(true), prompt: dialog("7") });
  window.print = () => emit("a dialog says", "Print");
  tap(HTMLElement.prototype, "click", (link) => {
    if (link instanceof HTMLAnchorElement && /^(?:data|blob):/.test(link.href)) emit("a file is saved:", link.download);
  });
  speechSynthesis.speak = ({ text, volume }) => emit("a voice says", volume > 0.01 ? text : "");

  // A sound counts if it reaches the speaker through gains that are not shut.
  const wires = new WeakMap<object, unknown[]>();
  const peaks = new WeakMap<object, number>();
  const started = new Set<AudioNode>();
  const stopped = new WeakSet<AudioNode>();
  tap(AudioNode.prototype, "connect", (node, [to]) => wires.set(node, [...(wires.get(node) ?? []), to]));
  for (const name of ["setValueAtTime", "linearRampToValueAtTime", "exponentialRampToValueAtTime", "setTargetAtTime"])
    tap(AudioParam.prototype, name, (param, [to]) => peaks.set(param, Math.max(peaks.get(param) ?? 0, Number(to))));
  tap(AudioScheduledSourceNode.prototype, "start", (node) => started.add(node));
  tap(AudioScheduledSourceNode.prototype, "stop", (node) => stopped.add(node));
  tap(AudioBufferSourceNode.prototype, "start", (node) => {
    if (node.buffer?.getChannelData(0).some((sample) => Math.abs(sample) > 0.005)) started.add(node);
  });
  tap(HTMLMediaElement.prototype, "play", ({ src, muted, volume }) => {
    if (/^(?:data|blob):/.test(src) && !muted && volume > 0.01) emit("a sound plays:", "a recording");
  });
  const levelOf = (param: AudioParam): number => peaks.get(param) ?? param.value;
  const loudnessOf = (node: unknown, depth = 0): number => {
    if (node instanceof AudioDestinationNode) return +(node.context instanceof AudioContext);
    if (depth === 12 || (node instanceof OscillatorNode && levelOf(node.frequency) < 20)) return 0;
    const onward = (wires.get(Object(node)) ?? []).map((next) => loudnessOf(next, depth + 1));
    return Math.max(0, ...onward) * (node instanceof GainNode ? levelOf(node.gain) : 1);
  };
  /** No finer than an ear tells them apart, so that a control of pitch, timbre or volume makes a difference. */
  const toneOf = (node: AudioNode): string => {
    const tone =
      node instanceof OscillatorNode ? `a ${node.type} of ${levelOf(node.frequency).toPrecision(3)} Hz` : "a sample";
    return `${tone} at ${Math.round(20 * Math.log10(loudnessOf(node)))} dB`;
  };

  // A tone that goes on is heard anew when it changes.
  const lastHeard = new WeakMap<object, string>();
  return () => {
    for (const node of started) {
      const tone = loudnessOf(node) < 0.005 ? undefined : toneOf(node);
      if (tone !== undefined && (stopped.has(node) || !(node instanceof OscillatorNode))) started.delete(node);
      if (tone === undefined || tone === lastHeard.get(node)) continue;
      lastHeard.set(node, tone);
      emit("a sound plays:", tone);
    }
    return outputs;
  };
}
