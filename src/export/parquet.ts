import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Columns, ColumnType, Row } from "./table.ts";

/** A row group ends at about this many characters, so that memory stays small with prompts of any length. */
const GROUP_SIZE = 2 ** 25;

const LEAVES = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  json: { type: "BYTE_ARRAY", converted_type: "JSON", logical_type: { type: "JSON" } },
  integer: { type: "INT32" },
  float: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
} as const;

const fieldsOf = (columns: Columns): SchemaElement[] => Object.entries(columns).flatMap(schemaOf);

function schemaOf([name, type]: [string, ColumnType]): SchemaElement[] {
  const field = { name, repetition_type: "OPTIONAL" } as const;
  if (typeof type === "string") return [{ ...field, ...LEAVES[type] }];
  if (!Array.isArray(type)) return [{ ...field, num_children: Object.keys(type).length }, ...fieldsOf(type as Columns)];
  return [
    { ...field, converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...schemaOf(["element", type[0]]),
  ];
}

function* groupsOf(rows: Iterable<Row>): Generator<Row[]> {
  let group: Row[] = [];
  let size = 0;
  for (const row of rows) {
    group.push(row);
    size += JSON.stringify(row).length;
    if (size < GROUP_SIZE) continue;
    yield group;
    [group, size] = [[], 0];
  }
  if (group.length > 0) yield group;
}

export async function* parquetChunks(columns: Columns, rows: Iterable<Row>): AsyncGenerator<Uint8Array> {
  const names = Object.keys(columns);
  const writer = new ByteWriter();
  const schema = [{ name: "root", num_children: names.length }, ...fieldsOf(columns)];
  const parquet = new ParquetWriter({ writer, schema, statistics: false });
  const drain = (): Uint8Array => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  for (const group of groupsOf(rows)) {
    const columnData = names.map((name) => ({ name, data: group.map((row) => row[name] ?? null) }));
    await parquet.write({ columnData, rowGroupSize: group.length });
    yield drain();
  }
  await parquet.finish();
  yield drain();
}
