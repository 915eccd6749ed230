import { defineWorld } from "../declaration.ts";

const [NORMAL, FROZEN] = [0, 1];
const MOST_DUE = 120;
const order = { is: "order", label: { en: "order", zh: "订单" } } as const;
const amount = (most: number) => ({ is: [5, most], label: { en: "amount", zh: "金额" } }) as const;

export const payments = defineWorld({
  name: "payments",
  theme: "finance",
  summary: "orders whose refunds stop at what is left, and disputes that freeze them",
  setting: {
    en: "This is the payment log of an online shop, in whole dollars. An order's status is frozen while its disputed sum is above 0, and normal otherwise.",
    zh: "这是一家网店的收款日志，金额以整元计。订单的争议款大于0时，其状态为冻结，否则为正常。",
  },
  entities: {
    order: {
      noun: ["order", "orders", "订单"],
      names: {
        en: "O-Sofa, O-Desk, O-Bike, O-Camera, O-Piano, O-Oven, O-Curtain, O-Shelf, O-Kayak, O-Heater, O-Easel",
        zh: "沙发单, 书桌单, 单车单, 相机单, 钢琴单, 烤箱单, 窗帘单, 书架单, 皮艇单, 暖炉单, 画架单",
      },
    },
    status: { noun: ["status", "statuses", "状态"], names: { en: "normal, frozen", zh: "正常, 冻结" }, count: "all" },
  },
  variables: {
    status: { of: "order", holds: "status", label: { en: "status", zh: "状态" }, start: NORMAL },
    due: { of: "order", label: { en: "outstanding balance", zh: "待付款" }, start: [30, 90] },
    held: { of: "order", label: { en: "refundable balance", zh: "可退余额" }, start: [15, 60] },
    disputed: { of: "order", label: { en: "disputed sum", zh: "争议款" }, start: 0 },
    returned: { of: "order", label: { en: "returned total", zh: "累计退回款" }, start: [0, 15] },
  },
  open({ disputed }, rng) {
    if (rng.chance(0.5)) disputed[rng.int(0, disputed.length - 1)] = rng.int(5, 30);
  },
  derive({ status, disputed }) {
    for (let order = 0; order < status.length; order++) status[order] = disputed[order] > 0 ? FROZEN : NORMAL;
  },
  invariant: ({ due, held }) => due.every((owed, order) => owed >= 0 && owed <= MOST_DUE && held[order] >= 0),
  events: (event) => [
    event({
      name: { en: "add-on", zh: "加购" },
      weight: 4,
      fields: { order, amount: amount(50) },
      rule: {
        en: `Adds the amount to the outstanding balance. Refused if the order is frozen, or if the outstanding balance would exceed ${MOST_DUE}.`,
        zh: `待付款增加该金额。若订单处于冻结状态，或待付款会超过${MOST_DUE}，则拒绝。`,
      },
      allowed: ({ status, due }, { order, amount }) => status[order] === NORMAL && due[order] + amount <= MOST_DUE,
      apply({ due }, { order, amount }) {
        due[order] += amount;
      },
      say: {
        en: [
          "an add-on worth {amount} dollars was put on {order}",
          "the buyer ordered an add-on for {order}, priced at {amount} dollars",
          "add-on for {order}: {amount} dollars",
        ],
        zh: ["{order}加购{amount}元的商品", "买家为{order}加购配件，价格{amount}元", "加购：{order}，{amount}元"],
      },
    }),
    event({
      name: { en: "payment", zh: "付款" },
      weight: 5,
      fields: { order, amount: amount(50) },
      rule: {
        en: "Takes the amount from the outstanding balance and adds it to the refundable balance. Refused if the order is frozen, or if the amount is more than the outstanding balance.",
        zh: "待付款减去该金额，可退余额增加该金额。若订单处于冻结状态，或金额大于待付款，则拒绝。",
      },
      allowed: ({ status, due }, { order, amount }) => status[order] === NORMAL && amount <= due[order],
      apply({ due, held }, { order, amount }) {
        due[order] -= amount;
        held[order] += amount;
      },
      say: {
        en: [
          "the buyer paid {amount} dollars towards {order}",
          "a payment of {amount} dollars came in for {order}",
          "card payment on {order}: {amount} dollars",
        ],
        zh: ["买家为{order}支付{amount}元", "{order}有一笔{amount}元的付款", "刷卡付款：{order}，{amount}元"],
      },
    }),
    event({
      name: { en: "refund", zh: "退款" },
      weight: 4,
      fields: { order, amount: { is: [5, 60], label: { en: "requested amount", zh: "申请金额" } } },
      rule: {
        en: "Moves the requested amount from the refundable balance to the returned total. If the refundable balance is less than that, all of it is moved instead. Refused if the order is frozen, or if the refundable balance is 0.",
        zh: "从可退余额中扣除申请金额，计入累计退回款；可退余额不足时，则把剩下的全部扣除并计入。若订单处于冻结状态，或可退余额为0，则拒绝。",
      },
      allowed: ({ status, held }, { order }) => status[order] === NORMAL && held[order] > 0,
      apply({ held, returned }, { order, amount }) {
        const paid = Math.min(amount, held[order]);
        held[order] -= paid;
        returned[order] += paid;
      },
      say: {
        en: [
          "a refund of {amount} dollars was submitted for {order}",
          "support put through a refund on {order}, requesting {amount} dollars",
          "refund on {order}: {amount} dollars requested",
        ],
        zh: [
          "{order}提交退款，申请{amount}元",
          "客服为{order}发起{amount}元的退款",
          "退款：{order}，申请金额{amount}元",
        ],
      },
    }),
    event({
      name: { en: "dispute", zh: "发起争议" },
      fields: { order, amount: amount(30) },
      rule: {
        en: "Moves the amount from the refundable balance to the disputed sum, which freezes the order. Refused if the order is frozen already, or if the amount is more than the refundable balance.",
        zh: "把该金额从可退余额转入争议款，订单随之冻结。若订单已处于冻结状态，或金额大于可退余额，则拒绝。",
      },
      weight: 1.5,
      allowed: ({ status, held }, { order, amount }) => status[order] === NORMAL && amount <= held[order],
      apply({ held, disputed }, { order, amount }) {
        held[order] -= amount;
        disputed[order] = amount;
      },
      say: {
        en: [
          "the buyer disputed {amount} dollars of {order}",
          "a dispute over {amount} dollars was filed on {order}",
          "new dispute from the bank: {order}, {amount} dollars",
        ],
        zh: [
          "买家对{order}发起争议，涉及{amount}元",
          "{order}被提起{amount}元的争议",
          "银行转来新争议：{order}，{amount}元",
        ],
      },
    }),
    event({
      name: { en: "dismissal", zh: "驳回争议" },
      fields: { order },
      rule: {
        en: "Moves the whole disputed sum back to the refundable balance, so the order is normal again. Refused unless the order is frozen.",
        zh: "争议款全部转回可退余额，订单恢复正常。订单不处于冻结状态则拒绝。",
      },
      allowed: ({ status }, { order }) => status[order] === FROZEN,
      apply({ held, disputed }, { order }) {
        held[order] += disputed[order];
        disputed[order] = 0;
      },
      say: {
        en: [
          "the bank sent a dismissal for {order}",
          "dismiss any dispute on {order}",
          "ruling on {order}: dispute dismissed",
        ],
        zh: ["银行发来{order}的驳回争议通知", "请对{order}执行驳回争议", "{order}的裁定：驳回争议"],
      },
    }),
    event({
      name: { en: "chargeback", zh: "拒付扣款" },
      fields: { order },
      rule: {
        en: "Moves the whole disputed sum to the returned total, so the order is normal again. Refused unless the order is frozen.",
        zh: "争议款全部转入累计退回款，订单恢复正常。订单不处于冻结状态则拒绝。",
      },
      allowed: ({ status }, { order }) => status[order] === FROZEN,
      apply({ returned, disputed }, { order }) {
        returned[order] += disputed[order];
        disputed[order] = 0;
      },
      say: {
        en: [
          "the bank issued a chargeback on {order}",
          "a chargeback came in for {order}",
          "ruling on {order}: chargeback",
        ],
        zh: ["银行对{order}发出拒付扣款", "{order}收到拒付扣款通知", "{order}的裁定：拒付扣款"],
      },
    }),
  ],
  voids: {
    en: [
      "gateway sandbox, no real money: {event}",
      "checkout test, not a real transaction: {event}",
      "draft entry, never submitted: {event}",
    ],
    zh: ["支付沙盒，不涉及真实资金：{event}", "收银台测试，并非真实交易：{event}", "草稿，从未提交：{event}"],
  },
  noise: {
    en: [
      "the buyer of {order} asked how refunds work in general",
      "marketing is toying with a coupon of {n} dollars for {order}",
      "the receipt for {order} was printed again",
      "someone suspects that {order} may be disputed within {n} days",
    ],
    zh: [
      "{order}的买家咨询了退款的一般流程",
      "市场部在考虑要不要给{order}发{n}元优惠券",
      "{order}的收据重新打印了一份",
      "有人猜{order}在{n}天内可能会起争议",
    ],
  },
});
