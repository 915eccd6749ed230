import { defineWorld, NONE, type State } from "../declaration.ts";

type Cascade = State<"below" | "capacity" | "volume" | "spilled">;

const [OPEN, SHUT] = [0, 1];
const reservoir = { is: "reservoir", label: { en: "reservoir", zh: "水库" } } as const;
const amount = (most: number) => ({ is: [2, most], label: { en: "amount", zh: "水量" } }) as const;

function pourInto({ below, capacity, volume, spilled }: Cascade, first: number, amount: number): void {
  let water = amount;
  for (let at = first; at !== NONE && water > 0; at = below[at]) {
    const kept = Math.min(water, capacity[at] - volume[at]);
    volume[at] += kept;
    water -= kept;
    spilled[at] += water;
  }
}

export const reservoirs = defineWorld({
  name: "reservoirs",
  theme: "industry",
  summary: "a cascade in which releases and overflow run downstream, and pumps lift water back",
  setting: {
    en: "This is the log of a cascade of reservoirs. When water enters a reservoir, whatever does not fit within its capacity overflows at once, whether its gate is open or shut. The overflow is added to that reservoir's overflow total, makes no energy, and enters its downstream neighbour, where it may overflow in turn. Water that runs on from a reservoir with no downstream neighbour is gone.",
    zh: "这是一组梯级水库的调度日志。水进入水库时，超出库容的部分立即溢流，与闸门开关无关。溢出的水量计入该水库的累计溢流量，不发电，随即进入其下游水库，并可能在那里继续溢流。没有下游水库的，下泄或溢出的水直接流走。",
  },
  entities: {
    reservoir: {
      noun: ["reservoir", "reservoirs", "水库"],
      names: {
        en: "Ashmere, Birchwater, Coldpool, Deerlake, Elmtarn, Foxmere, Greywater, Hawkpool, Ivylake",
        zh: "青石湖, 白沙湖, 冷泉湖, 鹿鸣湖, 榆林湖, 云杉湖, 苍岩湖, 鹰嘴湖, 绿萝湖",
      },
      count: [3, 4, 5, 6, 8],
    },
    gate: {
      noun: ["gate position", "gate positions", "闸门状态"],
      names: { en: "open, shut", zh: "开启, 关闭" },
      count: "all",
    },
  },
  variables: {
    below: {
      of: "reservoir",
      holds: "reservoir",
      label: { en: "downstream neighbour", zh: "下游水库" },
      start: NONE,
      constant: true,
    },
    capacity: { of: "reservoir", label: { en: "capacity", zh: "库容" }, start: [45, 70], constant: true },
    head: { of: "reservoir", label: { en: "power rating", zh: "发电系数" }, start: [1, 3], constant: true },
    volume: { of: "reservoir", label: { en: "stored volume", zh: "蓄水量" }, start: [25, 45] },
    gate: { of: "reservoir", holds: "gate", label: { en: "gate position", zh: "闸门状态" }, start: OPEN },
    energy: { of: "reservoir", label: { en: "energy balance", zh: "电量结余" }, start: [20, 70] },
    spilled: { of: "reservoir", label: { en: "overflow total", zh: "累计溢流量" }, start: [0, 15] },
  },
  open({ below, gate }, rng) {
    for (let at = 0; at < below.length - 1; at++) below[at] = at + 1;
    gate[rng.int(0, gate.length - 1)] = SHUT;
  },
  invariant: ({ volume, capacity, energy }) =>
    volume.every((held, at) => held >= 0 && held <= capacity[at] && energy[at] >= 0),
  events: (event) => [
    event({
      name: { en: "inflow", zh: "来水" },
      weight: 3,
      fields: { reservoir, amount: amount(30) },
      rule: {
        en: "The amount enters the reservoir and adds to its stored volume, and may overflow. Never refused.",
        zh: "该水量进入水库，计入蓄水量，可能引起溢流。从不拒绝。",
      },
      apply: (cascade, { reservoir, amount }) => pourInto(cascade, reservoir, amount),
      say: {
        en: [
          "rain brought an inflow of {amount} units to {reservoir}",
          "{reservoir} had an inflow of {amount} units",
          "snowmelt inflow at {reservoir}, {amount} units",
        ],
        zh: [
          "降雨给{reservoir}带来{amount}万方来水",
          "{reservoir}来水{amount}万方",
          "融雪来水：{reservoir}，{amount}万方",
        ],
      },
    }),
    event({
      name: { en: "release", zh: "放水" },
      weight: 5,
      fields: { reservoir, amount: amount(30) },
      rule: {
        en: "Takes the amount from the stored volume, and adds the amount times the power rating to the energy balance. The water enters the downstream neighbour, if there is one, and may overflow there. Refused if the reservoir's own gate is shut, or if the amount is more than its stored volume.",
        zh: "蓄水量减去该水量，电量结余增加“水量乘以发电系数”。放出的水进入下游水库（如果有），可能在那里引起溢流。若本水库的闸门关闭，或水量大于其蓄水量，则拒绝。",
      },
      allowed: ({ gate, volume }, { reservoir, amount }) => gate[reservoir] === OPEN && amount <= volume[reservoir],
      apply(cascade, { reservoir, amount }) {
        cascade.volume[reservoir] -= amount;
        cascade.energy[reservoir] += amount * cascade.head[reservoir];
        pourInto(cascade, cascade.below[reservoir], amount);
      },
      say: {
        en: [
          "a release of {amount} units was ordered at {reservoir}",
          "releasing {amount} units from {reservoir}",
          "turbine release at {reservoir}, {amount} units",
        ],
        zh: ["下令{reservoir}放水{amount}万方", "从{reservoir}放水{amount}万方", "发电放水：{reservoir}，{amount}万方"],
      },
    }),
    event({
      name: { en: "pump-back", zh: "抽水回蓄" },
      weight: 1.5,
      fields: { reservoir, amount: amount(15) },
      rule: {
        en: "Moves the amount from the stored volume of the downstream neighbour up into this reservoir, whatever the gate positions. The cost, amount × (this reservoir's power rating + 1), is taken from this reservoir's energy balance. Refused if there is no downstream neighbour, if the amount is more than the neighbour's stored volume, if this reservoir would overflow, or if the cost is more than its energy balance.",
        zh: "从下游水库的蓄水量中抽出该水量，送入本水库，与闸门状态无关。耗电量为“水量×（本水库的发电系数＋1）”，从本水库的电量结余中扣除。若没有下游水库、水量大于下游水库的蓄水量、本水库会溢流，或耗电量大于本水库的电量结余，则拒绝。",
      },
      allowed: ({ below, capacity, head, volume, energy }, { reservoir, amount }) =>
        below[reservoir] !== NONE &&
        amount <= volume[below[reservoir]] &&
        volume[reservoir] + amount <= capacity[reservoir] &&
        amount * (head[reservoir] + 1) <= energy[reservoir],
      apply({ below, head, volume, energy }, { reservoir, amount }) {
        volume[below[reservoir]] -= amount;
        volume[reservoir] += amount;
        energy[reservoir] -= amount * (head[reservoir] + 1);
      },
      say: {
        en: [
          "pumping {amount} units back up into {reservoir}",
          "a pump-back of {amount} units into {reservoir} was ordered",
          "pump-back into {reservoir}, {amount} units",
        ],
        zh: [
          "向{reservoir}抽水回蓄{amount}万方",
          "下令抽水{amount}万方，回蓄到{reservoir}",
          "抽水回蓄：抽入{reservoir}，{amount}万方",
        ],
      },
    }),
    event({
      name: { en: "irrigation", zh: "灌溉" },
      weight: 1.5,
      fields: { reservoir, amount: amount(25) },
      rule: {
        en: "Takes the amount from the stored volume, whatever the gate position. The water leaves the cascade and makes no energy. Refused if the amount is more than the stored volume.",
        zh: "蓄水量减去该水量，与闸门状态无关。这些水不进入下游，也不发电。若水量大于蓄水量则拒绝。",
      },
      allowed: ({ volume }, { reservoir, amount }) => amount <= volume[reservoir],
      apply({ volume }, { reservoir, amount }) {
        volume[reservoir] -= amount;
      },
      say: {
        en: [
          "the farms ordered {amount} units from {reservoir} for irrigation",
          "irrigation draw of {amount} units from {reservoir}",
          "drawing on {reservoir} for irrigation, {amount} units",
        ],
        zh: [
          "农场向{reservoir}调水{amount}万方用于灌溉",
          "从{reservoir}引水{amount}万方灌溉",
          "灌溉取水：{reservoir}，{amount}万方",
        ],
      },
    }),
    event({
      name: { en: "gate closing", zh: "关闸" },
      weight: 0.8,
      fields: { reservoir },
      rule: {
        en: "The gate position becomes shut. Refused if it is shut already.",
        zh: "闸门状态变为关闭。若本就关闭则拒绝。",
      },
      allowed: ({ gate }, { reservoir }) => gate[reservoir] === OPEN,
      apply({ gate }, { reservoir }) {
        gate[reservoir] = SHUT;
      },
      say: {
        en: [
          "closing the gate at {reservoir}",
          "the order came to close the gate of {reservoir}",
          "gate closing at {reservoir}",
        ],
        zh: ["{reservoir}关闸", "调度室下令{reservoir}关闸", "关闸指令：{reservoir}"],
      },
    }),
    event({
      name: { en: "gate opening", zh: "开闸" },
      weight: 1.5,
      fields: { reservoir },
      rule: {
        en: "The gate position becomes open. This moves no water. Refused if it is open already.",
        zh: "闸门状态变为开启，开闸本身不放水。若本就开启则拒绝。",
      },
      allowed: ({ gate }, { reservoir }) => gate[reservoir] === SHUT,
      apply({ gate }, { reservoir }) {
        gate[reservoir] = OPEN;
      },
      say: {
        en: [
          "opening the gate at {reservoir}",
          "the order came to open the gate of {reservoir}",
          "gate opening at {reservoir}",
        ],
        zh: ["{reservoir}开闸", "调度室下令{reservoir}开闸", "开闸指令：{reservoir}"],
      },
    }),
  ],
  voids: {
    en: [
      "flood drill on paper only: {event}",
      "from the control-room simulator, not real: {event}",
      "draft schedule, never carried out: {event}",
    ],
    zh: ["仅为纸面防汛演练：{event}", "来自调度模拟器，并非真实情况：{event}", "调度草案，从未执行：{event}"],
  },
  noise: {
    en: [
      "the forecast says {reservoir} might get {n} units of rain next week",
      "{n} anglers were seen at {reservoir}",
      "the gauge at {reservoir} was repainted",
      "a farmer asked what {n} units from {reservoir} would cost",
    ],
    zh: [
      "预报说{reservoir}下周可能有{n}万方来水",
      "{reservoir}边来了{n}位钓鱼的人",
      "{reservoir}的水尺重新刷了漆",
      "有农户打听从{reservoir}引{n}万方水要多少钱",
    ],
  },
});
