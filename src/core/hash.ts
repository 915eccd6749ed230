import { createHash } from "node:crypto";

function sortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** JSON that does not depend on the order of keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, sortedKeys);
}

export function digest(value: unknown): Buffer {
  return createHash("sha256").update(canonicalJson(value)).digest();
}

export function shortHash(value: unknown, length = 12): string {
  return digest(value).toString("hex").slice(0, length);
}
