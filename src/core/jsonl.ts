import { isUtf8 } from "node:buffer";
import { createReadStream, statSync } from "node:fs";
import { codeOf, InputError, messageOf } from "./errors.ts";

/** Reads JSON Lines as people save them, a line at a time. */

const MIB = 2 ** 20;
export const LONGEST_LINE = 128 * MIB;
export const LARGEST_FILE = 64 * 1024 * MIB;

export interface Line {
  /** Such as "tasks.jsonl, line 3". */
  place: string;
  bytes: Buffer;
  offset: number;
  /** False for a last line that has no line break. */
  isEnded: boolean;
}

export interface Entry {
  place: string;
  value: unknown;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "no such file or folder",
  ENOTDIR: "a part of this path is a file, where a folder is needed",
  EEXIST: "this is a file, where a folder is needed",
  EISDIR: "this is a folder, where a file is needed",
  EACCES: "permission denied",
  EROFS: "the disk is read-only",
};

/** A failure of the file system, as bad input where the path is to blame. */
export function fileError(path: string, error: unknown): unknown {
  const problem = FILE_PROBLEMS[codeOf(error) ?? ""];
  return problem ? new InputError(`${path}: ${problem}`) : error;
}

function utf16Of([first, second]: Buffer): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second > 0) ? "utf-16be" : undefined;
}

async function* utf8Chunks(path: string): AsyncGenerator<Buffer> {
  try {
    if (path !== "-" && statSync(path).size > LARGEST_FILE) {
      throw new InputError(`${path}: larger than the limit of ${LARGEST_FILE / MIB / 1024} GiB; split it`);
    }
    let decoder: InstanceType<typeof TextDecoder> | null | undefined;
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path, { highWaterMark: MIB / 4 })) {
      if (decoder === undefined) {
        if (chunk[0] === 0x1f && chunk[1] === 0x8b)
          throw new InputError(`${path}: compressed with gzip; unpack it first`);
        const encoding = utf16Of(chunk);
        decoder = encoding ? new TextDecoder(encoding, { fatal: true }) : null;
      }
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    }
    decoder?.decode();
  } catch (error) {
    if (codeOf(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw fileError(path, error);
    throw new InputError(`${path}: neither UTF-8 nor whole UTF-16 text; save it as UTF-8`);
  }
}

export async function* readLines(path: string): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let size = 0;
  let number = 1;
  let offset = 0;
  const add = (piece: Buffer): void => {
    pieces.push(piece);
    size += piece.length;
    if (size > LONGEST_LINE)
      throw new InputError(`${path}, line ${number}: longer than the limit of ${LONGEST_LINE / MIB} MiB`);
  };
  const take = (isEnded: boolean): Line => {
    const line = {
      place: `${path}, line ${number++}`,
      bytes: pieces.length === 1 ? pieces[0] : Buffer.concat(pieces),
      offset,
      isEnded,
    };
    offset += size + 1;
    pieces = [];
    size = 0;
    return line;
  };
  for await (const chunk of utf8Chunks(path)) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      add(chunk.subarray(start, end));
      yield take(true);
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take(false);
}

/** Without the white space, line break and byte order mark around it. */
export function textOf({ place, bytes }: Line): string {
  if (!isUtf8(bytes)) throw new InputError(`${place}: not UTF-8 text; save the file as UTF-8`);
  return bytes.toString().trim();
}

export function parseJson(place: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place}: not valid JSON (${messageOf(error).replace(/\p{Cc}/gu, " ")})`);
  }
}

/** A JSON text over many lines is parsed whole, so it has a line's limit. */
function* parseDocument(path: string, lines: string[]): Generator<Entry> {
  const text = lines.join("\n");
  let value: unknown;
  try {
    value = parseJson(path, text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error));
    if (!position) throw error;
    throw new InputError(
      messageOf(error).replace(path, () => `${path}, line ${text.slice(0, Number(position[1])).split("\n").length}`),
    );
  }
  for (const [index, item] of [value].flat().entries()) yield { place: `${path}, item ${index + 1}`, value: item };
}

/** The values of a JSON Lines file, or the items of a JSON array. The path "-" is standard input. */
export async function* readJsonLines(path: string): AsyncGenerator<Entry> {
  let document: string[] | undefined;
  let blanks: number | undefined = 0;
  for await (const line of readLines(path)) {
    const text = textOf(line);
    if (blanks !== undefined && text === "") blanks++;
    else if (blanks !== undefined) {
      if (text.startsWith("[") || text === "{") document = new Array<string>(blanks).fill("");
      blanks = undefined;
    }
    if (document) {
      if (line.offset > LONGEST_LINE)
        throw new InputError(`${path}: a JSON array may have ${LONGEST_LINE / MIB} MiB; use JSON Lines`);
      document.push(text);
    } else if (text !== "") {
      // JSON holds no bare carriage return inside a string, so between two objects it ends a line.
      for (const part of text.includes("\r") ? text.split(/(?<=\})\r+(?=\{)/) : [text])
        yield { place: line.place, value: parseJson(line.place, part) };
    }
  }
  if (document) yield* parseDocument(path, document);
}

/** A small file as text, in any of the encodings that `readJsonLines` takes. */
export async function readText(path: string): Promise<string> {
  const lines: string[] = [];
  for await (const line of readLines(path)) {
    if (line.offset > LONGEST_LINE) throw new InputError(`${path}: larger than the limit of ${LONGEST_LINE / MIB} MiB`);
    textOf(line);
    lines.push(line.bytes.toString().replace(/^\ufeff|\r$/g, ""));
  }
  return lines.join("\n");
}
