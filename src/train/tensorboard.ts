/** Scalars in TensorBoard's event format: protocol buffers in TFRecords. */

const CRC32C = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

function written(size: number, write: (bytes: Buffer) => unknown): Buffer {
  const bytes = Buffer.alloc(size);
  write(bytes);
  return bytes;
}

function withChecksum(bytes: Buffer): Buffer[] {
  const crc = ~bytes.reduce((sum, byte) => CRC32C[(sum ^ byte) & 0xff] ^ (sum >>> 8), -1);
  const masked = (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
  return [bytes, written(4, (out) => out.writeUInt32LE(masked))];
}

const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

function nested(field: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from([(field << 3) | 2, ...varint(body.length)]), body]);
}

function event(step: number, content: Buffer): Buffer {
  const time = written(8, (out) => out.writeDoubleLE(Date.now() / 1000));
  const body = Buffer.concat([Buffer.of(0x09), time, Buffer.of(0x10, ...varint(step)), content]);
  const length = written(8, (out) => out.writeUInt32LE(body.length));
  return Buffer.concat([...withChecksum(length), ...withChecksum(body)]);
}

/** A file begins with this. */
export const eventsHeader = (): Buffer => event(0, nested(3, Buffer.from("brain.Event:2")));

/** Every number in `figures`, named by its path. */
export function scalarEvent(step: number, figures: object): Buffer {
  const scalars = (value: unknown, tag: string): Buffer[] => {
    if (typeof value === "number")
      return [
        nested(
          1,
          nested(1, Buffer.from(tag)),
          Buffer.of(0x15),
          written(4, (out) => out.writeFloatLE(value)),
        ),
      ];
    if (typeof value !== "object" || value === null) return [];
    return Object.entries(value).flatMap(([key, inner]) => scalars(inner, tag ? `${tag}/${key}` : key));
  };
  return event(step, nested(5, ...scalars(figures, "")));
}
