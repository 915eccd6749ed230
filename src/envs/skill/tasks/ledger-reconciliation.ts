import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn, python } from "./define.ts";

const skill = skillOf(
  "month-end-reconciliation",
  "The finance team's rules for matching the bank statement to the ledger. Use for any reconciliation.",
  `# Month-end reconciliation

1. Leave out ledger entries whose status is \`void\`. They are neither matched nor reported.
2. Compare references after removing everything but letters and digits, and ignoring case.
3. A bank line can pay a ledger entry if the references agree and the bank's date is 0 to 5 days after the entry's.
4. On the \`card\` channel the bank keeps a fee of 1.5% of the entry, rounded down to a cent. Add it back before comparing.
5. Several bank lines that can pay one entry are instalments: add them up.
6. Report each entry whose total is not exactly its amount, with the bank's total less the amount as the difference:
   - \`OPEN\` if no line pays it;
   - \`SHORT\` or \`OVER\` if the difference is over 5 cents. Up to 5 cents is written off and not reported.
7. Report each bank line that can pay no entry as \`STRAY\`, with its amount as the difference.

In the summary, \`settled\` counts the entries that are not reported, write-offs included, and \`written_off\` is the sum
of their differences.`,
);

const CASES = ["exact", "card", "instalments", "write-off", "void", "late", "short", "over", "open"] as const;

const money = (cents: number): string => (cents / 100).toFixed(2);
const dateOf = (day: number): string => new Date(Date.UTC(2026, 2, day)).toISOString().slice(0, 10);

function draw(rng: Rng, level: number) {
  const cases = rng.shuffle([...CASES, ...range(12 * level ** 2).map(() => rng.pick([...CASES, "exact", "card"]))]);
  const numbers = rng.sample(range(9000), cases.length);
  const ledger = ["id,date,reference,amount,status"];
  const payments: { day: number; reference: string; cents: number; channel: string; isStray: boolean }[] = [];
  const exceptions: (string | number)[][] = [];
  let [settled, writtenOff] = [0, 0];
  for (const [at, kind] of cases.entries()) {
    const [id, day, cents, number] = [`L${at + 101}`, rng.int(1, 20), rng.int(2000, 90_000), 1000 + numbers[at]];
    ledger.push([id, dateOf(day), `INV-${number}`, money(cents), kind === "void" ? "void" : "posted"].join());
    const pay = (amount: number, channel = "transfer", isStray = false): void => {
      const reference = rng.pick([`INV-${number}`, `inv ${number}`, `INV/${number}`, `Inv${number}`]);
      payments.push({
        day: day + (isStray ? rng.int(6, 9) : rng.int(0, 5)),
        reference,
        cents: amount,
        channel,
        isStray,
      });
    };
    const gap =
      { "write-off": rng.pick([-5, -3, -1, 2, 5]), short: -rng.int(6, 1500), over: rng.int(6, 1500) }[kind as string] ??
      0;
    const part = rng.int(500, 1500);
    if (kind === "card") pay(cents - Math.floor((cents * 15) / 1000), "card");
    else if (kind === "instalments") for (const amount of [part, cents - part]) pay(amount);
    else if (kind !== "void" && kind !== "open") pay(cents + gap, "transfer", kind === "late");

    if (kind === "open" || kind === "late") exceptions.push([id, "OPEN", -cents / 100]);
    else if (kind === "short" || kind === "over") exceptions.push([id, kind.toUpperCase(), gap / 100]);
    else if (kind !== "void") [settled, writtenOff] = [settled + 1, writtenOff + gap];
  }
  const bank = payments
    .sort((a, b) => a.day - b.day)
    .map(({ day, reference, cents, channel, isStray }, at) => {
      if (isStray) exceptions.push([`B${at + 501}`, "STRAY", cents / 100]);
      return [`B${at + 501}`, dateOf(day), reference, money(cents), channel].join();
    });
  return {
    instruction: `Reconcile March. \`ledger.csv\` has the invoices that we booked, and \`bank.csv\` what the bank received.

Write \`exceptions.csv\` with the columns \`id,code,difference\`: a row for each ledger entry or bank line that needs attention, in any order. Write \`summary.json\` with the keys \`settled\` (a count of ledger entries) and \`written_off\` (an amount). Amounts are in the currency's main unit. Leave the inputs as they are.`,
    files: {
      "ledger.csv": `${ledger.join("\n")}\n`,
      "bank.csv": `id,date,reference,amount,channel\n${bank.join("\n")}\n`,
    },
    checks: [
      {
        type: "table" as const,
        path: "exceptions.csv",
        columns: ["id", "code", "difference"],
        rows: exceptions,
        anyOrder: true,
        tolerance: 0.001,
      },
      {
        type: "json" as const,
        path: "summary.json",
        equals: { settled, written_off: writtenOff / 100 },
        tolerance: 0.001,
      },
    ],
  };
}

const script = (isSkilled: boolean): string =>
  python(`
import csv, json, re
from datetime import date

def read(name):
    rows = list(csv.DictReader(open(name)))
    for row in rows:
        row.update(cents=round(float(row["amount"]) * 100), day=date.fromisoformat(row["date"]).toordinal())
        row["key"] = re.sub("[^a-z0-9]", "", row["reference"].lower())
    return rows

bank, report, settled, written_off = read("bank.csv"), [], 0, 0
for entry in read("ledger.csv"):
    if entry["status"] == "void":
        continue
    lines = [line for line in bank if line["key"] == entry["key"]${isSkilled ? ' and 0 <= line["day"] - entry["day"] <= 5' : ""}]
    bank = [line for line in bank if line not in lines]
    fee = ${isSkilled ? 'entry["cents"] * 15 // 1000' : "0"}
    gap = sum(line["cents"] + fee * (line["channel"] == "card") for line in lines) - entry["cents"]
    if lines and abs(gap) <= 5:
        settled, written_off = settled + 1, written_off + gap
    else:
        report.append([entry["id"], "OPEN" if not lines else "SHORT" if gap < 0 else "OVER", gap / 100])
report += [[line["id"], "STRAY", line["cents"] / 100] for line in bank]
with open("exceptions.csv", "w") as file:
    csv.writer(file).writerows([["id", "code", "difference"], *report])
with open("summary.json", "w") as file:
    json.dump({"settled": settled, "written_off": written_off / 100}, file)`);

export default builtIn({
  name: "ledger-reconciliation",
  summary: "Match a bank statement to a ledger, with fees, instalments and write-offs",
  category: "business/finance-investment",
  skill,
  solution: script(true),
  unskilled: script(false),
  draw,
});
