import { defineWorld, NONE } from "../declaration.ts";

const [OPEN, CLOSED] = [0, 1];
const WELL_FUNDED = 100;
const lot = { is: "lot", label: { en: "lot", zh: "拍品" } } as const;
const bidder = { is: "bidder", label: { en: "bidder", zh: "竞买人" } } as const;
const amount = (least: number, most: number) => ({ is: [least, most], label: { en: "amount", zh: "金额" } }) as const;

export const auction = defineWorld({
  name: "auction",
  theme: "commerce",
  summary: "rising bids that lock a bidder's funds until they are outbid or the hammer falls",
  setting: {
    en: "This is the log of an auction house. Each lot is a line of like goods, so it can be relisted and sold many times. A bidder's money is in two separate parts: the free balance and the locked balance.",
    zh: "这是一家拍卖行的日志。每种拍品都有多件同款，可以反复上拍、多次成交。竞买人的资金分为互不重叠的两部分：可用余额和冻结余额。",
  },
  entities: {
    lot: {
      noun: ["lot", "lots", "拍品"],
      names: {
        en: "Vase, Clock, Rug, Mirror, Lamp, Teapot, Globe, Violin, Scroll",
        zh: "花瓶, 座钟, 地毯, 铜镜, 台灯, 茶壶, 地球仪, 小提琴, 画轴",
      },
      count: [3, 3, 4, 5, 7],
    },
    bidder: {
      noun: ["bidder", "bidders", "竞买人"],
      names: {
        en: "Anton, Bianca, Cyrus, Delia, Ezra, Freya, Gideon, Ines, Jonas",
        zh: "老赵, 老孙, 老李, 老周, 老吴, 老郑, 老冯, 老陈, 老韩",
      },
      count: [3, 3, 4, 5, 7],
    },
    status: {
      noun: ["status", "statuses", "状态"],
      names: { en: "open, closed", zh: "竞价中, 已结束" },
      count: "all",
    },
  },
  variables: {
    status: { of: "lot", holds: "status", label: { en: "status", zh: "状态" }, start: OPEN },
    price: { of: "lot", label: { en: "current price", zh: "当前价" }, start: [10, 35] },
    leader: { of: "lot", holds: "bidder", label: { en: "leader", zh: "领先者" }, start: NONE },
    sales: { of: "lot", label: { en: "sales total", zh: "累计成交额" }, start: [0, 60] },
    free: { of: "bidder", label: { en: "free balance", zh: "可用余额" }, start: [50, 130] },
    locked: { of: "bidder", label: { en: "locked balance", zh: "冻结余额" }, start: 0 },
    spent: { of: "bidder", label: { en: "spent total", zh: "累计付款额" }, start: [0, 60] },
  },
  open({ leader, price, locked }, rng) {
    for (const lot of rng.sample([0, 1, 2], 2)) {
      leader[lot] = rng.int(0, locked.length - 1);
      locked[leader[lot]] += price[lot];
    }
  },
  invariant: ({ status, leader, free, locked }) =>
    free.every((funds, bidder) => funds >= 0 && locked[bidder] >= 0) &&
    status.every((now, lot) => now === OPEN || leader[lot] === NONE),
  events: (event) => [
    event({
      name: { en: "bid", zh: "出价" },
      weight: 7,
      fields: { bidder, lot, amount: amount(15, 90) },
      rule: {
        en: "If the lot has a leader, the current price first moves from that leader's locked balance back to that leader's free balance. Then the amount moves from the bidder's free balance to the locked balance, the bidder becomes the leader, and the amount becomes the current price. Refused if the lot is closed, if the bidder is its leader already, if the amount is not above the current price, or if it is more than the bidder's free balance.",
        zh: "若拍品已有领先者，先把当前价从其冻结余额退回其可用余额。随后该金额从竞买人的可用余额转入冻结余额，竞买人成为领先者，当前价变为该金额。若拍品已结束、竞买人本就是领先者、金额不高于当前价，或金额大于竞买人的可用余额，则拒绝。",
      },
      allowed: ({ status, price, leader, free }, { bidder, lot, amount }) =>
        status[lot] === OPEN && leader[lot] !== bidder && amount > price[lot] && amount <= free[bidder],
      apply({ price, leader, free, locked }, { bidder, lot, amount }) {
        if (leader[lot] !== NONE) {
          locked[leader[lot]] -= price[lot];
          free[leader[lot]] += price[lot];
        }
        free[bidder] -= amount;
        locked[bidder] += amount;
        leader[lot] = bidder;
        price[lot] = amount;
      },
      say: {
        en: [
          "{bidder} bid {amount} on the {lot}",
          "a bid of {amount} for the {lot} came from {bidder}",
          "telephone bid on the {lot} from {bidder}, {amount}",
        ],
        zh: [
          "{bidder}对{lot}出价{amount}元",
          "{lot}收到{bidder}的出价，{amount}元",
          "{bidder}通过电话出价{amount}元竞拍{lot}",
        ],
      },
    }),
    event({
      name: { en: "hammer", zh: "落槌" },
      weight: 2,
      fields: { lot },
      rule: {
        en: "Takes the current price from the leader's locked balance, and adds it to both the leader's spent total and the lot's sales total. The lot becomes closed and has no leader; its current price stays as it is. Refused if the lot has no leader.",
        zh: "从领先者的冻结余额中扣除当前价，并同时计入其累计付款额和拍品的累计成交额。拍品变为已结束，不再有领先者，当前价保持不变。若拍品没有领先者则拒绝。",
      },
      allowed: ({ leader }, { lot }) => leader[lot] !== NONE,
      apply({ status, price, leader, sales, locked, spent }, { lot }) {
        locked[leader[lot]] -= price[lot];
        spent[leader[lot]] += price[lot];
        sales[lot] += price[lot];
        status[lot] = CLOSED;
        leader[lot] = NONE;
      },
      say: {
        en: [
          "the hammer came down on the {lot}",
          "the auctioneer brought down the hammer for the {lot}",
          "hammer on the {lot}",
        ],
        zh: ["{lot}落槌", "拍卖师为{lot}落槌", "落槌：{lot}"],
      },
    }),
    event({
      name: { en: "relisting", zh: "重新上拍" },
      weight: 3,
      fields: { lot, start: { is: [5, 35], label: { en: "starting price", zh: "起拍价" } } },
      rule: {
        en: "The lot becomes open, and the starting price becomes its current price. Refused unless it is closed.",
        zh: "拍品变为竞价中，当前价变为该起拍价。拍品不是已结束则拒绝。",
      },
      allowed: ({ status }, { lot }) => status[lot] === CLOSED,
      apply({ status, price }, { lot, start }) {
        status[lot] = OPEN;
        price[lot] = start;
      },
      say: {
        en: [
          "relisting the {lot} at a starting price of {start}",
          "the seller filed to relist the {lot} at {start}",
          "relisting of the {lot}, starting at {start}",
        ],
        zh: [
          "{lot}重新上拍，起拍价{start}元",
          "卖家申请以{start}元起拍价将{lot}重新上拍",
          "重新上拍：{lot}，{start}元起拍",
        ],
      },
    }),
    event({
      name: { en: "deposit", zh: "入金" },
      weight: 3,
      fields: { bidder, amount: amount(20, 80) },
      rule: {
        en: `Adds the amount to the free balance. Refused if the free balance is already ${WELL_FUNDED} or more.`,
        zh: `可用余额增加该金额。若入金前可用余额已达到或超过${WELL_FUNDED}则拒绝。`,
      },
      allowed: ({ free }, { bidder }) => free[bidder] < WELL_FUNDED,
      apply({ free }, { bidder, amount }) {
        free[bidder] += amount;
      },
      say: {
        en: [
          "{bidder} came to deposit {amount}",
          "a deposit of {amount} from {bidder}",
          "{bidder} wired a deposit of {amount}",
        ],
        zh: ["{bidder}来入金{amount}元", "{bidder}提交一笔{amount}元的入金", "入金：{bidder}，{amount}元"],
      },
    }),
    event({
      name: { en: "withdrawal", zh: "提现" },
      fields: { bidder, amount: amount(5, 50) },
      rule: {
        en: "Takes the amount from the free balance. Refused if it is more than the free balance.",
        zh: "可用余额减去该金额。若金额大于可用余额则拒绝。",
      },
      allowed: ({ free }, { bidder, amount }) => amount <= free[bidder],
      apply({ free }, { bidder, amount }) {
        free[bidder] -= amount;
      },
      say: {
        en: [
          "{bidder} came to withdraw {amount} in cash",
          "a cash withdrawal of {amount} by {bidder}",
          "{bidder} filed a withdrawal slip for {amount}",
        ],
        zh: ["{bidder}来提现{amount}元", "{bidder}提交{amount}元的提现单", "提现：{bidder}，{amount}元"],
      },
    }),
  ],
  voids: {
    en: [
      "rehearsal, not the real sale: {event}",
      "test of the bidding system only: {event}",
      "draft, never submitted: {event}",
    ],
    zh: ["彩排，并非正式拍卖：{event}", "仅为竞价系统测试：{event}", "草稿，从未提交：{event}"],
  },
  noise: {
    en: [
      "{bidder} took a close look at the {lot}",
      "rumour has it that {bidder} might go {n} higher for the {lot}",
      "the {lot} is on page {n} of the catalogue",
      "{bidder} asked how old the {lot} is",
    ],
    zh: [
      "{bidder}仔细看了看{lot}",
      "传闻{bidder}也许愿意为{lot}再加{n}元",
      "{lot}印在图录第{n}页",
      "{bidder}打听{lot}的年代",
    ],
  },
});
