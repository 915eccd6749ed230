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

  return () => {
    for (const node of started) if (isHeard(node) && started.delete(node)) emit("a sound plays:", "a tone");
    return outputs;
  };
}
