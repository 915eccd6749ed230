import { range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { hashOf } from "../kit.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { casesOf, csvOf, type Drawn, hexOf, jsonOf, linesOf, type Row, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "training-set-preparation",
  "How the team cleans, labels and splits text for a classifier. Use when preparing any training set.",
  `# Training set preparation

Take the steps in this order. A message that is dropped is counted once, under the step that drops it.

1. **Clean.** Put the text in lower case, with one space between words and none at the ends. Replace each word that has
   an \`@\` in it with \`<email>\`, and then each run of 6 or more digits with \`<number>\`.
2. **Length.** Drop a message of under 4 words, as \`short\`.
3. **Label.** Only an annotator's last vote on a message counts: the votes are in the order in which they were cast.
   A \`senior\` annotator's vote weighs 3, and any other 1. The label needs more than half of the weight; where none has
   it, drop the message as \`disputed\`.
4. **Duplicates.** Of the remaining messages with the same cleaned text, keep the one with the lowest id. Drop the
   others as \`duplicate\`.
5. **Split** by customer, so that no one is on both sides. Take the SHA-256 of \`SALT:CUSTOMER\`, with the dataset's salt
   and no line end. If its first hexadecimal digit is 0 to 3 the message is for testing, and otherwise for training.

Write the cleaned text, and sort each file by id.`,
);

const CASES = ["plain", "email", "number", "short", "senior", "changed", "disputed", "duplicate"] as const;
const LABELS = ["billing", "delivery", "account", "returns"];
const WORDS = "my order parcel invoice is was still missing wrong late please check refund login again today".split(
  " ",
);

function draw(rng: Rng, level: number): Drawn {
  const salt = hexOf(rng, 8);
  const everyone = rng.shuffle(range(900)).map((number) => `c${number + 100}`);
  const isTest = (customer: string): boolean => hashOf(Buffer.from(`${salt}:${customer}`))[0] <= "3";
  const [testers, trainers] = [true, false].map((side) => everyone.filter((each) => isTest(each) === side));
  const messages: { id: number; customer: string; text: string }[] = [];
  const [votes, train, test]: Row[][] = [[], [], []];
  const dropped = { short: 0, disputed: 0, duplicate: 0 };
  let id = rng.int(1000, 5000);
  for (const [at, kind] of casesOf(rng, CASES, 14 * level ** 2).entries()) {
    // The ticket number keeps texts apart, and is too short to be masked.
    const words = [...rng.sample(WORDS, kind === "short" ? 2 : rng.int(3, 7)), `#${10_000 + at * 90 + rng.int(0, 89)}`];
    const [label, other, third] = rng.sample(LABELS, 3);
    const ballots: Record<string, Row[]> = {
      senior: [
        ["a1", other],
        ["a4", label],
        ["a2", other],
      ],
      changed: [
        ["a1", other],
        ["a2", other],
        ["a3", label],
        ["a1", label],
      ],
      disputed: [
        ["a4", label],
        ["a1", other],
        ["a2", other],
        ["a3", third],
      ],
    };
    for (const copy of range(kind === "duplicate" ? 2 : 1)) {
      id += rng.int(1, 9);
      const side = train.length > 2 * test.length ? testers : trainers;
      const customer = side[rng.int(0, 4 * level)];
      const detail = { email: `${customer}@example.com`, number: `${rng.int(100_000, 9_999_999)}` }[kind as string];
      const typed = [...words, ...(detail ? [detail] : [])].map((word) =>
        rng.chance(0.2) ? word.toUpperCase() : word,
      );
      messages.push({ id, customer, text: typed.join(rng.pick([" ", " ", "  "])) + rng.pick(["", " "]) });
      const cast = ballots[kind] ?? [
        ["a1", label],
        ["a2", rng.pick([label, other])],
        ["a3", label],
      ];
      votes.push(...cast.map((vote) => [id, ...vote]));
      if (kind === "short" || kind === "disputed") dropped[kind]++;
      else if (copy > 0) dropped.duplicate++;
      else (side === testers ? test : train).push([id, words.join(" ") + (detail ? ` <${kind}>` : ""), label]);
    }
  }
  const columns = ["id", "text", "label"];
  return {
    instruction: `Prepare the data for a classifier of support messages. \`messages.jsonl\` has the messages, \`votes.csv\` the labels that annotators gave them, and \`dataset.json\` the settings.

Write \`out/train.csv\` and \`out/test.csv\`, each with the columns \`id,text,label\`. Write \`out/dropped.json\`, which counts the messages that you left out, under the keys \`short\`, \`disputed\` and \`duplicate\`. Leave the inputs as they are.`,
    files: {
      "messages.jsonl": linesOf(rng.shuffle(messages).map((message) => JSON.stringify(message))),
      "votes.csv": csvOf("message,annotator,label", votes),
      "dataset.json": jsonOf({ salt, annotators: { a1: "junior", a2: "junior", a3: "junior", a4: "senior" } }),
    },
    checks: [
      { type: "table", path: "out/train.csv", columns, rows: train },
      { type: "table", path: "out/test.csv", columns, rows: test },
      { type: "json", path: "out/dropped.json", equals: dropped },
    ],
  };
}

export default builtIn({
  name: "dataset-split",
  summary: "Clean, label and split support messages, with weighted votes and no customer on both sides",
  category: "data-ai/machine-learning",
  skill,
  ...scriptsOf(String.raw`
import collections, csv, hashlib, json, os, re

settings, votes = json.load(open("dataset.json")), collections.defaultdict(dict)
for at, vote in enumerate(csv.DictReader(open("votes.csv"))):
    votes[int(vote["message"])][vote["annotator"] if rule("last vote") else at] = vote
dropped, seen, sides = dict(short=0, disputed=0, duplicate=0), set(), dict(train=[], test=[])
for message in sorted(map(json.loads, open("messages.jsonl")), key=lambda message: message["id"]):
    text = " ".join(message["text"].lower().split())
    if rule("masks"):
        text = re.sub(r"\d{6,}", "<number>", re.sub(r"\S*@\S*", "<email>", text))
    weights = collections.Counter()
    for vote in votes[message["id"]].values():
        weights[vote["label"]] += 3 if rule("senior") and settings["annotators"][vote["annotator"]] == "senior" else 1
    label, weight = weights.most_common(1)[0]
    if len(text.split()) < (4 if rule("length") else 2):
        dropped["short"] += 1
    elif rule("majority") and 2 * weight <= sum(weights.values()):
        dropped["disputed"] += 1
    elif text in seen:
        dropped["duplicate"] += 1
    else:
        seen.add(text)
        digit = hashlib.sha256(f"{settings['salt']}:{message['customer']}".encode()).hexdigest()[0]
        is_test = digit in "0123" if rule("split") else len(seen) % 5 == 0
        sides["test" if is_test else "train"].append([message["id"], text, label])
os.makedirs("out", exist_ok=True)
for side, rows in sides.items():
    with open(f"out/{side}.csv", "w") as file:
        csv.writer(file).writerows([["id", "text", "label"], *rows])
with open("out/dropped.json", "w") as file:
    json.dump(dropped, file)`),
  draw,
});
