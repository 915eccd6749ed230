const encoded = new WeakMap<object, Buffer>();

/**
 * `value` as JSON in UTF-8, with its `messages` last. A prompt goes into every request and rollout of its task, so a
 * frozen message is encoded only once.
 */
export function encodeTranscript({ messages, ...rest }: { messages: readonly object[] }, ending = ""): Buffer {
  const head = JSON.stringify(rest).slice(0, -1);
  const parts: Buffer[] = [];
  let text = `${head}${head === "{" ? "" : ","}"messages":[`;
  for (const [index, message] of messages.entries()) {
    if (index > 0) text += ",";
    if (!Object.isFrozen(message)) {
      text += JSON.stringify(message);
      continue;
    }
    const bytes = encoded.get(message) ?? Buffer.from(JSON.stringify(message));
    encoded.set(message, bytes);
    parts.push(Buffer.from(text), bytes);
    text = "";
  }
  parts.push(Buffer.from(`${text}]}${ending}`));
  return Buffer.concat(parts);
}
