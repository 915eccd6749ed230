import { shortHash } from "./hash.ts";

const WORDS = { ascii: /[a-z0-9]+/g, any: /[\p{L}\p{M}\p{N}]+/gu };

/** A title as a name for a file, of at most 200 bytes. */
export function slugOf(title: string, letters: keyof typeof WORDS = "ascii"): string {
  const plain = title.normalize(letters === "ascii" ? "NFKD" : "NFKC").toLowerCase();
  const words = plain.match(WORDS[letters]);
  return words ? [...words.join("-")].slice(0, 50).join("") : shortHash(title, 8);
}
