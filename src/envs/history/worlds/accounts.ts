import { defineWorld } from "../declaration.ts";

const [ACTIVE, FROZEN] = [0, 1];
const TRANSFER_FEE = 2;
const OVERDRAFT_FEE = 5;
const account = { is: "account", label: { en: "customer", zh: "客户" } } as const;
const amount = (most: number) => ({ is: [5, most], label: { en: "amount", zh: "金额" } }) as const;

const overdraftFee = (balance: number, amount: number): number => (amount > balance ? OVERDRAFT_FEE : 0);

export const accounts = defineWorld({
  name: "accounts",
  theme: "finance",
  summary: "transfers with fees, down to an overdraft limit, between accounts that can be frozen",
  setting: {
    en: `This is the ledger of a small bank, in whole dollars. Each customer has one account. A balance may be negative, but never below minus the customer's overdraft limit; exactly that is allowed. A withdrawal or a transfer costs an overdraft fee of ${OVERDRAFT_FEE} if its amount, without any fees, is more than the paying customer's balance just before it.`,
    zh: `这是一家小银行的流水账，金额以整元计。每位客户有一个账户。余额可以为负，但不得低于透支额度的相反数（恰好相等可以）。取款或转账时，若金额（不含任何手续费）大于付款客户此前的余额，则收取${OVERDRAFT_FEE}元透支费。`,
  },
  entities: {
    account: {
      noun: ["customer", "customers", "客户"],
      names: {
        en: "Ines, Jonas, Kemal, Leila, Marco, Nadia, Oskar, Priya, Quinn, Rosa, Stefan",
        zh: "老赵, 老钱, 老孙, 老李, 老周, 老吴, 老郑, 老王, 老冯, 老陈, 老褚",
      },
    },
    status: { noun: ["status", "statuses", "状态"], names: { en: "active, frozen", zh: "正常, 冻结" }, count: "all" },
  },
  variables: {
    status: { of: "account", holds: "status", label: { en: "status", zh: "状态" }, start: ACTIVE },
    balance: { of: "account", label: { en: "balance", zh: "余额" }, start: [-10, 90] },
    limit: { of: "account", label: { en: "overdraft limit", zh: "透支额度" }, start: [20, 60] },
    fees: { of: "account", label: { en: "fee total", zh: "累计手续费" }, start: [0, 12] },
  },
  invariant: ({ balance, limit }) => balance.every((held, account) => held >= -limit[account]),
  events: (event) => [
    event({
      name: { en: "deposit", zh: "存款" },
      weight: 3,
      fields: { account, amount: amount(70) },
      rule: {
        en: "Adds the amount to the balance, even if the customer is frozen. Never refused.",
        zh: "余额增加该金额，客户处于冻结状态时也照常入账。从不拒绝。",
      },
      apply({ balance }, { account, amount }) {
        balance[account] += amount;
      },
      say: {
        en: [
          "{account} deposited {amount} dollars",
          "a deposit of {amount} dollars was made for {account}",
          "counter deposit: {account}, {amount} dollars",
        ],
        zh: ["{account}存入{amount}元", "{account}的账户有一笔{amount}元的存款", "柜台存款：{account}，{amount}元"],
      },
    }),
    event({
      name: { en: "withdrawal", zh: "取款" },
      weight: 3,
      fields: { account, amount: amount(80) },
      rule: {
        en: "Takes the amount and any overdraft fee from the balance, and adds that fee to the fee total. Refused if the customer is frozen, or if the balance would end below minus the overdraft limit.",
        zh: "余额减去该金额和透支费（如有），透支费计入累计手续费。若客户处于冻结状态，或扣完后余额会低于透支额度的相反数，则拒绝。",
      },
      allowed: ({ status, balance, limit }, { account, amount }) =>
        status[account] === ACTIVE &&
        balance[account] - amount - overdraftFee(balance[account], amount) >= -limit[account],
      apply({ balance, fees }, { account, amount }) {
        const fee = overdraftFee(balance[account], amount);
        balance[account] -= amount + fee;
        fees[account] += fee;
      },
      say: {
        en: [
          "{account} made a withdrawal of {amount} dollars",
          "{account} handed in a withdrawal slip for {amount} dollars",
          "cash machine withdrawal: {account}, {amount} dollars",
        ],
        zh: ["{account}取款{amount}元", "{account}递交了{amount}元的取款单", "自助机取款：{account}，{amount}元"],
      },
    }),
    event({
      name: { en: "transfer", zh: "转账" },
      weight: 5,
      fields: {
        payer: { is: "account", label: { en: "payer", zh: "付款人" } },
        payee: { is: "account", label: { en: "payee", zh: "收款人" } },
        amount: amount(60),
      },
      rule: {
        en: `Takes the amount, a transfer fee of ${TRANSFER_FEE} and any overdraft fee from the payer's balance, and adds those fees to the payer's fee total. Adds the amount to the payee's balance. Refused if either customer is frozen, or if the payer's balance would end below minus the payer's overdraft limit.`,
        zh: `付款人的余额减去该金额、${TRANSFER_FEE}元转账费和透支费（如有），这些费用计入付款人的累计手续费；收款人的余额增加该金额。若任一方处于冻结状态，或扣完后付款人的余额会低于其透支额度的相反数，则拒绝。`,
      },
      allowed: ({ status, balance, limit }, { payer, payee, amount }) =>
        status[payer] === ACTIVE &&
        status[payee] === ACTIVE &&
        balance[payer] - amount - TRANSFER_FEE - overdraftFee(balance[payer], amount) >= -limit[payer],
      apply({ balance, fees }, { payer, payee, amount }) {
        const fee = TRANSFER_FEE + overdraftFee(balance[payer], amount);
        balance[payer] -= amount + fee;
        fees[payer] += fee;
        balance[payee] += amount;
      },
      say: {
        en: [
          "{payer} transferred {amount} dollars to {payee}",
          "a transfer of {amount} dollars to {payee} was ordered by {payer}",
          "transfer from {payer} to {payee}: {amount} dollars",
        ],
        zh: [
          "{payer}向{payee}转账{amount}元",
          "{payee}有一笔来自{payer}的转账，{amount}元",
          "转账：由{payer}转给{payee}，{amount}元",
        ],
      },
    }),
    event({
      name: { en: "limit change", zh: "调整额度" },
      fields: { account, size: { is: [10, 70], label: { en: "new limit", zh: "新额度" }, ordinal: true } },
      rule: {
        en: "The overdraft limit becomes the new limit. Refused if the customer is frozen, or if the balance is below minus the new limit.",
        zh: "透支额度变为新额度。若客户处于冻结状态，或余额低于新额度的相反数，则拒绝。",
      },
      allowed: ({ status, balance }, { account, size }) => status[account] === ACTIVE && balance[account] >= -size,
      apply({ limit }, { account, size }) {
        limit[account] = size;
      },
      say: {
        en: [
          "the overdraft limit of {account} was set to {size} dollars",
          "credit review: set the limit of {account} to {size} dollars",
          "limit change for {account}, to {size} dollars",
        ],
        zh: [
          "{account}的透支额度设为{size}元",
          "信用复核：把{account}的额度定为{size}元",
          "{account}调整额度，新额度{size}元",
        ],
      },
    }),
    event({
      name: { en: "freeze", zh: "冻结账户" },
      weight: 0.8,
      fields: { account },
      rule: {
        en: "The customer's status becomes frozen. Refused if it is frozen already.",
        zh: "客户的状态变为冻结。若已是冻结则拒绝。",
      },
      allowed: ({ status }, { account }) => status[account] === ACTIVE,
      apply({ status }, { account }) {
        status[account] = FROZEN;
      },
      say: {
        en: [
          "compliance froze the account of {account}",
          "a freeze was placed on the account of {account}",
          "fraud alert: freeze the account of {account}",
        ],
        zh: ["合规部冻结{account}的账户", "对{account}的账户下达冻结令", "风控警报：冻结{account}的账户"],
      },
    }),
    event({
      name: { en: "reactivation", zh: "解冻账户" },
      weight: 2,
      fields: { account },
      rule: {
        en: "The customer's status becomes active. Refused unless it is frozen.",
        zh: "客户的状态变为正常。状态不是冻结则拒绝。",
      },
      allowed: ({ status }, { account }) => status[account] === FROZEN,
      apply({ status }, { account }) {
        status[account] = ACTIVE;
      },
      say: {
        en: [
          "compliance reactivated the account of {account}",
          "a reactivation was ordered for {account}",
          "checks are done, so reactivate the account of {account}",
        ],
        zh: ["合规部解冻{account}的账户", "对{account}的账户下达解冻令", "核查完毕，请解冻{account}的账户"],
      },
    }),
  ],
  voids: {
    en: [
      "teller training, not a real entry: {event}",
      "system test with dummy money: {event}",
      "unsigned draft, never posted: {event}",
    ],
    zh: ["柜员培训，并非真实业务：{event}", "系统测试，用的是虚拟资金：{event}", "未签字的草稿，从未入账：{event}"],
  },
  noise: {
    en: [
      "{account} asked for a statement of the last {n} weeks",
      "{account} is thinking of saving {n} dollars a week",
      "{account} wanted to know how the overdraft fee works",
      "{account} has a new postal address",
    ],
    zh: [
      "{account}索要了最近{n}周的对账单",
      "{account}在考虑每周存{n}元",
      "{account}想了解透支费怎么算",
      "{account}更新了通讯地址",
    ],
  },
});
