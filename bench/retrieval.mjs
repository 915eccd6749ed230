// Retrieval among 10,000 and 100,000 pages. The pages are made up, with words of Zipf's law, and skip the probe.
import { statSync } from "node:fs";
import { Rng } from "../dist/core/rng.js";
import { ScaffoldIndex } from "../dist/course/scaffold/store.js";
import { inTemporaryFolder } from "./support/measure.mjs";

const SIZES = (process.env.SIZES ?? "10000,100000").split(",").map(Number);
const KINDS = ["simulation", "learning", "diagram", "game", "3d", "code"];
const VOCABULARY = 50_000;
const QUERIES = 500;

const word = (rng) =>
  `w${Math.floor(VOCABULARY ** rng.float())
    .toString(26)
    .replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}o`;
const words = (rng, count) => Array.from({ length: count }, () => word(rng));

function pageAt(number) {
  const rng = new Rng("page", number);
  const text = words(rng, 100).join(" ");
  return { title: "", kind: rng.pick(KINDS), sliders: 2, text, html: `<!doctype html><html>${text}</html>` };
}

/** Eight words of a page, and three others. */
function queryAt(number, size) {
  const rng = new Rng("query", number);
  const wanted = Math.floor(rng.float() * size);
  const { kind, text } = pageAt(wanted);
  return { kind, wanted, text: [...rng.sample(text.split(" "), 8), ...words(rng, 3)].join(" ") };
}

function fill(path, size) {
  const index = ScaffoldIndex.open(path, { creates: true });
  for (let from = 0; from < size; from += 5000)
    index.together(() => {
      for (let number = from; number < from + 5000; number++) index.put(`${number}`, "", pageAt(number));
    });
  index.close();
}

function search(path, size) {
  const index = ScaffoldIndex.open(path);
  const queries = Array.from({ length: QUERIES }, (_, number) => queryAt(number, size));
  const started = performance.now();
  const found = queries.filter((query) => index.nearest(query)?.file === `${query.wanted}`).length;
  const ms = (performance.now() - started) / QUERIES;
  index.close();
  return { ms, found };
}

export default function bench() {
  return inTemporaryFolder((path) => {
    for (const size of SIZES) fill(path(`${size}`), size);
    const rounds = [0, 1, 2].map(() => SIZES.map((size) => search(path(`${size}`), size)));
    const best = SIZES.map((_, at) => Math.min(...rounds.map((round) => round[at].ms)));
    return [
      ...SIZES.flatMap((size, at) => [
        { name: `a search among ${size} pages`, value: best[at], unit: "ms" },
        { name: "  finds the page that its words came from", value: rounds[0][at].found, unit: `of ${QUERIES}` },
        { name: "  size of the index", value: statSync(path(`${size}`)).size / 1e6, unit: "MB" },
      ]),
      { name: `${SIZES[1]} pages over ${SIZES[0]}`, value: best[1] / best[0], unit: "x", atMost: 3 },
    ];
  });
}
