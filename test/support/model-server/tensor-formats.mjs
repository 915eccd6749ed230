// How GGUF stores numbers. Each `id` is ggml's own number for the format.

const BLOCK_VALUES = 32;
const BLOCK_BYTES = 2 + BLOCK_VALUES;

export const F32 = {
  id: 0,
  byteLength: (count) => count * 4,
  encode: (values) => Buffer.from(values.buffer, values.byteOffset, values.byteLength),
};

/** Blocks of a float16 scale and 32 signed bytes: half the size of float16, and faster on a CPU. */
export const Q8_0 = {
  id: 8,
  byteLength: (count) => (count / BLOCK_VALUES) * BLOCK_BYTES,
  encode(values) {
    const bytes = Buffer.alloc(Q8_0.byteLength(values.length));
    for (let start = 0, at = 0; start < values.length; start += BLOCK_VALUES, at += BLOCK_BYTES) {
      let largest = 0;
      for (let i = 0; i < BLOCK_VALUES; i++) largest = Math.max(largest, Math.abs(values[start + i]));
      if (largest === 0) continue;
      const scale = largest / 127;
      bytes.writeUInt16LE(float16Bits(scale), at);
      for (let i = 0; i < BLOCK_VALUES; i++) bytes[at + 2 + i] = Math.floor(values[start + i] / scale + 0.5);
    }
    return bytes;
  },
};

/** For positive numbers only. Node 20 has no Float16Array. */
function float16Bits(value) {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  // The mantissa's leading one carries into the exponent field. Subnormal numbers have none, so this fits them too.
  return ((exponent + 14) << 10) + Math.round((value / 2 ** exponent) * 1024);
}
