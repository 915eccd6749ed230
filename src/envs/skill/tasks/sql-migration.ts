import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn, python } from "./define.ts";
import { ascending, casesOf, type Drawn, dateOf, linesOf, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "schema-migrations",
  "The house rules for SQLite migrations: merging rows, orphans, money and names. Use to write or mend a migration.",
  `# Schema migrations

## Making a column unique

1. Store an email address in lower case, with no spaces at its ends. Rows whose addresses are then equal are duplicates.
2. Of duplicates, the row with the latest \`last_seen\` survives, and on a tie the one with the lowest id. A \`last_seen\`
   of NULL is earlier than any date. The others are deleted, and the rows that referred to them now refer to the
   survivor.
3. Enforce it with a unique index on the bare column, named \`ux_TABLE__COLUMN\`, with two underscores.

## Orphans

4. An orphan is a row that refers to an id that did not exist before the migration. Never just delete one: move it to a
   new table \`orphaned_TABLE\`, with the columns and the values that it had before the migration.
5. A row whose reference is NULL is no orphan, and stays.

## Money

6. A money column \`X\` becomes an INTEGER column \`X_cents\`, and \`X\` goes. Round to the nearest cent. NULL becomes 0.

## Finishing

7. Set \`PRAGMA user_version\` to the migration's number, and leave no helper table behind.`,
);

const CASES = ["plain", "newer", "tie", "never-seen", "orphan", "guest", "unpriced"] as const;
/** Amounts that come out a cent short if they are cut off instead of rounded. */
const AWKWARD = range(2000).filter((cents) => Math.trunc((cents / 100) * 100) !== cents);

type Values = (string | number | null)[];

/** Rows from before the migration, and what should become of them. */
function dataOf(rng: Rng, more: number) {
  const [parents, children, survivors, kept, orphans]: Values[][] = [[], [], [], [], []];
  for (const [at, kind] of casesOf(rng, CASES, more).entries()) {
    const [id, day, email] = [10 * at + rng.int(1, 4), rng.int(1, 200), `user${at}.${rng.int(10, 99)}@example.com`];
    const twinSeen = { newer: dateOf(day + rng.int(1, 30)), tie: dateOf(day), "never-seen": null }[kind as string];
    const rows: Values[] = [[id, rng.pick([email, `${email} `]), dateOf(day)]];
    if (twinSeen !== undefined) rows.push([id + 5, ` ${email.toUpperCase()}`, twinSeen]);
    const [survivor, , seen] = rows[kind === "newer" ? 1 : 0];
    parents.push(...rows);
    survivors.push([survivor, email, seen]);
    for (const [owner] of rows) {
      const cents = kind === "unpriced" ? null : kind === "plain" ? rng.pick(AWKWARD) : rng.int(100, 50_000);
      const reference = kind === "guest" ? null : kind === "orphan" ? 10 * at + 10 : owner;
      const child = [children.length + 1, reference, cents && cents / 100];
      children.push(child);
      if (kind === "orphan") orphans.push(child);
      else kept.push([child[0], reference && survivor, cents ?? 0]);
    }
  }
  return { parents, children, survivors, kept, orphans };
}

const literal = (value: Values[number]): string => (typeof value === "string" ? `'${value}'` : `${value ?? "NULL"}`);
const inserts = (table: string, rows: Values[]): string =>
  linesOf(rows.map((row) => `INSERT INTO ${table} VALUES (${row.map(literal).join(", ")});`));

/** Columns go by name, so that a table may be altered or built anew. */
const inspection = (migration: string, parent: string): string =>
  python(`
import json, sqlite3

db = sqlite3.connect(":memory:")
for name in ["schema.sql", "production.sql", "${migration}"]:
    db.executescript(open(name).read())
db.rollback()
show = lambda *values: print(json.dumps(values, separators=(",", ":")))
for table, in db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY 1").fetchall():
    columns = [name for name, in db.execute("SELECT name FROM pragma_table_info(?) ORDER BY 1", [table])]
    show(table, *columns)
    for row in db.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY id"):
        show(*(f"{value:.2f}" if isinstance(value, float) else value for value in row))
for row in db.execute("""SELECT list.name, info.name FROM pragma_index_list('${parent}') list, pragma_index_info(list.name) info
                         WHERE "unique" AND origin = 'c' AND NOT partial ORDER BY 1"""):
    show(*row)
show(*db.execute("PRAGMA user_version").fetchone())`);

function dumpOf(table: string, columns: string[], rows: Values[]): Values[] {
  const sorted = columns.toSorted();
  return [[table, ...sorted], ...rows.map((row) => sorted.map((column) => row[columns.indexOf(column)]))];
}

function draw(rng: Rng, level: number): Drawn {
  const owner = rng.pick(["customer", "member", "subscriber", "tenant", "patron", "client"]);
  const [parent, reference] = [`${owner}s`, `${owner}_id`];
  const child = rng.pick(["purchases", "payments", "bookings", "rentals", "tickets", "charges"]);
  const email = rng.pick(["email", "contact_email", "login_email"]);
  const money = rng.pick(["amount", "price", "fee", "cost"]);
  const number = rng.int(12, 980);
  const migration = `migrations/${`${number}`.padStart(4, "0")}_unique_${parent}.sql`;
  // The harder the level, the less the sample shows of what production holds.
  const [sample, hidden] = [dataOf(rng, 3), dataOf(rng, 10 * level)];
  const shown = sample.children.filter(
    ([, id, amount]) => level === 1 || (id !== null && (level === 2 || amount !== null)),
  );
  const orphans = hidden.orphans.map(([id, missing, amount]) => [id, missing, (amount as number).toFixed(2)]);
  const tables = [
    dumpOf(parent, ["id", email, "last_seen"], hidden.survivors),
    dumpOf(child, ["id", reference, `${money}_cents`], hidden.kept),
    dumpOf(`orphaned_${child}`, ["id", reference, money], orphans),
  ].sort(([[a]], [[b]]) => ascending(`${a}`, `${b}`));
  const output = [...tables.flat(), [`ux_${parent}__${email}`, email], [number]];
  return {
    instruction: `The migration in \`migrations/\` failed on production, and was rolled back. Mend it in place. It has to make \`${parent}.${email}\` unique, leave no row of \`${child}\` that refers to a missing ${owner}, and store \`${child}.${money}\` as whole cents.

\`schema.sql\` is the schema before the migration, and \`sample.sql\` has a few rows to try it on. It will be applied to the production data with \`executescript\` of Python's \`sqlite3\`, with foreign keys off. Leave the other files as they are.`,
    files: {
      "schema.sql": `CREATE TABLE ${parent} (id INTEGER PRIMARY KEY, ${email} TEXT NOT NULL, last_seen TEXT);
CREATE TABLE ${child} (id INTEGER PRIMARY KEY, ${reference} INTEGER REFERENCES ${parent} (id), ${money} REAL);\n`,
      "sample.sql": inserts(parent, sample.parents) + inserts(child, shown),
      [migration]: `CREATE UNIQUE INDEX by_email ON ${parent} (lower(trim(${email})));
DELETE FROM ${child} WHERE ${reference} NOT IN (SELECT id FROM ${parent});
UPDATE ${child} SET ${money} = CAST(${money} * 100 AS INTEGER);\n`,
    },
    edits: [migration],
    checks: [
      {
        type: "command",
        run: inspection(migration, parent),
        files: { "production.sql": inserts(parent, hidden.parents) + inserts(child, hidden.children) },
        output: linesOf(output.map((row) => JSON.stringify(row))),
      },
    ],
  };
}

export default builtIn({
  name: "sql-migration",
  summary: "Mend a SQLite migration that merges duplicates, keeps orphans and converts money, on hidden data",
  category: "databases/sql-databases",
  skill,
  ...scriptsOf(String.raw`
import glob, re

(parent, email), (child, reference) = re.findall(r"TABLE (\w+) \(id INTEGER PRIMARY KEY, (\w+)", open("schema.sql").read())
money = re.search(r"(\w+) REAL", open("schema.sql").read())[1]
path, = glob.glob("migrations/*.sql")
is_orphan = f"{reference} NOT IN (SELECT id FROM {parent})"
steps = [
    rule("orphans") and f"CREATE TABLE orphaned_{child} AS SELECT * FROM {child} WHERE {is_orphan}",
    f"DELETE FROM {child} WHERE {is_orphan}",
    f"UPDATE {parent} SET {email} = lower(trim({email}))",
    f"""CREATE TEMP TABLE merged AS SELECT id AS old, first_value(id) OVER
  (PARTITION BY {email} ORDER BY {"last_seen DESC, " * rule("survivor")}id) AS new FROM {parent}""",
    f"UPDATE {child} SET {reference} = (SELECT new FROM merged WHERE old = {reference})",
    f"DELETE FROM {parent} WHERE id NOT IN (SELECT new FROM merged)",
    "DROP TABLE merged",
    f"CREATE UNIQUE INDEX ux_{parent}_{'_' * rule('index name')}{email} ON {parent} ({email})",
    f"ALTER TABLE {child} ADD COLUMN {money}_cents INTEGER",
    f"UPDATE {child} SET {money}_cents = round({money} * 100)",
    rule("no price") and f"UPDATE {child} SET {money}_cents = 0 WHERE {money} IS NULL",
    f"ALTER TABLE {child} DROP COLUMN {money}",
    rule("version") and f"PRAGMA user_version = {int(re.search('[0-9]+', path)[0])}",
]
with open(path, "w") as file:
    file.writelines(f"{step};\n" for step in ["BEGIN", *steps, "COMMIT"] if step)`),
  draw,
});
