import { open } from "node:fs/promises";

/** Lists the tensors of a bfloat16 safetensors file. Each is read on demand, to keep memory use low. */
export async function listTensors(path) {
  const headerSize = Number((await readBytes(path, 0, 8)).readBigUInt64LE());
  const { __metadata__, ...entries } = JSON.parse((await readBytes(path, 8, headerSize)).toString());
  return Object.entries(entries).map(([name, { dtype, shape, data_offsets }]) => {
    if (dtype !== "BF16") throw new Error(`Tensor ${name} is ${dtype}, and only BF16 is supported.`);
    const [start, end] = data_offsets;
    return { name, shape, read: async () => widen(await readBytes(path, 8 + headerSize + start, end - start)) };
  });
}

/** A bfloat16 is the upper half of a float32. */
function widen(bytes) {
  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

async function readBytes(path, position, length) {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error(`${path} is cut short.`);
    return buffer;
  } finally {
    await file.close();
  }
}
