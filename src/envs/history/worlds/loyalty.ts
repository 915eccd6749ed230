import { defineWorld, type State } from "../declaration.ts";

const [BRONZE, SILVER, GOLD] = [0, 1, 2];
const SILVER_FROM = 40;
const GOLD_FROM = 80;
const member = { is: "member", label: { en: "member", zh: "会员" } } as const;
const points = (most: number) => ({ is: [10, most], label: { en: "number of points", zh: "积分数" } }) as const;

function spendPoints({ balance, old }: State<"balance" | "old">, member: number, points: number): void {
  balance[member] -= points;
  old[member] = Math.max(0, old[member] - points);
}

export const loyalty = defineWorld({
  name: "loyalty",
  theme: "commerce",
  summary: "points earned at a tier's multiplier, spent oldest first, and lost at their second expiry run",
  setting: {
    en: `This is the log of a shop's loyalty scheme. A member's tier always follows the qualifying spend: bronze below ${SILVER_FROM}, silver from ${SILVER_FROM} to ${GOLD_FROM - 1}, and gold from ${GOLD_FROM}. The expiring balance is the part of the point balance that the member's next expiry run will take.`,
    zh: `这是一家商店的会员积分日志。会员的等级始终由定级消费额决定：低于${SILVER_FROM}为铜卡，${SILVER_FROM}至${GOLD_FROM - 1}为银卡，${GOLD_FROM}及以上为金卡。临期积分是积分余额中的一部分，会在该会员下一次到期清算时作废。`,
  },
  entities: {
    member: {
      noun: ["member", "members", "会员"],
      names: {
        en: "Alma, Basil, Carmen, Denis, Esme, Felix, Gita, Henrik, Iris, Joel, Kira",
        zh: "阿梅, 阿斌, 阿彩, 阿东, 阿芳, 阿峰, 阿桂, 阿辉, 阿娟, 阿乐, 阿敏",
      },
    },
    tier: {
      noun: ["tier", "tiers", "等级"],
      names: { en: "bronze, silver, gold", zh: "铜卡, 银卡, 金卡" },
      count: "all",
    },
  },
  variables: {
    spend: { of: "member", label: { en: "qualifying spend", zh: "定级消费额" }, start: [20, 90] },
    tier: { of: "member", holds: "tier", label: { en: "tier", zh: "等级" }, start: BRONZE },
    balance: { of: "member", label: { en: "point balance", zh: "积分余额" }, start: [40, 110] },
    old: { of: "member", label: { en: "expiring balance", zh: "临期积分" }, start: [5, 40] },
    redeemed: { of: "member", label: { en: "redeemed total", zh: "累计兑换积分" }, start: [0, 50] },
  },
  derive({ spend, tier }) {
    for (let member = 0; member < spend.length; member++) {
      tier[member] = spend[member] >= GOLD_FROM ? GOLD : spend[member] >= SILVER_FROM ? SILVER : BRONZE;
    }
  },
  invariant: ({ balance, old }) => old.every((points, member) => points >= 0 && points <= balance[member]),
  events: (event) => [
    event({
      name: { en: "purchase", zh: "消费" },
      weight: 4,
      fields: { member, amount: { is: [5, 35], label: { en: "amount", zh: "金额" } } },
      rule: {
        en: "Adds to the point balance the amount times 1 for bronze, 2 for silver or 3 for gold, by the tier before the purchase. Then adds the amount to the qualifying spend. Never refused.",
        zh: "按消费前的等级计分：积分余额增加该金额的1倍（铜卡）、2倍（银卡）或3倍（金卡）。随后定级消费额增加该金额。从不拒绝。",
      },
      apply({ spend, tier, balance }, { member, amount }) {
        balance[member] += amount * (tier[member] + 1);
        spend[member] += amount;
      },
      say: {
        en: [
          "{member} made a purchase of {amount}",
          "the till rang up a purchase of {amount} for {member}",
          "online purchase by {member}, amount {amount}",
        ],
        zh: ["{member}消费{amount}元", "收银台记下{member}的一笔消费，{amount}元", "{member}在网店消费了{amount}元"],
      },
    }),
    event({
      name: { en: "redemption", zh: "兑换" },
      weight: 3,
      fields: { member, points: points(150) },
      rule: {
        en: "Takes the points from the point balance, and adds them to the redeemed total. The expiring balance falls by as much, but not below 0. Refused if the points are more than the point balance.",
        zh: "积分余额减去该积分数，累计兑换积分增加该积分数。临期积分也减去该积分数，最低为0。若积分数大于积分余额则拒绝。",
      },
      allowed: ({ balance }, { member, points }) => points <= balance[member],
      apply(state, { member, points }) {
        spendPoints(state, member, points);
        state.redeemed[member] += points;
      },
      say: {
        en: [
          "{member} came to redeem {points} points",
          "a redemption of {points} points by {member}",
          "{member} ordered a voucher, redeeming {points} points",
        ],
        zh: ["{member}来兑换{points}积分", "{member}提交{points}积分的兑换单", "{member}申请用{points}积分兑换礼券"],
      },
    }),
    event({
      name: { en: "gift", zh: "转赠" },
      weight: 2,
      fields: {
        giver: { is: "member", label: { en: "giver", zh: "转出人" } },
        receiver: { is: "member", label: { en: "receiver", zh: "接收人" } },
        points: points(90),
      },
      rule: {
        en: "Moves the points from the giver's point balance to the receiver's. The giver's expiring balance falls by as much, but not below 0; the receiver's does not change. Refused if the giver is bronze, or if the points are more than the giver's point balance.",
        zh: "该积分数从转出人的积分余额转入接收人的积分余额。转出人的临期积分也减去该积分数，最低为0；接收人的临期积分不变。若转出人是铜卡，或积分数大于其积分余额，则拒绝。",
      },
      allowed: ({ tier, balance }, { giver, points }) => tier[giver] !== BRONZE && points <= balance[giver],
      apply(state, { giver, receiver, points }) {
        spendPoints(state, giver, points);
        state.balance[receiver] += points;
      },
      say: {
        en: [
          "a gift of {points} points from {giver} to {receiver}",
          "{giver} put in a gift of {points} points for {receiver}",
          "gift order for {receiver} from {giver}, {points} points",
        ],
        zh: [
          "{giver}向{receiver}转赠{points}积分",
          "{giver}申请把{points}积分转赠给{receiver}",
          "转赠单：{giver}转给{receiver}，{points}积分",
        ],
      },
    }),
    event({
      name: { en: "expiry run", zh: "到期清算" },
      weight: 1.2,
      fields: { member },
      rule: {
        en: "Takes the expiring balance from the point balance. The expiring balance then becomes the whole point balance that is left. Refused if the point balance is 0.",
        zh: "积分余额减去临期积分，随后临期积分变为剩下的全部积分余额。若积分余额为0则拒绝。",
      },
      allowed: ({ balance }, { member }) => balance[member] > 0,
      apply({ balance, old }, { member }) {
        balance[member] -= old[member];
        old[member] = balance[member];
      },
      say: {
        en: [
          "expiry run on the account of {member}",
          "the system started an expiry run for {member}",
          "the expiry run reached {member}",
        ],
        zh: ["对{member}的账户做到期清算", "系统为{member}发起到期清算", "到期清算：{member}"],
      },
    }),
    event({
      name: { en: "tier review", zh: "等级复核" },
      weight: 2,
      fields: { member },
      rule: {
        en: "Halves the qualifying spend, rounded down. Refused if the member is bronze.",
        zh: "定级消费额减半，结果向下取整。若会员是铜卡则拒绝。",
      },
      allowed: ({ tier }, { member }) => tier[member] !== BRONZE,
      apply({ spend }, { member }) {
        spend[member] = Math.floor(spend[member] / 2);
      },
      say: {
        en: [
          "tier review for {member}",
          "{member} came up for a tier review",
          "the office opened a tier review of {member}",
        ],
        zh: ["对{member}做等级复核", "{member}进入等级复核", "会员中心发起{member}的等级复核"],
      },
    }),
  ],
  voids: {
    en: [
      "till in training mode, not real: {event}",
      "made-up example for the brochure: {event}",
      "app test only: {event}",
    ],
    zh: ["收银机处于培训模式，并非真实业务：{event}", "宣传册里的虚构示例：{event}", "仅为应用测试：{event}"],
  },
  noise: {
    en: [
      "{member} asked what {n} points would buy",
      "{member} read a leaflet about the {tier} tier",
      "{member} changed their postal address",
      "marketing is toying with the idea of {n} bonus points for {member}",
    ],
    zh: [
      "{member}问{n}积分能换什么",
      "{member}看了介绍{tier}的宣传单",
      "{member}改了收货地址",
      "市场部在琢磨要不要送{member}{n}积分",
    ],
  },
});
