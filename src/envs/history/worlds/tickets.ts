import { defineWorld, NONE } from "../declaration.ts";

const [OPEN, ACTIVE, WAITING, SOLVED] = [0, 1, 2, 3];
const MOST_HELD = 2;
const ticket = { is: "ticket", label: { en: "ticket", zh: "工单" } } as const;
const agent = { is: "agent", label: { en: "agent", zh: "客服" } } as const;

export const tickets = defineWorld({
  name: "tickets",
  theme: "support",
  summary: "a ticket's state machine, with owners who can hold only so many",
  setting: {
    en: "This is the log of a help desk. An agent's workload is the number of tickets that the agent owns.",
    zh: "这是一个客服台的日志。客服的在手工单数就是由其负责的工单数量。",
  },
  entities: {
    ticket: {
      noun: ["ticket", "tickets", "工单"],
      names: {
        en: "T-Login, T-Invoice, T-Printer, T-Backup, T-Email, T-Laptop, T-Badge, T-Payroll, T-Network, T-Phone, T-Export",
        zh: "登录单, 发票单, 打印单, 备份单, 邮箱单, 电脑单, 门卡单, 薪资单, 网络单, 电话单, 导出单",
      },
      count: [3, 3, 4, 6, 8],
    },
    agent: {
      noun: ["agent", "agents", "客服"],
      names: {
        en: "Amara, Bruno, Chloe, Dmitri, Elif, Farid, Greta, Hugo",
        zh: "小安, 小柏, 小晨, 小迪, 小恩, 小方, 小谷, 小何",
      },
      count: [3, 3, 3, 4, 5],
    },
    status: {
      noun: ["status", "statuses", "状态"],
      names: { en: "open, active, waiting, solved", zh: "待认领, 处理中, 等待客户, 已解决" },
      count: "all",
    },
  },
  variables: {
    status: { of: "ticket", holds: "status", label: { en: "status", zh: "状态" }, start: OPEN },
    owner: { of: "ticket", holds: "agent", label: { en: "owner", zh: "负责人" }, start: NONE },
    spent: { of: "ticket", label: { en: "time spent", zh: "已用分钟数" }, start: [0, 30] },
    workload: { of: "agent", label: { en: "workload", zh: "在手工单数" }, start: 0 },
    credit: { of: "agent", label: { en: "credit", zh: "绩效分" }, start: [0, 40] },
  },
  open({ status, owner }, rng) {
    for (const ticket of [0, 1]) {
      status[ticket] = ACTIVE;
      owner[ticket] = rng.int(0, 2);
    }
  },
  derive({ owner, workload }) {
    workload.fill(0);
    for (const agent of owner) if (agent !== NONE) workload[agent]++;
  },
  invariant: ({ status, owner, workload }) =>
    workload.every((held) => held <= MOST_HELD) &&
    status.every((now, ticket) => (owner[ticket] !== NONE) === (now === ACTIVE || now === WAITING)),
  events: (event) => [
    event({
      name: { en: "claim", zh: "认领" },
      weight: 3,
      fields: { ticket, agent },
      rule: {
        en: `The agent becomes the owner, in place of any other, and the ticket becomes active. Refused if the ticket is solved, if the agent owns it already, or if the agent's workload is ${MOST_HELD}.`,
        zh: `该客服成为负责人（取代原负责人），工单变为处理中。若工单已解决、本就由该客服负责，或该客服的在手工单数已是${MOST_HELD}，则拒绝。`,
      },
      allowed: ({ status, owner, workload }, { ticket, agent }) =>
        status[ticket] !== SOLVED && owner[ticket] !== agent && workload[agent] < MOST_HELD,
      apply({ status, owner }, { ticket, agent }) {
        status[ticket] = ACTIVE;
        owner[ticket] = agent;
      },
      say: {
        en: ["{agent} claimed {ticket}", "{ticket} was claimed by {agent}", "{agent} put in a claim for {ticket}"],
        zh: ["{agent}认领{ticket}", "{ticket}由{agent}认领", "{agent}提出认领{ticket}"],
      },
    }),
    event({
      name: { en: "work", zh: "处理" },
      weight: 4,
      fields: { ticket, minutes: { is: [5, 45], label: { en: "number of minutes", zh: "分钟数" } } },
      rule: {
        en: "Adds the minutes to the ticket's time spent. Refused unless the ticket is active.",
        zh: "工单的已用分钟数增加该分钟数。工单不是处理中则拒绝。",
      },
      allowed: ({ status }, { ticket }) => status[ticket] === ACTIVE,
      apply({ spent }, { ticket, minutes }) {
        spent[ticket] += minutes;
      },
      say: {
        en: [
          "{minutes} minutes of work were logged on {ticket}",
          "work on {ticket} took {minutes} minutes",
          "timesheet: {ticket}, {minutes} minutes of work",
        ],
        zh: ["{ticket}登记处理{minutes}分钟", "处理{ticket}用了{minutes}分钟", "工时表：{ticket}，处理{minutes}分钟"],
      },
    }),
    event({
      name: { en: "hold", zh: "挂起" },
      fields: { ticket },
      rule: {
        en: "The ticket becomes waiting, and keeps its owner. Refused unless it is active.",
        zh: "工单变为等待客户，负责人不变。工单不是处理中则拒绝。",
      },
      allowed: ({ status }, { ticket }) => status[ticket] === ACTIVE,
      apply({ status }, { ticket }) {
        status[ticket] = WAITING;
      },
      say: {
        en: [
          "{ticket} was put on hold",
          "hold {ticket} until the customer writes back",
          "{ticket} goes on hold for more details",
        ],
        zh: ["{ticket}被挂起", "挂起{ticket}，等客户回信", "{ticket}因缺少信息而挂起"],
      },
    }),
    event({
      name: { en: "customer reply", zh: "客户回复" },
      weight: 3,
      fields: { ticket },
      rule: {
        en: "A waiting ticket becomes active, and a solved one becomes open. Refused in any other status.",
        zh: "等待客户的工单变为处理中，已解决的工单变为待认领。其他状态下拒绝。",
      },
      allowed: ({ status }, { ticket }) => status[ticket] === WAITING || status[ticket] === SOLVED,
      apply({ status }, { ticket }) {
        status[ticket] = status[ticket] === WAITING ? ACTIVE : OPEN;
      },
      say: {
        en: [
          "the customer replied on {ticket}",
          "{ticket} got a reply from the customer",
          "new customer reply in {ticket}",
        ],
        zh: ["客户回复了{ticket}", "{ticket}收到客户回复", "{ticket}里有新的客户回复"],
      },
    }),
    event({
      name: { en: "resolution", zh: "解决" },
      weight: 2,
      fields: { ticket, points: { is: [1, 10], label: { en: "rating", zh: "评分" } } },
      rule: {
        en: "Adds the rating to the owner's credit. The ticket then becomes solved and has no owner. Refused unless it is active.",
        zh: "负责人的绩效分增加该评分，随后工单变为已解决，不再有负责人。工单不是处理中则拒绝。",
      },
      allowed: ({ status }, { ticket }) => status[ticket] === ACTIVE,
      apply({ status, owner, credit }, { ticket, points }) {
        credit[owner[ticket]] += points;
        status[ticket] = SOLVED;
        owner[ticket] = NONE;
      },
      say: {
        en: [
          "{ticket} was resolved, with a rating of {points}",
          "resolution sent for {ticket}, rated {points}",
          "resolving {ticket}; the rating is {points}",
        ],
        zh: [
          "{ticket}提交解决，评分{points}",
          "已发出{ticket}的解决方案，得到评分{points}",
          "解决{ticket}，评分为{points}",
        ],
      },
    }),
  ],
  voids: {
    en: [
      "from the training sandbox, not the live desk: {event}",
      "test of the new form, not real: {event}",
      "unsent draft: {event}",
    ],
    zh: ["来自培训沙盒，并非正式系统：{event}", "新表单测试，并非真实操作：{event}", "未发出的草稿：{event}"],
  },
  noise: {
    en: [
      "{agent} wonders whether to claim {ticket} tomorrow",
      "{agent} guesses that {ticket} needs {n} more minutes",
      "{ticket} was mentioned at the stand-up",
      "{agent} changed desks",
    ],
    zh: [
      "{agent}在想明天要不要认领{ticket}",
      "{agent}估计{ticket}还要{n}分钟",
      "晨会上提到了{ticket}",
      "{agent}换了工位",
    ],
  },
});
