import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { csvOf, type Drawn, dateOf, linesOf, type Row, scriptsOf } from "./parts.ts";

/** With the grams in one cup, as this kitchen weighs it. */
const CUPS = {
  staple: { flour: 136, rice: 192, oats: 88, lentils: 200, butter: 224, yoghurt: 248 },
  produce: { carrots: 128, onions: 152, squash: 144, apples: 120 },
  seasoning: { salt: 288, cumin: 96, paprika: 112, ginger: 104 },
};
const MEASURES = Object.entries(CUPS).flatMap(([kind, cups]) =>
  Object.entries(cups).map(([name, cup]) => ({ name, kind, cup })),
);
const TABLE = csvOf(
  "ingredient,kind,grams_per_cup",
  MEASURES.map(({ name, kind, cup }) => [name, kind, cup]),
);

const skill = skillOf(
  "catering-quantities",
  "How our kitchen scales recipes for a crowd and works out what to buy. Use for any prep sheet or shopping list.",
  `# Catering quantities

## The prep sheet

1. A child eats half a portion. Divide a dish's portions by what its recipe serves, and round **up** to a multiple of
   one half: these are its batches.
2. Convert to grams with \`references/measures.csv\`, which also gives each ingredient's kind. A cup is 16 tbsp, or 48 tsp.
3. Multiply by the batches. A \`seasoning\` grows more slowly: the first batch counts in full, and the rest at 60%.
4. Round once, at the end: each line of the sheet to the nearest gram, with halves going up.

## The shopping list

5. Add up each ingredient's lines on the sheet. For \`produce\`, add a quarter to that for peeling and trimming.
6. Take off the pantry's stock, but only lots that are good until at least 2 days after the event.
7. Buy what is lacking in whole packs, rounded up. Leave out an ingredient of which nothing is lacking.`,
  { "references/measures.csv": TABLE },
);

const DISHES = ["harvest-bake", "pilaf", "fritters", "pot-pie", "flatbread", "dumplings", "stew", "savoury-crumble"];
/** How a recipe writes it, and how many 192ths of a cup that is. */
const AMOUNTS: [string, number][] = [
  ["3/4 cup", 144],
  ["1 cup", 192],
  ["1 1/2 cups", 288],
  ["2 1/4 cups", 432],
  ["3 cups", 576],
];
const PINCHES: [string, number][] = [
  ["1 1/2 tsp", 6],
  ["2 tsp", 8],
  ["1 tbsp", 12],
  ["1 1/2 tbsp", 18],
];

function draw(rng: Rng, level: number): Drawn {
  const day = rng.int(5, 250);
  const files: Record<string, string> = {};
  const [orders, prep, pantry, packs, shopping]: Row[][] = [[], [], [], [], []];
  const totals = new Map<(typeof MEASURES)[number], number>();
  for (const dish of rng.sample(DISHES, 2 * level)) {
    // An odd number of half batches, and a little under it.
    const [serves, halves, children] = [rng.pick([4, 6, 8]), 2 * rng.int(5, 12) + 1, 2 * rng.int(4, 9)];
    orders.push([dish, (halves * serves) / 2 - children / 2 - 1, children]);
    const used = Object.keys(CUPS).flatMap((kind) =>
      rng.sample(
        MEASURES.filter((each) => each.kind === kind),
        2,
      ),
    );
    const lines = used.map((measure) => {
      const [amount, parts] = rng.pick(measure.kind === "seasoning" ? PINCHES : AMOUNTS);
      const tenths = measure.kind === "seasoning" ? 10 + 3 * (halves - 2) : 5 * halves;
      const grams = Math.round((parts * measure.cup * tenths) / 1920);
      prep.push([dish, measure.name, grams]);
      totals.set(measure, (totals.get(measure) ?? 0) + grams);
      return `- ${amount} ${measure.name}`;
    });
    files[`recipes/${dish}.md`] = linesOf([`# ${dish}`, "", `Serves ${serves}.`, "", ...lines]);
  }
  for (const [at, [{ name, kind }, grams]] of [...totals].entries()) {
    const need = kind === "produce" ? grams * 1.25 : grams;
    const pack = kind === "seasoning" ? rng.pick([20, 25, 40]) : kind === "produce" ? 100 : rng.pick([250, 500]);
    const good = at === 1 ? grams + rng.int(0, 90) : rng.int(1, Math.floor(grams / 2));
    pantry.push([name, good, dateOf(day + rng.pick([2, 2, 9, 40]))]);
    if (at % 2 === 0) pantry.push([name, pack + rng.int(0, 60), dateOf(day + rng.int(0, 1))]);
    packs.push([name, pack]);
    if (need > good) shopping.push([name, Math.ceil((need - good) / pack)]);
  }
  return {
    instruction: `We are catering an event. \`event.txt\` has its date, \`orders.csv\` the guests for each dish in \`recipes/\`, \`pantry.csv\` our stock, and \`packs.csv\` the sizes that the supplier sells.

Write \`prep.csv\` with the columns \`dish,ingredient,grams\`, and \`shopping.csv\` with the columns \`ingredient,packs\`. Rows may come in any order. Leave the inputs as they are.`,
    files: {
      ...files,
      "event.txt": `${dateOf(day)}\n`,
      "orders.csv": csvOf("dish,adults,children", orders),
      "pantry.csv": csvOf("ingredient,grams,good_until", rng.shuffle(pantry)),
      "packs.csv": csvOf("ingredient,grams", rng.shuffle(packs)),
    },
    checks: [
      { type: "table", path: "prep.csv", columns: ["dish", "ingredient", "grams"], rows: prep, anyOrder: true },
      { type: "table", path: "shopping.csv", columns: ["ingredient", "packs"], rows: shopping, anyOrder: true },
    ],
  };
}

export default builtIn({
  name: "recipe-scaling",
  summary: "Scale recipes for a crowd, and work out the shopping from the pantry",
  category: "lifestyle/culinary-arts",
  skill,
  ...scriptsOf(String.raw`
import collections, csv, math, re
from datetime import date
from fractions import Fraction

read = lambda name: list(csv.DictReader(open(name)))
measures = {row["ingredient"]: row for row in csv.DictReader("""${TABLE}""".splitlines())}
prep, need = [], collections.Counter()
for order in read("orders.csv"):
    recipe = open(f"recipes/{order['dish']}.md").read()
    portions = int(order["adults"]) + Fraction(int(order["children"]), 2 if rule("children") else 1)
    batches = portions / int(re.search(r"Serves (\d+)", recipe)[1])
    if rule("batches"):
        batches = Fraction(math.ceil(2 * batches), 2)
    for amount, unit, name in re.findall(r"- ([\d /]+) (cup|tbsp|tsp)s? (\w+)", recipe):
        kind, cup = measures[name]["kind"], int(measures[name]["grams_per_cup"]) if rule("measures") else 240
        factor = 1 + (batches - 1) * Fraction(3, 5) if rule("seasoning") and kind == "seasoning" else batches
        grams = math.floor(sum(map(Fraction, amount.split())) * cup * factor / dict(cup=1, tbsp=16, tsp=48)[unit] + Fraction(1, 2))
        prep.append([order["dish"], name, grams])
        need[name] += grams * (Fraction(5, 4) if rule("trimming") and kind == "produce" else 1)
event = date.fromisoformat(open("event.txt").read().strip())
for lot in read("pantry.csv"):
    if (date.fromisoformat(lot["good_until"]) - event).days >= 2 * rule("freshness"):
        need[lot["ingredient"]] -= int(lot["grams"])
packs = {row["ingredient"]: int(row["grams"]) for row in read("packs.csv")}
shopping = [[name, -(-grams // packs[name])] for name, grams in need.items() if grams > 0]
for name, rows in {"prep.csv": [["dish", "ingredient", "grams"], *prep], "shopping.csv": [["ingredient", "packs"], *shopping]}.items():
    with open(name, "w") as file:
        csv.writer(file).writerows(rows)`),
  draw,
});
