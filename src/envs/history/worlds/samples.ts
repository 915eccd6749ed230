import { defineWorld, NONE, type State } from "../declaration.ts";

type Bench = State<"volume" | "solute" | "contaminant">;

const CAPACITY = 60;
const tube = { is: "tube", label: { en: "tube", zh: "试管" } } as const;
const source = { is: "tube", label: { en: "source", zh: "来源管" } } as const;
const target = { is: "tube", label: { en: "target", zh: "目标管" } } as const;
const amount = (most: number) => ({ is: [2, most], label: { en: "amount", zh: "液量" } }) as const;

/** Takes liquid out of a tube, and returns the solute that goes with it. */
function draw({ volume, solute, contaminant }: Bench, tube: number, amount: number): number {
  const share = Math.floor((solute[tube] * amount) / volume[tube]);
  solute[tube] -= share;
  volume[tube] -= amount;
  if (volume[tube] === 0) contaminant[tube] = NONE;
  return share;
}

function pour(bench: Bench, source: number, target: number, amount: number): void {
  if (bench.contaminant[target] === NONE) bench.contaminant[target] = bench.contaminant[source];
  bench.solute[target] += draw(bench, source, amount);
  bench.volume[target] += amount;
}

export const samples = defineWorld({
  name: "samples",
  theme: "science",
  summary: "liquids that split and merge, and carry their share of solute and any contaminant along",
  setting: {
    en: `This is the bench log of a laboratory. Volumes are in mL and masses in mg. A tube holds at most ${CAPACITY} mL. Liquid drawn from a tube takes its share of the solute with it: the tube's solute mass times the amount drawn, divided by the tube's volume before the draw, rounded down. A tube whose volume falls to 0 is empty, and its contaminant becomes none.`,
    zh: `这是一间实验室的操作日志。体积以毫升计，质量以毫克计。每支试管最多装${CAPACITY}毫升。从试管取出液体时，溶质按比例随之带走：带走的质量等于该管的溶质质量乘以取出的液量，再除以取液前的体积，向下取整。体积降到0的试管即为空管，其污染物变为无。`,
  },
  entities: {
    tube: {
      noun: ["tube", "tubes", "试管"],
      names: {
        en: "Alpha, Beta, Gamma, Delta, Epsilon, Zeta, Theta, Kappa, Lambda, Sigma",
        zh: "甲管, 乙管, 丙管, 丁管, 戊管, 己管, 庚管, 辛管, 壬管, 癸管",
      },
    },
    contaminant: {
      noun: ["contaminant", "contaminants", "污染物"],
      names: { en: "mould, yeast, algae", zh: "霉菌, 酵母, 藻类" },
      count: "all",
    },
  },
  variables: {
    volume: { of: "tube", label: { en: "volume", zh: "体积" }, start: [12, 40] },
    solute: { of: "tube", label: { en: "solute mass", zh: "溶质质量" }, start: [10, 70] },
    contaminant: { of: "tube", holds: "contaminant", label: { en: "contaminant", zh: "污染物" }, start: NONE },
    assayed: { of: "tube", label: { en: "assayed total", zh: "累计检出量" }, start: [0, 20] },
  },
  open({ contaminant }, rng) {
    contaminant[rng.int(0, contaminant.length - 1)] = rng.int(0, 2);
  },
  invariant: ({ volume, solute, contaminant }) =>
    volume.every((held, tube) =>
      held === 0 ? solute[tube] === 0 && contaminant[tube] === NONE : held > 0 && held <= CAPACITY && solute[tube] >= 0,
    ),
  events: (event) => [
    event({
      name: { en: "transfer", zh: "移液" },
      weight: 4,
      fields: { source, target, amount: amount(20) },
      rule: {
        en: `Draws the amount from the source, and adds it with its share of the solute to the target. A target without a contaminant takes the one that the source had, if any; a target that has one keeps its own. Refused if the amount is more than the source's volume, or if the target's volume would exceed ${CAPACITY}.`,
        zh: `从来源管取出该液量，连同带走的溶质一起加入目标管。目标管若没有污染物，就染上来源管原有的污染物（如果有）；若已有污染物则保持不变。若液量大于来源管的体积，或目标管的体积会超过${CAPACITY}，则拒绝。`,
      },
      allowed: ({ volume }, { source, target, amount }) =>
        amount <= volume[source] && volume[target] + amount <= CAPACITY,
      apply: (bench, { source, target, amount }) => pour(bench, source, target, amount),
      say: {
        en: [
          "transfer of {amount} mL from {source} to {target}",
          "transferring {amount} mL into {target} from {source}",
          "pipette transfer, {source} to {target}, {amount} mL",
        ],
        zh: [
          "从{source}移液{amount}毫升到{target}",
          "向{target}移液{amount}毫升，取自{source}",
          "移液：{source}至{target}，{amount}毫升",
        ],
      },
    }),
    event({
      name: { en: "pooling", zh: "合并" },
      weight: 1.5,
      fields: { source, target },
      rule: {
        en: `Has the effect of a transfer of the source's whole volume, which leaves the source empty. Refused if the source is empty, or if the target's volume would exceed ${CAPACITY}.`,
        zh: `效果等同于把来源管的全部液体移液到目标管，来源管变为空管。若来源管是空管，或目标管的体积会超过${CAPACITY}，则拒绝。`,
      },
      allowed: ({ volume }, { source, target }) => volume[source] > 0 && volume[source] + volume[target] <= CAPACITY,
      apply: (bench, { source, target }) => pour(bench, source, target, bench.volume[source]),
      say: {
        en: [
          "pooling {source} into {target}",
          "whatever is in {source} is to be pooled into {target}",
          "pooling step, from {source} into {target}",
        ],
        zh: ["把{source}合并到{target}", "将{source}整管合并入{target}", "合并：{source}倒入{target}"],
      },
    }),
    event({
      name: { en: "dilution", zh: "稀释" },
      weight: 1.8,
      fields: { tube, amount: amount(25) },
      rule: {
        en: `Adds the amount to the volume, even of an empty tube. Refused if the volume would exceed ${CAPACITY}.`,
        zh: `体积增加该液量，空管也可以。若体积会超过${CAPACITY}则拒绝。`,
      },
      allowed: ({ volume }, { tube, amount }) => volume[tube] + amount <= CAPACITY,
      apply({ volume }, { tube, amount }) {
        volume[tube] += amount;
      },
      say: {
        en: [
          "diluting {tube} with {amount} mL of buffer",
          "dilution of {tube}, {amount} mL of buffer",
          "{amount} mL of buffer to dilute {tube}",
        ],
        zh: ["用{amount}毫升缓冲液稀释{tube}", "稀释{tube}，加缓冲液{amount}毫升", "向{tube}加{amount}毫升缓冲液稀释"],
      },
    }),
    event({
      name: { en: "dose", zh: "加样" },
      weight: 2,
      fields: { tube, mass: { is: [5, 40], label: { en: "mass", zh: "质量" } } },
      rule: {
        en: "Adds the mass to the solute mass. The volume stays the same. Refused if the tube is empty.",
        zh: "溶质质量增加该质量，体积不变。若是空管则拒绝。",
      },
      allowed: ({ volume }, { tube }) => volume[tube] > 0,
      apply({ solute }, { tube, mass }) {
        solute[tube] += mass;
      },
      say: {
        en: [
          "dosing {tube} with {mass} mg of solute",
          "a dose of {mass} mg was added to {tube}",
          "solute dose for {tube}, {mass} mg",
        ],
        zh: ["向{tube}加样{mass}毫克", "称取{mass}毫克溶质给{tube}加样", "加样：{tube}，{mass}毫克"],
      },
    }),
    event({
      name: { en: "assay", zh: "检测" },
      weight: 3,
      fields: { tube, amount: amount(15) },
      rule: {
        en: "Draws the amount from the tube and uses it up. Its share of the solute is added to the tube's assayed total. Refused if the tube has a contaminant, or if the amount is more than its volume.",
        zh: "从试管取出该液量并用掉，带走的溶质质量计入该管的累计检出量。若试管有污染物，或液量大于其体积，则拒绝。",
      },
      allowed: ({ volume, contaminant }, { tube, amount }) => contaminant[tube] === NONE && amount <= volume[tube],
      apply(bench, { tube, amount }) {
        bench.assayed[tube] += draw(bench, tube, amount);
      },
      say: {
        en: [
          "assay on {amount} mL from {tube}",
          "an assay was ordered on {tube}, using {amount} mL",
          "assaying {amount} mL of {tube}",
        ],
        zh: ["从{tube}取{amount}毫升做检测", "{tube}送检测，用量{amount}毫升", "检测：{tube}，{amount}毫升"],
      },
    }),
    event({
      name: { en: "exposure", zh: "沾染" },
      weight: 0.7,
      fields: { tube, agent: { is: "contaminant", label: { en: "contaminant", zh: "污染物" } } },
      rule: {
        en: "The tube takes that contaminant. Refused if the tube is empty or has a contaminant already.",
        zh: "试管染上该污染物。若是空管或已有污染物则拒绝。",
      },
      allowed: ({ volume, contaminant }, { tube }) => volume[tube] > 0 && contaminant[tube] === NONE,
      apply({ contaminant }, { tube, agent }) {
        contaminant[tube] = agent;
      },
      say: {
        en: ["{tube} was exposed to {agent}", "a loose cap exposed {tube} to {agent}", "exposure to {agent} in {tube}"],
        zh: ["{tube}发生{agent}沾染", "因管盖松动，{tube}出现{agent}沾染", "沾染事故：{tube}，{agent}"],
      },
    }),
    event({
      name: { en: "filtration", zh: "过滤" },
      weight: 2,
      fields: { tube },
      rule: {
        en: "The contaminant becomes none, and the solute mass is halved, rounded down. The volume stays the same. Refused if the tube has no contaminant.",
        zh: "污染物变为无，溶质质量减半（结果向下取整），体积不变。若试管没有污染物则拒绝。",
      },
      allowed: ({ contaminant }, { tube }) => contaminant[tube] !== NONE,
      apply({ solute, contaminant }, { tube }) {
        contaminant[tube] = NONE;
        solute[tube] = Math.floor(solute[tube] / 2);
      },
      say: {
        en: ["filtering {tube}", "{tube} was sent for filtration", "sterile filtration of {tube}"],
        zh: ["过滤{tube}", "{tube}送去过滤", "对{tube}做除菌过滤"],
      },
    }),
  ],
  voids: {
    en: [
      "dry run, no tube was touched: {event}",
      "example from the manual, not real: {event}",
      "draft protocol, never carried out: {event}",
    ],
    zh: ["空手演练，未动任何试管：{event}", "手册里的示例，并非真实操作：{event}", "方案草稿，从未执行：{event}"],
  },
  noise: {
    en: [
      "someone wonders whether {n} mL of {tube} would do for next week's study",
      "the label on {tube} was rewritten",
      "the seminar had {n} slides about {contaminant}",
      "{tube} now stands on rack {n}",
    ],
    zh: [
      "有人在想下周的实验用{n}毫升{tube}的样品够不够",
      "{tube}的标签重写了一遍",
      "组会上有{n}页幻灯片讲{contaminant}",
      "{tube}改放在{n}号试管架上",
    ],
  },
});
