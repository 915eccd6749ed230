import { range, sum } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { casesOf, csvOf, type Drawn, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "subtitle-delivery",
  "The channel's rules for conforming subtitles to a new edit. Use before delivering any subtitle file.",
  `# Subtitle delivery

Take the steps in this order. All times are in milliseconds.

1. **Text.** Remove every sound description, which is in square brackets, with its brackets. Join the cue's lines, with
   one space between words. Drop a cue that has no words left.
2. **Cuts.** Move each start and each end earlier by the length of all the footage that was cut before it. A time
   inside a cut thus lands on the splice. Drop a cue that has no length left.
3. **Frames.** We broadcast at 25 frames a second. Round each start down, and each end up, to a multiple of 40.
4. **Reading time.** Where a cue lasts under 1,200, move its end so that it lasts 1,200.
5. **Gap.** Where a cue ends later than 80 before the next one starts, move its end back to exactly that. This wins
   over the reading time.
6. **Lines.** A cue of up to 32 characters is one line. A longer one is two: break it at the space that makes their
   lengths differ least, and on a tie make the upper line the shorter.
7. Number the cues from 1, with one blank line between cues.`,
);

const CASES = ["plain", "sound", "only-sound", "cut-out", "cut-in", "cut-off", "brief", "crowded", "long"] as const;
const WORDS =
  "we you the a ferry harbour tonight never leaves before after storm lantern keep north road is late bring maps".split(
    " ",
  );
const SOUNDS = ["[door closes]", "[wind]", "[bell rings]", "[footsteps]"];

interface Cue {
  start: number;
  end: number;
  text: string;
}

const stampOf = (ms: number): string => new Date(ms).toISOString().slice(11, 23).replace(".", ",");
const srtOf = (cues: Cue[]): string =>
  cues.map(({ start, end, text }, at) => `${at + 1}\n${stampOf(start)} --> ${stampOf(end)}\n${text}\n`).join("\n");

function balanced(text: string): string {
  if (text.length <= 32) return text;
  const imbalance = (at: number): number => Math.abs(2 * at + 1 - text.length);
  const [at] = [...text.matchAll(/ /g)].map(({ index }) => index).sort((a, b) => imbalance(a) - imbalance(b));
  return `${text.slice(0, at)}\n${text.slice(at + 1)}`;
}

function draw(rng: Rng, level: number): Drawn {
  const [source, spoken]: Cue[][] = [[], []];
  const cuts: [from: number, to: number][] = [];
  let now = rng.int(2000, 50_000);
  function say(kind: (typeof CASES)[number], length: number, pause: number): void {
    const words = rng.sample(WORDS, kind === "long" ? 9 : rng.int(2, 7));
    const text = `${words.join(" ").replace(/^./, (letter) => letter.toUpperCase())}${rng.pick(".?!")}`;
    const shown = { sound: `${rng.pick(SOUNDS)} ${text}`, "only-sound": rng.pick(SOUNDS) }[kind as string] ?? text;
    const [start, end] = [now, now + length];
    source.push({ start, end, text: words.length > 5 ? shown.replace(/^(\w+) /, "$1\n") : shown });
    if (kind !== "only-sound" && kind !== "cut-out") spoken.push({ start, end, text });
    const [before, after] = [start - rng.int(10, 300), end + rng.int(10, 300)];
    if (kind === "cut-out") cuts.push([before, after]);
    if (kind === "cut-in") cuts.push([before, start + rng.int(200, 900)]);
    if (kind === "cut-off") cuts.push([end - rng.int(200, 900), after]);
    now = end + pause;
  }
  for (const kind of casesOf(rng, CASES, 8 * level ** 2)) {
    if (kind === "crowded") say(kind, rng.int(500, 1000), rng.int(1, 30));
    say(kind, kind === "brief" ? rng.int(400, 1000) : rng.int(1800, 4000), rng.int(900, 5000));
  }
  const moved = (time: number): number => time - sum(cuts.map(([from, to]) => Math.max(0, Math.min(time, to) - from)));
  const starts = spoken.map(({ start }) => Math.floor(moved(start) / 40) * 40);
  const cues = range(spoken.length).map((at) => {
    const end = Math.max(Math.ceil(moved(spoken[at].end) / 40) * 40, starts[at] + 1200);
    return {
      start: starts[at],
      end: Math.min(end, (starts[at + 1] ?? Infinity) - 80),
      text: balanced(spoken[at].text),
    };
  });
  return {
    instruction: `The episode was re-edited. \`original.srt\` has the subtitles of the first edit, and \`cuts.csv\` the stretches of it that were taken out, in milliseconds of the first edit.

Write \`broadcast.srt\`: the subtitles of the new edit in SubRip format, ready for delivery. Leave the inputs as they are.`,
    files: { "original.srt": srtOf(source), "cuts.csv": csvOf("from_ms,to_ms", cuts) },
    checks: [{ type: "file", path: "broadcast.srt", equals: srtOf(cues) }],
  };
}

export default builtIn({
  name: "subtitle-retiming",
  summary: "Conform subtitles to a new edit, with frame snapping, reading times and line breaks",
  category: "content-media/media",
  skill,
  ...scriptsOf(String.raw`
import csv, re

cuts = [(int(row["from_ms"]), int(row["to_ms"])) for row in csv.DictReader(open("cuts.csv"))]
def retime(stamp):
    h, m, s, ms = map(int, re.split("[:,]", stamp))
    time = ((h * 60 + m) * 60 + s) * 1000 + ms
    return time - sum(min(time, b) - a for a, b in cuts if a < time)

cues = []
for block in open("original.srt").read().strip().split("\n\n"):
    _, times, *lines = block.split("\n")
    start, end = map(retime, times.split(" --> "))
    text = " ".join(lines)
    words = (re.sub(r"\[.*?\]", "", text) if rule("sounds") else text).split()
    if words and end > start:
        cues.append([start - start % 40, end + -end % 40, words] if rule("frames") else [start, end, words])

stamp = lambda t: f"{t // 3600000:02}:{t // 60000 % 60:02}:{t // 1000 % 60:02},{t % 1000:03}"
with open("broadcast.srt", "w") as file:
    for number, (start, end, words) in enumerate(cues, 1):
        if rule("reading time"):
            end = max(end, start + 1200)
        if rule("gap") and number < len(cues):
            end = min(end, cues[number][0] - 80)
        lines = [" ".join(words)]
        if rule("lines") and len(lines[0]) > 32:
            breaks = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
            lines = min(breaks, key=lambda pair: abs(len(pair[0]) - len(pair[1])))
        print(number, f"{stamp(start)} --> {stamp(end)}", *lines, "", sep="\n", file=file)`),
  draw,
});
