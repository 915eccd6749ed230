import { defineWorld } from "../declaration.ts";

const [GEARS, PANELS, MOTORS] = [0, 1, 2];
const WELL_STOCKED = 30;
const SCRAPS_FROM = 6;
const STOPS_FROM = 12;
const product = { is: "product", label: { en: "product", zh: "产品" } } as const;
const machine = { is: "machine", label: { en: "machine", zh: "机器" } } as const;
const quantity = (least: number, most: number) =>
  ({ is: [least, most], label: { en: "quantity", zh: "数量" } }) as const;

export const assembly = defineWorld({
  name: "assembly",
  theme: "industry",
  summary: "products built from a bill of materials on machines that wear, and taken apart at a loss",
  setting: {
    en: "This is the log of an assembly shop. A product's gear need, panel need and motor need say how many of each part one unit takes.",
    zh: "这是一个装配车间的日志。产品的齿轮用量、面板用量和电机用量，是每装配一台所需的各种零件数。",
  },
  entities: {
    part: {
      noun: ["part", "parts", "零件"],
      names: { en: "gears, panels, motors", zh: "齿轮, 面板, 电机" },
      count: "all",
    },
    product: {
      noun: ["product", "products", "产品"],
      names: {
        en: "fans, mixers, drills, pumps, winches, grinders, mowers, blowers",
        zh: "风扇, 搅拌机, 电钻, 水泵, 绞车, 研磨机, 割草机, 鼓风机",
      },
      count: [3, 3, 4, 5, 7],
    },
    machine: {
      noun: ["machine", "machines", "机器"],
      names: {
        en: "Badger, Falcon, Heron, Lynx, Otter, Rhino",
        zh: "猛虎机, 猎鹰机, 白鹭机, 山猫机, 水獭机, 犀牛机",
      },
      count: [3, 3, 3, 4, 5],
    },
  },
  variables: {
    stock: { of: "part", label: { en: "part stock", zh: "零件库存" }, start: [15, 35] },
    gears: { of: "product", label: { en: "gear need", zh: "齿轮用量" }, start: [2, 4], constant: true },
    panels: { of: "product", label: { en: "panel need", zh: "面板用量" }, start: [1, 3], constant: true },
    motors: { of: "product", label: { en: "motor need", zh: "电机用量" }, start: [1, 2], constant: true },
    finished: { of: "product", label: { en: "finished stock", zh: "成品库存" }, start: [1, 8] },
    sold: { of: "product", label: { en: "sold total", zh: "累计销量" }, start: [0, 15] },
    wear: { of: "machine", label: { en: "wear", zh: "磨损值" }, start: [1, 9] },
    scrap: { of: "machine", label: { en: "scrap total", zh: "累计废品数" }, start: [0, 6] },
  },
  invariant: ({ stock, finished }) => stock.every((units) => units >= 0) && finished.every((units) => units >= 0),
  events: (event) => [
    event({
      name: { en: "delivery", zh: "到货" },
      weight: 4,
      fields: { part: { is: "part", label: { en: "part", zh: "零件" } }, qty: quantity(8, 30) },
      rule: {
        en: `Adds the quantity to the part stock. Refused if the part stock is already ${WELL_STOCKED} or more.`,
        zh: `零件库存增加该数量。若到货前零件库存已达到或超过${WELL_STOCKED}则拒绝。`,
      },
      allowed: ({ stock }, { part }) => stock[part] < WELL_STOCKED,
      apply({ stock }, { part, qty }) {
        stock[part] += qty;
      },
      say: {
        en: [
          "a delivery of {qty} {part} came to the gate",
          "the supplier came to deliver {qty} {part}",
          "delivery note for {part}, quantity {qty}",
        ],
        zh: ["{part}到货{qty}个", "供应商送来{qty}个{part}", "到货单：{part}，{qty}个"],
      },
    }),
    event({
      name: { en: "build", zh: "装配" },
      weight: 5,
      fields: { product, machine, qty: quantity(1, 5) },
      rule: {
        en: `Takes the quantity times the product's need from the part stock of each of the three parts. Adds the quantity to the finished stock; but if the machine's wear before the build is ${SCRAPS_FROM} or more, one of these units goes to the machine's scrap total instead. Then adds the quantity to the wear. Refused if any part stock is too small, or if the wear is already ${STOPS_FROM} or more.`,
        zh: `三种零件的零件库存各减去“数量乘以该产品的对应用量”。成品库存增加该数量；但若装配前机器的磨损值达到或超过${SCRAPS_FROM}，其中一台不入成品库存，改计入该机器的累计废品数。随后磨损值增加该数量。若任一零件库存不足，或装配前磨损值已达到或超过${STOPS_FROM}，则拒绝。`,
      },
      allowed: ({ stock, gears, panels, motors, wear }, { product, machine, qty }) =>
        wear[machine] < STOPS_FROM &&
        stock[GEARS] >= qty * gears[product] &&
        stock[PANELS] >= qty * panels[product] &&
        stock[MOTORS] >= qty * motors[product],
      apply({ stock, gears, panels, motors, finished, wear, scrap }, { product, machine, qty }) {
        const spoiled = wear[machine] >= SCRAPS_FROM ? 1 : 0;
        stock[GEARS] -= qty * gears[product];
        stock[PANELS] -= qty * panels[product];
        stock[MOTORS] -= qty * motors[product];
        finished[product] += qty - spoiled;
        scrap[machine] += spoiled;
        wear[machine] += qty;
      },
      say: {
        en: [
          "a build of {product} on {machine}, {qty|unit|units}",
          "{machine} was ordered to build {qty|unit|units} of {product}",
          "build order for {qty|unit|units} of {product} on {machine}",
        ],
        zh: [
          "用{machine}装配{qty}台{product}",
          "{machine}接到装配任务：{product}{qty}台",
          "装配单：{product}{qty}台，使用{machine}",
        ],
      },
    }),
    event({
      name: { en: "teardown", zh: "拆解" },
      fields: { product, qty: quantity(1, 4) },
      rule: {
        en: "Takes the quantity from the finished stock. The part stock gets back all the motors in these units, half of all their panels taken together (rounded down), and no gears. Refused only if the quantity is more than the finished stock.",
        zh: "成品库存减去该数量。这些成品里的电机全部退回零件库存，面板退回总数的一半（向下取整），齿轮不退。仅当数量大于成品库存时拒绝。",
      },
      allowed: ({ finished }, { product, qty }) => qty <= finished[product],
      apply({ stock, panels, motors, finished }, { product, qty }) {
        finished[product] -= qty;
        stock[MOTORS] += qty * motors[product];
        stock[PANELS] += Math.floor((qty * panels[product]) / 2);
      },
      say: {
        en: [
          "teardown of {qty|unit|units} of {product}",
          "the foreman ordered a teardown of {product}, {qty|unit|units}",
          "tearing down {qty|unit|units} of {product} for parts",
        ],
        zh: ["拆解{qty}台{product}", "工长下令拆解{product}，共{qty}台", "为回收零件，拆解{product}{qty}台"],
      },
    }),
    event({
      name: { en: "sale", zh: "销售" },
      weight: 3,
      fields: { product, qty: quantity(1, 6) },
      rule: {
        en: "Takes the quantity from the finished stock, and adds it to the sold total. Refused if it is more than the finished stock.",
        zh: "成品库存减去该数量，累计销量增加该数量。若数量大于成品库存则拒绝。",
      },
      allowed: ({ finished }, { product, qty }) => qty <= finished[product],
      apply({ finished, sold }, { product, qty }) {
        finished[product] -= qty;
        sold[product] += qty;
      },
      say: {
        en: [
          "a sale of {qty|unit|units} of {product}",
          "the office entered a sale of {product}, {qty|unit|units}",
          "selling {qty|unit|units} of {product} to a dealer",
        ],
        zh: ["销售{qty}台{product}", "业务部录入{product}的销售单，{qty}台", "向经销商销售{product}{qty}台"],
      },
    }),
    event({
      name: { en: "overhaul", zh: "保养" },
      weight: 1.5,
      fields: { machine },
      rule: {
        en: `The machine's wear becomes 0. Refused if it is below ${SCRAPS_FROM}.`,
        zh: `机器的磨损值归0。若磨损值低于${SCRAPS_FROM}则拒绝。`,
      },
      allowed: ({ wear }, { machine }) => wear[machine] >= SCRAPS_FROM,
      apply({ wear }, { machine }) {
        wear[machine] = 0;
      },
      say: {
        en: ["the fitter came to overhaul {machine}", "an overhaul was ordered for {machine}", "overhaul of {machine}"],
        zh: ["机修工前来保养{machine}", "{machine}送去保养", "保养工单：{machine}"],
      },
    }),
  ],
  voids: {
    en: [
      "planning simulation, not real: {event}",
      "practice entry by an apprentice, never happened: {event}",
      "draft order, never issued: {event}",
    ],
    zh: ["排产模拟，并非真实业务：{event}", "学徒的练习记录，从未发生：{event}", "工单草稿，从未下达：{event}"],
  },
  noise: {
    en: [
      "a dealer asked for a quote on {n} {product}",
      "purchasing is comparing prices for {n} {part}",
      "the floor around {machine} was swept",
      "someone suggested making {product} on {machine} next year",
    ],
    zh: [
      "有经销商询问{n}台{product}的报价",
      "采购部在比较{n}个{part}的价格",
      "{machine}周围的地面打扫过了",
      "有人建议明年用{machine}生产{product}",
    ],
  },
});
