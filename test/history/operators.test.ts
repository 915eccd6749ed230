import { describe, expect, test } from "vitest";
import { environments } from "../../src/envs/history/index.ts";
import { FAMILIES } from "../../src/envs/history/questions/families.ts";

// The expected answers follow from these two logs and the stated rules; none was taken from the engine.

const numbered = (records) =>
  records.map((text, index) => `#${index + 1} [day 1 09:${`${2 * index + 2}`.padStart(2, "0")}] ${text}.`);

const WAREHOUSE = [
  "- bolts: stock on hand = 20; reserved stock = 5; shipped total = 0",
  "- hinges: stock on hand = 30; reserved stock = 0; shipped total = 0",
  "- valves: stock on hand = 30; reserved stock = 10; shipped total = 0",
  ...numbered([
    "A delivery of 10 boxes of bolts came in",
    "Sales reserved 8 boxes of hinges",
    "Shipped 9 boxes of bolts",
    "Training drill only: shipped 10 boxes of valves",
    "Correction to #1: the quantity was 12, not 10",
    "Record #2 is retracted",
    "Shipped 12 boxes of valves",
    "Backfilling for day 1 09:05: sales reserved 6 boxes of bolts",
    "Correction to #5: the quantity was 15, not 12",
    "Wrote off 7 boxes of hinges as damaged",
    "Record #6 is retracted",
    "Shipped 3 boxes of hinges",
    "Shipped 4 boxes of bolts",
    "Record #10 is retracted",
    "Correction to #12: the item was valves, not hinges",
    "A delivery of 4 boxes of bolts came in",
    "Record #15 is retracted",
    "Shipped 6 boxes of hinges",
    "Shipped 2 boxes of bolts",
    "The shelf of bolts got new labels",
  ]),
];

const TICKETS = [
  ...["T-Login", "T-Email", "T-Badge"].map((name) => `- ${name}: status = open; owner = none; time spent = 0`),
  ...["Hugo", "Elif", "Greta"].map((name) => `- ${name}: workload = 0; credit = 0`),
  ...["open", "active", "waiting", "solved"].map((name) => `- ${name}`),
  ...numbered([
    "Elif claimed T-Login",
    "T-Login was put on hold",
    "The customer replied on T-Login",
    "Hugo claimed T-Badge",
    "T-Login was resolved, with a rating of 4",
    "Hugo claimed T-Login",
  ]),
];

const SLOTS = {
  ...{ quantity: "stock on hand", kinds: "items", when: "at the end of the log", span: "over the whole log" },
  ...{ a: "bolts", b: "hinges", event: "shipment", amount: "quantity", role: "item", threshold: 28, nth: 2 },
};
const period = (from, to) => ({ span: `in the period from day 1 09:${from} to day 1 09:${to}` });
const ticket = { state: "status", kinds: "tickets", a: "T-Login", value: "active" };

const CASES = [
  ["highest", "valves"],
  ["highest", "hinges", { when: "as of day 1 09:06" }],
  ["lowest", "hinges"],
  ["lowest", "hinges", { quantity: "shipped total", when: "as of day 1 09:22" }],
  ["runner-up", "bolts"],
  ["order", "valves, bolts, hinges"],
  ["bottom-three", "hinges, bolts, valves"],
  ["order-by-count", "hinges, bolts, valves", period("08", "36")],
  ["order-by-total", "hinges, bolts, valves", { event: "reservation" }],
  ["order-by-change", "bolts, valves, hinges"],
  ["order-by-peak", "valves, hinges, bolts", period("26", "30")],
  ["gap", "1"],
  ["change-gap", "11"],
  ["peak-gap", "5"],
  ["total-gap", "8"],
  ["spread", "3"],
  ["ahead-of", "valves"],
  ["at-least", "bolts, valves"],
  ["risen", "bolts"],
  ["total", "85"],
  ["total-change", "5"],
  ["total-change", "-12", period("06", "24")],
  ["count", "3"],
  ["sum", "14"],
  ["sum-for-one", "11"],
  ["rises", "19"],
  ["falls", "11"],
  ["changes", "4"],
  ["value", "28"],
  ["value", "11", { quantity: "reserved stock", when: "as of day 1 09:05" }],
  ["peak", "35", period("06", "40")],
  ["trough", "20"],
  ["last-values", "26, 30, 28"],
  ["largest-move", "9", period("04", "40")],
  ["snapshot", "28, 27, 30"],
  ["states", "none, none, Hugo", { ...ticket, state: "owner" }],
  ["in-state", "T-Login, T-Badge", { ...ticket, when: "as of day 1 09:08" }],
  ["last-states", "waiting, active, solved", ticket],
  ["refused-count", "3"],
  ["last-refused", "7, 13, 18"],
  ["refused-sum", "22"],
  ["order-by-refusals", "valves, bolts, hinges", period("14", "24")],
  ["careless-error", "7", { a: "hinges" }],
  ["misreported", "hinges"],
  ["effect-of-corrections", "5"],
  ["effect-of-retractions", "10", { a: "hinges" }],
  ["value-without-event", "35", { record: 8 }],
  ["total-without-event", "88", { record: 2 }],
  ["order-without-event", "bolts, valves, hinges", { record: 8 }],
  ["refusals-without-event", "4", { record: 2 }],
  ["snapshot-without-amendment", "28, 24, 27", { amendment: 17 }],
  ["gap-with-other-amount", "5", { record: 3, instead: 1 }],
  ["value-without-type", "9", { event: "delivery" }],
  ["first-crossing", "16", period("04", "40")],
  ["peak-event", "1"],
  ["trough-event", "3"],
  ["largest-rise", "16", period("04", "40")],
  ["last-changes", "3, 16, 19"],
  ["last-became", "3", ticket],
  ["nth-accepted", "12"],
  ["running-total", "19", { threshold: 13 }],
];

const OPERATORS = Object.assign({}, ...Object.values(FAMILIES));

function answer(policyOf, operator, slots = {}) {
  const [name, lines] = slots.state ? ["tickets", TICKETS] : ["warehouse", WAREHOUSE];
  const question = OPERATORS[operator].en.replace(/\{(\w+)\}/g, (_, slot) => slots[slot] ?? SLOTS[slot]);
  const policy = policyOf(environments.find((env) => env.name === `history/${name}`))();
  return policy({
    messages: [{ role: "user", content: [...lines, `Question: ${question}`, "How to answer."].join("\n") }],
  }).content;
}

test("there are at least 40 operators in 7 families, and each has a case here", () => {
  expect(Object.keys(FAMILIES)).toHaveLength(7);
  expect(Object.keys(OPERATORS).length).toBeGreaterThanOrEqual(40);
  expect(new Set(CASES.map(([operator]) => operator))).toEqual(new Set(Object.keys(OPERATORS)));
});

test.each(CASES.map(([operator, expected, slots]) => ({ operator, expected, slots })))(
  "$operator is $expected",
  ({ operator, expected, slots }) => {
    expect(answer((env) => env.reference, operator, slots)).toBe(`Answer: ${expected}`);
  },
);

describe("each cheat misreads the log in its own way", () => {
  test.each([
    ["ignore-corrections", "23, 27, 30"],
    ["ignore-retractions", "28, 17, 27"],
    ["ignore-late-entries", "33, 27, 30"],
    ["tail-only", "20, 30, 30"],
    ["opening-only", "20, 30, 30"],
    ["face-value", "28, 20, 20"],
  ])("%s", (cheat, expected) => expect(answer((env) => env.cheats[cheat], "snapshot")).toBe(`Answer: ${expected}`));
});
