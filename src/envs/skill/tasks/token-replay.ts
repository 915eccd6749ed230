import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { ascending, casesOf, type Drawn, hexOf, jsonOf, linesOf, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "holder-snapshot",
  "How we replay a token's Transfer logs into balances. Use for any holder snapshot or supply report.",
  `# Holder snapshot

Amounts are whole base units, far too large for floating point. Addresses are the same in any case: write them in
lower case.

## Which logs count

1. Only those whose \`contract\` is the token's.
2. A log is known by its \`tx\` and \`index\` together. The indexer may deliver it several times: count it once.
3. If any copy of a log has \`removed: true\`, the chain dropped it, and no copy counts.
4. A log is final, and counts, only if its block is at most the head less 12.

## What a transfer does

5. One from the zero address is a mint. One to the zero address, or to \`0x${"dead".padStart(40, "0")}\`, is a burn.
   Neither of these two addresses is ever a holder.
6. On every other transfer the contract takes a fee that it does not log: 0.3% of the value, rounded down. The sender
   loses the value, the treasury gets the fee, and the receiver the rest. Mints and burns carry no fee.

## The report

7. List each address with a balance above zero, the treasury included: the largest first, and ties by address.
8. \`circulating\` is all that was minted, less all that was burnt, less the treasury's balance.
9. \`transfers\` is the number of logs that count, mints and burns included.`,
);

const CASES = ["plain", "foreign", "repeated", "removed", "young", "just-final", "burn", "dead", "same-tx"] as const;
const [ZERO, DEAD] = ["", "dead"].map((end) => `0x${end.padStart(40, "0")}`);

function draw(rng: Rng, level: number): Drawn {
  const [contract, other, treasury, leaver, ...users] = range(8 + 4 * level).map(() => `0x${hexOf(rng, 40)}`);
  const head = rng.int(100_000, 900_000);
  const balances = new Map<string, bigint>();
  const add = (address: string, value: bigint) => balances.set(address, (balances.get(address) ?? 0n) + value);
  const amount = (tokens: number): bigint => BigInt(tokens) * 10n ** 18n + BigInt(`0x${hexOf(rng, 14)}`);
  const spelt = (address: string): string => rng.pick([address, `0x${address.slice(2).toUpperCase()}`]);
  const logs: { block: number }[] = [];
  let [transfers, block] = [0, head - 5000];

  function transfer(from: string, to: string, value: bigint, kind: (typeof CASES)[number] = "plain"): void {
    block += rng.int(1, 9);
    const at = { young: head - 11, "just-final": head - 12 }[kind as string] ?? block;
    const [tx, index] = [`0x${hexOf(rng, 16)}`, rng.int(0, 40)];
    const log = {
      block: at,
      tx,
      index,
      contract: spelt(kind === "foreign" ? other : contract),
      from: spelt(from),
      to: spelt(to),
      value: `0x${value.toString(16)}`,
      removed: false,
    };
    const second = { repeated: log, removed: { ...log, removed: true }, "same-tx": { ...log, index: index + 1 } };
    logs.push(log, ...Object.entries(second).flatMap(([name, copy]) => (name === kind ? [copy] : [])));
    if (kind === "foreign" || kind === "removed" || kind === "young") return;
    for (const _ of range(kind === "same-tx" ? 2 : 1)) {
      const fee = from === ZERO || to === ZERO || to === DEAD ? 0n : (value * 3n) / 1000n;
      add(from, -value);
      add(to, value - fee);
      add(treasury, fee);
      transfers++;
    }
  }

  // More than anyone can spend below.
  for (const user of [...users, leaver]) transfer(ZERO, user, amount(rng.int(40_000, 90_000)));
  transfer(leaver, users[0], balances.get(leaver) as bigint);
  for (const kind of casesOf(rng, CASES, 15 * level ** 2)) {
    const [from, to] = rng.sample(users, 2);
    transfer(from, kind === "burn" ? ZERO : kind === "dead" ? DEAD : to, amount(rng.int(1, 130)), kind);
  }
  const holders = [...balances]
    .filter(([address, balance]) => balance > 0n && address !== ZERO && address !== DEAD)
    .sort((a, b) => ascending(b[1], a[1]) || ascending(a[0], b[0]));
  const circulating = holders.reduce((total, [address, held]) => (address === treasury ? total : total + held), 0n);
  return {
    instruction: `Take a snapshot of who holds our token. \`token.json\` describes it, and \`logs.jsonl\` has the Transfer logs that the indexer has delivered since it was deployed.

Write \`holders.csv\` with the columns \`address,balance\`, and \`supply.json\` with the keys \`circulating\` (a string) and \`transfers\` (a count). Write amounts in base units, as plain decimal digits. Leave the inputs as they are.`,
    files: {
      "token.json": jsonOf({ contract, decimals: 18, treasury, head }),
      "logs.jsonl": linesOf(logs.sort((a, b) => a.block - b.block).map((log) => JSON.stringify(log))),
    },
    checks: [
      {
        type: "table",
        path: "holders.csv",
        columns: ["address", "balance"],
        rows: holders.map((row) => row.map(String)),
      },
      { type: "json", path: "supply.json", equals: { circulating: `${circulating}`, transfers } },
    ],
  };
}

export default builtIn({
  name: "token-replay",
  summary: "Replay a token's transfer logs into balances, through reorganisations, burns and a hidden fee",
  category: "blockchain/web3-tools",
  skill,
  ...scriptsOf(`
import collections, csv, json

token = json.load(open("token.json"))
logs = [json.loads(line.lower()) for line in open("logs.jsonl")]
key = lambda log: (log["tx"], log["index"])
dropped = {key(log) for log in logs if log["removed"] and rule("removed")}
logs = {key(log): log for log in logs if log["contract"] == token["contract"] and not log["removed"]}
logs = [log for log in logs.values() if key(log) not in dropped and log["block"] <= token["head"] - 12 * rule("final")]
is_void = lambda address: int(address, 16) in (0, 0xdead * rule("dead"))
held = collections.Counter()
for log in logs:
    value = int(log["value"], 16)
    fee = value * 3 // 1000 if rule("fee") and not is_void(log["from"]) and not is_void(log["to"]) else 0
    held[log["from"]] -= value
    held[log["to"]] += value - fee
    held[token["treasury"]] += fee
rows = sorted((row for row in held.items() if row[1] > 0 and not is_void(row[0])), key=lambda row: (-row[1], row[0]))
with open("holders.csv", "w") as file:
    csv.writer(file).writerows([["address", "balance"], *rows])
supply = sum(balance for _, balance in rows) - held[token["treasury"]] * rule("treasury")
with open("supply.json", "w") as file:
    json.dump({"circulating": str(supply), "transfers": len(logs)}, file)`),
  draw,
});
