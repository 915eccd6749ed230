import { defineWorld, NONE, type State } from "../declaration.ts";

/** The memory holds each book's waiting list, earliest reader first. */
type Desk = State<"shelf" | "loans" | "borrowed" | "awaited", number[][]>;

const BLOCKING_FINE = 10;
const DAILY_FINE = 2;
const reader = { is: "reader", label: { en: "reader", zh: "读者" } } as const;
const book = { is: "book", label: { en: "book", zh: "图书" } } as const;
const amount = (most: number) => ({ is: [1, most], label: { en: "amount", zh: "金额" } }) as const;

function leaveList({ awaited, memory }: Desk, reader: number): void {
  if (awaited[reader] === NONE) return;
  const list = memory[awaited[reader]];
  list.splice(list.indexOf(reader), 1);
  awaited[reader] = NONE;
}

function lend(desk: Desk, reader: number, book: number): void {
  leaveList(desk, reader);
  desk.borrowed[reader] = book;
  desk.shelf[book]--;
  desk.loans[book]++;
}

export const library = defineWorld({
  name: "library",
  theme: "education",
  summary: "loans with waiting lists that take a returned copy, and fines that block a reader",
  setting: {
    en: `This is the desk log of a school library. A reader has at most one borrowed book, and is on at most one waiting list: that of the reader's awaited book. At the opening, no list has more than one reader. A reader whose fine is ${BLOCKING_FINE} or more is blocked.`,
    zh: `这是一所学校图书馆的借还日志。每位读者最多有一本在借图书，最多排在一个等候名单上，即其预约图书的名单。初始时每个名单上至多一人。欠款达到或超过${BLOCKING_FINE}的读者处于停借状态。`,
  },
  entities: {
    book: {
      noun: ["book", "books", "图书"],
      names: {
        en: "Salt Roads, Paper Moons, Iron Orchard, Quiet Tides, Amber Hours, Winter Maps, Glass Birds",
        zh: "盐路记, 纸月集, 铁果园, 静潮录, 琥珀时光, 冬日地图, 玻璃鸟",
      },
      count: [3, 3, 3, 4, 5],
    },
    reader: {
      noun: ["reader", "readers", "读者"],
      names: {
        en: "Ada, Boris, Cleo, Dara, Emil, Fiona, Gus, Hana, Ivo, Jade, Kofi",
        zh: "小艾, 小波, 小楚, 小丹, 小飞, 小高, 小涵, 小佳, 小凯, 小兰, 小孟",
      },
      count: [4, 5, 6, 8, 10],
    },
  },
  variables: {
    shelf: { of: "book", label: { en: "shelf count", zh: "在架册数" }, start: [1, 2] },
    loans: { of: "book", label: { en: "loan total", zh: "累计借出次数" }, start: [2, 15] },
    borrowed: { of: "reader", holds: "book", label: { en: "borrowed book", zh: "在借图书" }, start: NONE },
    awaited: { of: "reader", holds: "book", label: { en: "awaited book", zh: "预约图书" }, start: NONE },
    fine: { of: "reader", label: { en: "fine", zh: "欠款" }, start: [0, 8] },
    paid: { of: "reader", label: { en: "paid total", zh: "累计缴款" }, start: [0, 20] },
  },
  open({ shelf, borrowed, awaited }, rng) {
    const [scarce, other] = rng.shuffle([0, 1, 2]);
    const [first, second, third] = rng.shuffle([0, 1, 2, 3]);
    shelf[scarce] = 0;
    shelf[other]--;
    borrowed[first] = scarce;
    borrowed[second] = other;
    awaited[third] = scarce;
  },
  memory: ({ shelf, awaited }) =>
    Array.from(shelf, (_, book) => [...awaited.keys()].filter((reader) => awaited[reader] === book)),
  invariant: ({ shelf, borrowed, awaited, fine }) =>
    shelf.every((copies) => copies >= 0) &&
    fine.every((owed, reader) => owed >= 0 && (borrowed[reader] === NONE || awaited[reader] === NONE)),
  events: (event) => [
    event({
      name: { en: "checkout", zh: "借书" },
      weight: 3,
      fields: { reader, book },
      rule: {
        en: "The book becomes the reader's borrowed book, its shelf count falls by 1, and its loan total rises by 1. The reader leaves any waiting list, and then has no awaited book. Refused if the reader is blocked or has a borrowed book, or if the shelf count is 0.",
        zh: "该书成为读者的在借图书，其在架册数减1，累计借出次数加1。读者若排在任何等候名单上，即退出该名单，不再有预约图书。若读者处于停借状态或已有在借图书，或在架册数为0，则拒绝。",
      },
      allowed: ({ shelf, borrowed, fine }, { reader, book }) =>
        fine[reader] < BLOCKING_FINE && borrowed[reader] === NONE && shelf[book] > 0,
      apply: (desk, { reader, book }) => lend(desk, reader, book),
      say: {
        en: [
          "{reader} came to check out {book}",
          "checkout of {book} for {reader}",
          "{reader} handed in a checkout slip for {book}",
        ],
        zh: ["{reader}来借《{book}》", "为{reader}办理借书：《{book}》", "{reader}递交《{book}》的借书单"],
      },
    }),
    event({
      name: { en: "reservation", zh: "预约" },
      weight: 3,
      fields: { reader, book },
      rule: {
        en: "The book becomes the reader's awaited book, and the reader joins the end of its waiting list. A blocked reader may do this too. Refused if the reader has a borrowed book or an awaited book, or if the shelf count is above 0.",
        zh: "该书成为读者的预约图书，读者排到其等候名单的末尾。停借的读者也可以预约。若读者已有在借图书或预约图书，或在架册数大于0，则拒绝。",
      },
      allowed: ({ shelf, borrowed, awaited }, { reader, book }) =>
        borrowed[reader] === NONE && awaited[reader] === NONE && shelf[book] === 0,
      apply({ awaited, memory }, { reader, book }) {
        awaited[reader] = book;
        memory[book].push(reader);
      },
      say: {
        en: [
          "{reader} put in a reservation for {book}",
          "reservation of {book} for {reader}",
          "{reader} came to reserve {book}",
        ],
        zh: ["{reader}提交《{book}》的预约", "为{reader}办理预约：《{book}》", "{reader}来预约《{book}》"],
      },
    }),
    event({
      name: { en: "return", zh: "还书" },
      weight: 3,
      fields: { reader, days: { is: [0, 5], label: { en: "number of days overdue", zh: "逾期天数" } } },
      rule: {
        en: `The reader's fine rises by ${DAILY_FINE} for each day overdue, and the reader no longer has a borrowed book. The copy goes at once to the earliest reader on that book's waiting list who is not blocked: that reader leaves the list and has it as borrowed book, with no awaited book, and its loan total rises by 1. Blocked readers keep their places. If nobody takes the copy, the shelf count rises by 1. Refused if the reader has no borrowed book.`,
        zh: `每逾期一天，读者的欠款增加${DAILY_FINE}；读者不再有在借图书。这本书立即转给其等候名单上未停借的读者中最靠前的一位：此人退出名单，不再有预约图书，该书成为其在借图书，累计借出次数加1。停借的读者保留原位。若无人接手，在架册数加1。若读者没有在借图书则拒绝。`,
      },
      allowed: ({ borrowed }, { reader }) => borrowed[reader] !== NONE,
      apply(desk, { reader, days }) {
        const book = desk.borrowed[reader];
        desk.fine[reader] += DAILY_FINE * days;
        desk.borrowed[reader] = NONE;
        desk.shelf[book]++;
        const next = desk.memory[book].find((waiting) => desk.fine[waiting] < BLOCKING_FINE);
        if (next !== undefined) lend(desk, next, book);
      },
      say: {
        en: [
          "{reader} came to make a return, {days|day|days} overdue",
          "return for {reader}, marked {days|day|days} overdue",
          "a return slip from {reader} shows {days|day|days} overdue",
        ],
        zh: [
          "{reader}来还书，逾期{days}天",
          "为{reader}办理还书，记逾期{days}天",
          "{reader}的还书单上写着逾期{days}天",
        ],
      },
    }),
    event({
      name: { en: "penalty", zh: "罚款" },
      fields: { reader, amount: amount(6) },
      rule: { en: "Adds the amount to the fine. Never refused.", zh: "欠款增加该金额。从不拒绝。" },
      apply({ fine }, { reader, amount }) {
        fine[reader] += amount;
      },
      say: {
        en: [
          "{reader} got a penalty of {amount} for eating in the library",
          "a penalty of {amount} for {reader}, over a lost card",
          "noise penalty for {reader}, amount {amount}",
        ],
        zh: [
          "{reader}在馆内吃东西，罚款{amount}元",
          "{reader}弄丢借书证，罚款{amount}元",
          "因大声喧哗，对{reader}罚款{amount}元",
        ],
      },
    }),
    event({
      name: { en: "payment", zh: "缴款" },
      weight: 3,
      fields: { reader, amount: amount(10) },
      rule: {
        en: "Takes the amount from the fine, and adds it to the paid total. It hands no copy to anyone. Refused if the amount is more than the fine.",
        zh: "欠款减去该金额，累计缴款增加该金额。缴款不会使任何人得到图书。若金额大于欠款则拒绝。",
      },
      allowed: ({ fine }, { reader, amount }) => amount <= fine[reader],
      apply({ fine, paid }, { reader, amount }) {
        fine[reader] -= amount;
        paid[reader] += amount;
      },
      say: {
        en: [
          "{reader} came to pay {amount}",
          "a payment of {amount} from {reader}",
          "fine payment by {reader}, {amount}",
        ],
        zh: ["{reader}来缴款{amount}元", "{reader}提交一笔{amount}元的缴款", "缴款：{reader}，{amount}元"],
      },
    }),
    event({
      name: { en: "cancellation", zh: "取消预约" },
      weight: 0.5,
      fields: { reader },
      rule: {
        en: "The reader leaves the waiting list, and has no awaited book. Refused if the reader has no awaited book.",
        zh: "读者退出等候名单，不再有预约图书。若读者没有预约图书则拒绝。",
      },
      allowed: ({ awaited }, { reader }) => awaited[reader] !== NONE,
      apply: (desk, { reader }) => leaveList(desk, reader),
      say: {
        en: [
          "{reader} sent in a waiting-list cancellation",
          "waiting-list cancellation for {reader}",
          "{reader} rang to cancel any place on a waiting list",
        ],
        zh: ["{reader}申请取消预约", "为{reader}办理取消预约", "{reader}来电取消预约"],
      },
    }),
  ],
  voids: {
    en: [
      "kiosk test, not real: {event}",
      "role play for new volunteers only: {event}",
      "draft slip, never filed: {event}",
    ],
    zh: ["自助机测试，并非真实业务：{event}", "仅为新志愿者的模拟练习：{event}", "单据草稿，从未提交：{event}"],
  },
  noise: {
    en: [
      "{reader} asked what {book} is about",
      "the library may buy {n} more copies of {book} next year",
      "{reader} spent {n} minutes in the reading room",
      "{reader} saw a poster for {book}",
    ],
    zh: [
      "{reader}问《{book}》讲的是什么",
      "图书馆明年也许会再买{n}册《{book}》",
      "{reader}在阅览室待了{n}分钟",
      "{reader}看到了《{book}》的海报",
    ],
  },
});
