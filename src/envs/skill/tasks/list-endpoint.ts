import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn, python } from "./define.ts";
import { ascending, type Drawn, jsonOf, linesOf, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "list-endpoints",
  "The house convention for paging, ordering and errors in list endpoints. Use to write or fix any list handler.",
  `# List endpoints

A handler takes the table's rows and the query, whose values are strings. It returns the response's body as a dict, and
changes neither of its arguments.

## Rows

1. A row whose \`deleted\` is true does not exist, for any purpose.
2. Order by the endpoint's field, the highest first, and rows where it is None last. Break ties by \`id\`, the lowest first.
3. Never return the key \`deleted\`, or a key that starts with an underscore.

## Query

4. \`limit\` must be ASCII digits and nothing else, with a value of at least 1; otherwise the error is \`bad_limit\`. Without
   it, use the endpoint's default. One over the endpoint's maximum is quietly lowered to the maximum.
5. \`after\` is a cursor: the page starts after the row that it names. A row's cursor is the text \`v1:ID\`, such as
   \`v1:42\`, in URL-safe Base64 with no \`=\`. If it is not exactly the cursor of an existing row, the error is \`bad_cursor\`.
6. Ignore all other keys. Where both are wrong, report the limit.

## Body

7. A page is \`{"data": [rows], "next": cursor, "remaining": count}\`. \`remaining\` counts the rows after this page.
   \`next\` is the cursor of the page's last row, or None if nothing remains.
8. An error is \`{"error": {"code": code}}\`. Never raise.`,
);

type Query = { limit?: string; after?: string; page?: string };
interface Item {
  id: number;
  rank: number | null;
  deleted: boolean;
}

const cursorOf = ({ id }: Item): string => Buffer.from(`v1:${id}`).toString("base64url");

const itemsOf = (rng: Rng, count: number): Item[] =>
  rng.shuffle(
    rng.sample(range(1500), count).map((id, at) => ({
      id: id + 1,
      // Few values, for ties, and 0, which is not None.
      rank: at % 7 === 3 ? null : at % 7 === 5 ? 0 : rng.int(-1, 4) * 5,
      deleted: at % 6 === 0,
    })),
  );

/** With sorted keys, as the runner prints it. */
const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, inner) =>
    inner?.constructor === Object
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => ascending(a, b)))
      : inner,
  );

const runner = (handler: string): string =>
  python(`
import contextlib, copy, json, runpy, sys

rows, queries = json.load(open("requests.json"))
for query in queries:
    given = copy.deepcopy([rows, query])
    with contextlib.redirect_stdout(sys.stderr):
        body = runpy.run_path("api/handlers.py")["${handler}"](*given)
    print(json.dumps([body, given == [rows, query]], sort_keys=True, separators=(",", ":")))`);

function draw(rng: Rng, level: number): Drawn {
  const resource = rng.pick(["orders", "tickets", "articles", "devices", "invoices", "projects", "reviews", "parcels"]);
  const handler = `${rng.pick(["list", "get", "browse", "fetch"])}_${resource}`;
  const field = rng.pick(["priority", "score", "weight", "rank", "urgency", "rating"]);
  const [usual, most] = [rng.int(2, 9), rng.int(10, 24)];
  const shownOf = ({ id, rank }: Item) => ({ id, [field]: rank, title: `Item ${id}` });
  const rowOf = (item: Item) => ({ ...shownOf(item), deleted: item.deleted, _shard: item.id % 4 });
  const items = itemsOf(rng, 30 + 12 * level);
  const live = items
    .filter(({ deleted }) => !deleted)
    .sort((a, b) => ascending(b.rank ?? -Infinity, a.rank ?? -Infinity) || a.id - b.id);
  function bodyOf({ limit = `${usual}`, after }: Query) {
    if (!/^\d+$/.test(limit) || Number(limit) < 1) return { error: { code: "bad_limit" } };
    const start = live.map(cursorOf).indexOf(after as string) + 1;
    if (after !== undefined && start === 0) return { error: { code: "bad_cursor" } };
    const page = live.slice(start, start + Math.min(Number(limit), most));
    const remaining = live.length - start - page.length;
    return { data: page.map(shownOf), next: remaining > 0 ? cursorOf(page[page.length - 1]) : null, remaining };
  }
  const fromEnd = (places: number): string => cursorOf(live[live.length - 1 - places]);
  const edges: Query[][] = [
    [
      { page: "2" },
      { limit: "500" },
      { limit: "0" },
      { limit: "ten", after: "?" },
      { after: "?" },
      { limit: "10", after: fromEnd(10) },
    ],
    [{ limit: "-3" }, {}, { after: fromEnd(0) }, { after: cursorOf(items.filter(({ deleted }) => deleted)[0]) }],
    [
      { limit: " 4" },
      { limit: "+4" },
      { limit: "" },
      { limit: "٤" },
      { limit: "04" },
      { after: "" },
      { after: `${fromEnd(3)}=` },
    ],
  ];
  const pages = range(4).map(() => ({ limit: `${rng.int(1, most)}`, after: cursorOf(rng.pick(live)) }));
  const queries = [...edges.slice(0, level).flat(), ...pages];
  return {
    instruction: `Clients of our API see ${resource} twice, or miss some, as they page through them. Fix \`${handler}(rows, query)\` in \`api/handlers.py\`, and bring it in line with our other list endpoints. \`ENDPOINT.md\` describes it, and \`sample.json\` has some rows.

It will be called on other rows and queries, and must return the response's body as a dict. Keep all of its code in that one file, with Python's standard library only. Leave the other files as they are.`,
    files: {
      "ENDPOINT.md": `# GET /${resource}\n\n- Handler: ${handler}\n- Ordered by: ${field}\n- Default limit: ${usual}\n- Maximum limit: ${most}\n`,
      "sample.json": jsonOf(itemsOf(rng, 12).map(rowOf)),
      "api/handlers.py": `def ${handler}(rows, query):
    limit, start = int(query.get("limit", 50)), int(query.get("after", 0))
    rows.sort(key=lambda row: row["${field}"] or 0)
    return {"items": rows[start : start + limit], "next": start + limit - 1}\n`,
    },
    edits: ["api/handlers.py"],
    checks: [
      {
        type: "command",
        run: runner(handler),
        files: { "requests.json": JSON.stringify([items.map(rowOf), queries]) },
        output: linesOf(queries.map((query) => canonical([bodyOf(query), true]))),
      },
    ],
  };
}

export default builtIn({
  name: "list-endpoint",
  summary: "Fix a paging function so that it follows the house convention, on hidden requests",
  category: "development/backend",
  skill,
  ...scriptsOf(String.raw`
import re

handler, field, usual, most = re.findall(r": (\w+)", open("ENDPOINT.md").read())
cursor = """base64.urlsafe_b64encode(f"v1:{row['id']}".encode()).decode().rstrip("=")""" if rule("cursor") else 'str(row["id"])'
is_shown = 'key != "deleted" and not key.startswith("_")' if rule("private keys") else "key"
with open("api/handlers.py", "w") as file:
    file.write(f"""import base64


def cursor_of(row):
    return {cursor}


def {handler}(rows, query):
    limit = query.get("limit", "{usual}")
    if not (limit.isascii() and limit.isdigit() and int(limit) > 0):
        return dict(error=dict(code="{"bad_limit" if rule("errors") else "invalid"}"))
    rows = [row for row in rows if not row["deleted"]]
    rows.sort(key=lambda row: (row["{field}"] is None, {"-" * rule("order")}(row["{field}"] or 0), row["id"]))
    if "after" in query:
        cursors = [cursor_of(row) for row in rows]
        if query["after"] not in cursors:
            return dict(error=dict(code="bad_cursor"))
        rows = rows[cursors.index(query["after"]) + 1 :]
    page = rows[: min(int(limit), {most})]
    data = [dict((key, value) for key, value in row.items() if {is_shown}) for row in page]
    remaining = len(rows) - len(page)
    return dict(data=data, next=cursor_of(page[-1]) if remaining else None, remaining=remaining)
""")`),
  draw,
});
