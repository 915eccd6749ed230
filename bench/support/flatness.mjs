import { readdirSync, readFileSync } from "node:fs";

const BATCH = 50;

/** Of a process and all below it, with shared pages counted once. */
function megabytesOf(pid) {
  const read = (path) => readFileSync(`/proc/${pid}/${path}`, "utf8");
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((id) => read(`task/${id}/children`).match(/\d+/g) ?? []);
    const own = Number(/^Pss:\s*(\d+)/m.exec(read("smaps_rollup"))[1]) / 1000;
    return children.reduce((total, child) => total + megabytesOf(child), own);
  } catch (error) {
    // A browser that is being replaced.
    if (pid === process.pid) throw error;
    return 0;
  }
}

/** Hands `items` to `work` in batches, and compares the memory of the last quarter with that of the first. Linux only. */
export async function flatnessOver(noun, items, work) {
  if (process.platform !== "linux") return [];
  const sizes = [];
  for (let start = 0; start < items.length; start += BATCH) {
    await work(items.slice(start, start + BATCH));
    sizes.push(megabytesOf(process.pid));
  }
  const quarter = Math.ceil(sizes.length / 4);
  const [early, late] = [sizes.slice(0, quarter), sizes.slice(-quarter)].map((some) => Math.max(...some));
  return [
    { name: `peak memory with the browsers', last quarter of ${items.length} ${noun}`, value: late, unit: "MB" },
    { name: "  against that of the first quarter", value: late / early, unit: "x", atMost: 1.2 },
  ];
}
