import { InputError, messageOf } from "../../core/errors.ts";
import { isJsonObject } from "../../core/json.ts";
import { readJsonLines, readText } from "../../core/jsonl.ts";
import { bestBy } from "../../core/lists.ts";

/** Reads JSON Lines and delimited text into rows with named cells. */

export interface Row {
  /** Such as "line 3". */
  place: string;
  cells: Record<string, unknown>;
  flaw?: string;
}

export interface Table {
  columns: string[];
  rows: Row[];
  /** A spreadsheet that does not divide its cells by commas may write 3.5 as 3,5. */
  mayHaveDecimalCommas: boolean;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** A title and notes may stand above the header. */
const HEADER_WITHIN = 20;

async function readObjects(path: string): Promise<Table> {
  const rows: Row[] = [];
  for await (const { place, value } of readJsonLines(path)) {
    const content = isJsonObject(value) ? { cells: value } : { cells: {}, flaw: "not a JSON object" };
    rows.push({ place: place.slice(path.length + 2), ...content });
  }
  return { columns: [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))], rows, mayHaveDecimalCommas: false };
}

async function readDelimited(path: string, text: string, isHeader: (names: string[]) => boolean): Promise<Table> {
  const { parse } = await import("csv-parse/sync");
  const split = (delimiter: string, isPeek: boolean) => {
    const records: { line: number; cells: string[] }[] = [];
    let line = 1;
    const keep = (cells: string[], { lines }: { lines: number }): null => {
      if (cells.some((cell) => cell.trim() !== "")) records.push({ line, cells: cells.map((cell) => cell.trim()) });
      line = lines + 1;
      return null;
    };
    const limit = isPeek ? { to_line: HEADER_WITHIN } : {};
    try {
      parse(text, {
        delimiter,
        relax_quotes: true,
        relax_column_count: true,
        ltrim: delimiter !== "\t",
        on_record: keep,
        ...limit,
      });
    } catch (error) {
      if (!isPeek) throw new InputError(`${path}, line ${line}: not valid CSV (${messageOf(error).split(":")[0]})`);
    }
    return records;
  };
  const headers = DELIMITERS.flatMap((delimiter) => split(delimiter, true).map((row) => ({ ...row, delimiter })))
    .filter(({ cells }) => cells.filter(Boolean).length > 1)
    .sort((a, b) => a.line - b.line || b.cells.length - a.cells.length);
  if (headers.length === 0) throw new InputError(`${path}: needs a header row that names two columns or more`);
  const { delimiter, line: top, cells: names } = bestBy(headers, ({ cells }) => Number(isHeader(cells)));
  const columns = names.filter(Boolean);
  const twice = columns.find((name, index) => columns.indexOf(name) < index);
  if (twice !== undefined) throw new InputError(`${path}, line ${top}: two columns are called "${twice}"; rename one`);
  const rows = split(delimiter, false)
    // Files that were joined end to end repeat their header.
    .filter(({ line, cells }) => line > top && cells.join() !== names.join())
    .map(({ line, cells }): Row => {
      const isWide = cells.slice(names.findLastIndex(Boolean) + 1).some(Boolean);
      return {
        place: `line ${line}`,
        cells: Object.fromEntries(names.map((name, index) => [name, cells[index]])),
        ...(isWide && { flaw: `more cells than the header has; quote a cell that holds ${JSON.stringify(delimiter)}` }),
      };
    });
  return { columns, rows, mayHaveDecimalCommas: delimiter !== "," };
}

/** `isHeader` tells a header from a title above it. */
export async function readTable(path: string, isHeader: (names: string[]) => boolean): Promise<Table> {
  if (/\.(?:jsonl?|ndjson)$/i.test(path)) return readObjects(path);
  if (/\.(?:xlsx?|ods|parquet)$/i.test(path)) throw new InputError(`${path}: save it as CSV or JSON Lines first`);
  const text = (await readText(path)).replaceAll("\r", "\n");
  // Excel's own first line, "sep=;", is no header.
  return /^\s*\[?\s*\{/.test(text) ? readObjects(path) : readDelimited(path, text.replace(/^sep=.$/m, ""), isHeader);
}
