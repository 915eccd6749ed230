// Writes GGUF version 3: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

const ALIGNMENT = 32;
const ARRAY_TYPE = 9;
const VALUE_TYPES = {
  uint32: { id: 4, encode: uint32 },
  int32: { id: 5, encode: (value) => Buffer.from(Int32Array.of(value).buffer) },
  float32: { id: 6, encode: (value) => Buffer.from(Float32Array.of(value).buffer) },
  bool: { id: 7, encode: (value) => Buffer.of(value ? 1 : 0) },
  string: { id: 8, encode: string },
};

/** `metadata` holds `[key, type, value or values]`, and `tensors` holds `{ name, shape, format, read() }`. */
export async function writeGguf(path, metadata, tensors) {
  await pipeline(async function* () {
    yield padded(header(metadata, tensors));
    for (const { format, read } of tensors) yield padded(format.encode(await read()));
  }, createWriteStream(path));
}

function header(metadata, tensors) {
  const parts = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(metadata.length)];
  parts.push(...metadata.map(metadataEntry));
  let offset = 0;
  for (const { name, shape, format } of tensors) {
    // GGUF lists the innermost dimension first.
    parts.push(
      string(name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(format.id),
      uint64(offset),
    );
    offset += aligned(format.byteLength(shape.reduce((count, size) => count * size)));
  }
  return Buffer.concat(parts);
}

function metadataEntry([key, type, value]) {
  const { id, encode } = VALUE_TYPES[type];
  if (!Array.isArray(value)) return Buffer.concat([string(key), uint32(id), encode(value)]);
  return Buffer.concat([string(key), uint32(ARRAY_TYPE), uint32(id), uint64(value.length), ...value.map(encode)]);
}

function aligned(length) {
  return Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}

function padded(bytes) {
  return Buffer.concat([bytes], aligned(bytes.length));
}

function uint32(value) {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function uint64(value) {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}

function string(text) {
  const bytes = Buffer.from(text);
  return Buffer.concat([uint64(bytes.length), bytes]);
}
