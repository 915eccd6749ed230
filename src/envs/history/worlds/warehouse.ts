import { defineWorld } from "../declaration.ts";

const CAPACITY = 80;
const item = { is: "item", label: { en: "item", zh: "货品" } } as const;
const quantity = (most: number) => ({ is: [1, most], label: { en: "quantity", zh: "数量" } }) as const;

export const warehouse = defineWorld({
  name: "warehouse",
  theme: "logistics",
  summary: "stock with reservations, which only a shipment may draw on",
  setting: {
    en: "This is the stock log of a warehouse. An item's free stock is its stock on hand minus its reserved stock.",
    zh: "这是一座仓库的库存日志。货品的可用库存等于在库量减去预留量。",
  },
  entities: {
    item: {
      noun: ["item", "items", "货品"],
      names: {
        en: "bolts, hinges, valves, gaskets, cables, filters, bearings, brackets, fuses, nozzles, pulleys, washers",
        zh: "螺栓, 铰链, 阀门, 垫圈, 电缆, 滤芯, 轴承, 支架, 保险丝, 喷嘴, 滑轮, 弹簧",
      },
    },
  },
  variables: {
    stock: { of: "item", label: { en: "stock on hand", zh: "在库量" }, start: [15, 50] },
    reserved: { of: "item", label: { en: "reserved stock", zh: "预留量" }, start: [0, 12] },
    shipped: { of: "item", label: { en: "shipped total", zh: "累计发货量" }, start: 0 },
  },
  invariant: ({ stock, reserved }) =>
    stock.every((units, item) => reserved[item] >= 0 && reserved[item] <= units && units <= CAPACITY),
  events: (event) => [
    event({
      name: { en: "delivery", zh: "到货" },
      weight: 3,
      fields: { item, qty: quantity(25) },
      rule: {
        en: `Adds the quantity to the stock on hand. Refused if the stock on hand would exceed ${CAPACITY}.`,
        zh: `在库量增加该数量。若在库量会超过${CAPACITY}则拒绝。`,
      },
      allowed: ({ stock }, { item, qty }) => stock[item] + qty <= CAPACITY,
      apply({ stock }, { item, qty }) {
        stock[item] += qty;
      },
      say: {
        en: [
          "a delivery of {qty|box|boxes} of {item} came in",
          "the supplier dropped off {item}, {qty|box|boxes}",
          "goods in at the dock: {qty|box|boxes} of {item}",
        ],
        zh: ["到货{qty}箱{item}", "供应商送来{item}，共{qty}箱", "月台收进{qty}箱{item}"],
      },
    }),
    event({
      name: { en: "reservation", zh: "预留" },
      weight: 3,
      fields: { item, qty: quantity(20) },
      rule: {
        en: "Adds the quantity to the reserved stock. Refused if the quantity is more than the free stock.",
        zh: "预留量增加该数量。若数量大于可用库存则拒绝。",
      },
      allowed: ({ stock, reserved }, { item, qty }) => qty <= stock[item] - reserved[item],
      apply({ reserved }, { item, qty }) {
        reserved[item] += qty;
      },
      say: {
        en: [
          "sales reserved {qty|box|boxes} of {item}",
          "a reservation came in for {item}: {qty|box|boxes}",
          "please reserve {qty|box|boxes} of {item} for a customer",
        ],
        zh: ["销售部预留{qty}箱{item}", "收到{item}的预留单，{qty}箱", "请为客户预留{qty}箱{item}"],
      },
    }),
    event({
      name: { en: "shipment", zh: "发货" },
      weight: 3,
      fields: { item, qty: quantity(18) },
      rule: {
        en: "Takes the quantity from both the stock on hand and the reserved stock, and adds it to the shipped total. Refused if the quantity is more than the reserved stock.",
        zh: "在库量和预留量都减去该数量，累计发货量增加该数量。若数量大于预留量则拒绝。",
      },
      allowed: ({ reserved }, { item, qty }) => qty <= reserved[item],
      apply({ stock, reserved, shipped }, { item, qty }) {
        stock[item] -= qty;
        reserved[item] -= qty;
        shipped[item] += qty;
      },
      say: {
        en: [
          "shipped {qty|box|boxes} of {item}",
          "a shipment of {item} went out, {qty|box|boxes}",
          "the carrier came to ship {qty|box|boxes} of {item}",
        ],
        zh: ["发货{qty}箱{item}", "{item}出库发货，共{qty}箱", "承运商来提走{qty}箱{item}发货"],
      },
    }),
    event({
      name: { en: "release", zh: "解除预留" },
      fields: { item, qty: quantity(10) },
      rule: {
        en: "Takes the quantity from the reserved stock. Refused if the quantity is more than the reserved stock.",
        zh: "预留量减去该数量。若数量大于预留量则拒绝。",
      },
      allowed: ({ reserved }, { item, qty }) => qty <= reserved[item],
      apply({ reserved }, { item, qty }) {
        reserved[item] -= qty;
      },
      say: {
        en: [
          "released {qty|reserved box|reserved boxes} of {item}",
          "a customer backed out, so release {qty|box|boxes} of {item}",
          "release from reserve: {item}, {qty|box|boxes}",
        ],
        zh: ["解除{qty}箱{item}的预留", "客户不要了，{item}解除预留{qty}箱", "解除预留：{item}，{qty}箱"],
      },
    }),
    event({
      name: { en: "write-off", zh: "报损" },
      fields: { item, qty: quantity(12) },
      rule: {
        en: "Takes the quantity from the stock on hand. Refused if the quantity is more than the free stock.",
        zh: "在库量减去该数量。若数量大于可用库存则拒绝。",
      },
      allowed: ({ stock, reserved }, { item, qty }) => qty <= stock[item] - reserved[item],
      apply({ stock }, { item, qty }) {
        stock[item] -= qty;
      },
      say: {
        en: [
          "wrote off {qty|box|boxes} of {item} as damaged",
          "water got into the {item}; write off {qty|box|boxes}",
          "write-off after inspection: {qty|box|boxes} of {item}",
        ],
        zh: ["{qty}箱{item}破损，报损", "{item}受潮，报损{qty}箱", "检查后报损{qty}箱{item}"],
      },
    }),
  ],
  voids: {
    en: [
      "scanner test, not a real movement: {event}",
      "training drill only: {event}",
      "old draft, never carried out: {event}",
    ],
    zh: ["扫描枪测试，并非真实业务：{event}", "仅为培训演练：{event}", "旧草稿，从未执行：{event}"],
  },
  noise: {
    en: [
      "purchasing is thinking of ordering {n} more boxes of {item}",
      "a customer asked what {n} boxes of {item} would cost",
      "the shelf of {item} got new labels",
      "there is a rumour that {n} boxes of {item} are on their way",
    ],
    zh: [
      "采购部在考虑再订{n}箱{item}",
      "有客户询问{n}箱{item}的价格",
      "{item}的货架换了新标签",
      "听说有{n}箱{item}在路上",
    ],
  },
});
