import { defineWorld } from "../declaration.ts";

const [UNFROZEN, FROZEN] = [0, 1];
const STACK_SIZE = 3;
const service = { is: "service", label: { en: "service", zh: "服务" } } as const;

export const deployments = defineWorld({
  name: "deployments",
  theme: "software",
  summary: "versions promoted from build to staging to production, with freezes and a rollback stack",
  setting: {
    en: "This is the deployment log of a software team. Versions are whole numbers. Each service has a rollback stack of earlier production versions. At the opening, each stack holds just one version: the service's production version minus 1.",
    zh: "这是一个软件团队的部署日志。版本号都是整数。每个服务有一个回滚栈，存放以前的生产版本号。初始时每个栈里只有一个版本号，即该服务的生产版本号减1。",
  },
  entities: {
    service: {
      noun: ["service", "services", "服务"],
      names: {
        en: "Billing, Search, Checkout, Mailer, Gateway, Catalogue, Profiles, Maps, Chat, Reports",
        zh: "计费服务, 搜索服务, 结算服务, 邮件服务, 网关服务, 目录服务, 账号服务, 地图服务, 聊天服务, 报表服务",
      },
      count: [3, 3, 4, 6, 8],
    },
    status: {
      noun: ["status", "statuses", "状态"],
      names: { en: "unfrozen, frozen", zh: "未冻结, 已冻结" },
      count: "all",
    },
  },
  variables: {
    built: { of: "service", label: { en: "build version", zh: "构建版本号" }, ordinal: true, start: 0 },
    staged: { of: "service", label: { en: "staging version", zh: "预发版本号" }, ordinal: true, start: 0 },
    live: { of: "service", label: { en: "production version", zh: "生产版本号" }, ordinal: true, start: [5, 20] },
    status: { of: "service", holds: "status", label: { en: "status", zh: "状态" }, start: UNFROZEN },
    recent: { of: "service", label: { en: "current request count", zh: "当前请求数" }, start: [0, 40] },
    served: { of: "service", label: { en: "lifetime request count", zh: "累计请求数" }, start: [40, 120] },
  },
  open({ built, staged, live, status }, rng) {
    for (const service of live.keys()) {
      staged[service] = live[service] + rng.int(1, 3);
      built[service] = staged[service] + rng.int(0, 3);
    }
    status[rng.int(0, status.length - 1)] = FROZEN;
  },
  memory: ({ live }) => Array.from(live, (version) => [version - 1]),
  invariant: ({ built, staged, live, memory }) =>
    live.every(
      (version, service) =>
        version <= staged[service] && staged[service] <= built[service] && memory[service].length <= STACK_SIZE,
    ),
  events: (event) => [
    event({
      name: { en: "build", zh: "构建" },
      weight: 3,
      fields: { service, commits: { is: [1, 6], label: { en: "number of commits", zh: "提交数" } } },
      rule: {
        en: "Adds the number of commits to the build version. Never refused.",
        zh: "构建版本号增加该提交数。从不拒绝。",
      },
      apply({ built }, { service, commits }) {
        built[service] += commits;
      },
      say: {
        en: [
          "a build of {service} with {commits|new commit|new commits}",
          "the pipeline built {service}, taking in {commits|commit|commits}",
          "{commits|commit|commits} went into a new build of {service}",
        ],
        zh: [
          "构建{service}，包含{commits}个新提交",
          "流水线构建了{service}，合入{commits}个提交",
          "{commits}个提交触发了{service}的构建",
        ],
      },
    }),
    event({
      name: { en: "staging deploy", zh: "部署预发" },
      weight: 3,
      fields: { service },
      rule: {
        en: "Sets the staging version to the build version. Refused only if the two are equal already.",
        zh: "预发版本号变为构建版本号。仅当两者本就相等时拒绝。",
      },
      allowed: ({ built, staged }, { service }) => staged[service] !== built[service],
      apply({ built, staged }, { service }) {
        staged[service] = built[service];
      },
      say: {
        en: [
          "deploying {service} to staging",
          "a staging deploy was triggered for {service}",
          "staging deploy of {service}",
        ],
        zh: ["把{service}部署到预发环境", "{service}触发部署预发", "部署预发：{service}"],
      },
    }),
    event({
      name: { en: "release", zh: "发布" },
      weight: 3,
      fields: { service },
      rule: {
        en: `Puts the production version on top of the rollback stack, which keeps only its top ${STACK_SIZE} versions. Then sets the production version to the staging version, and the current request count to 0. Refused if the service is frozen, or if the production version equals the staging version.`,
        zh: `把生产版本号压入回滚栈顶，栈中只保留最上面的${STACK_SIZE}个。随后生产版本号变为预发版本号，当前请求数归0。若服务已冻结，或生产版本号与预发版本号相等，则拒绝。`,
      },
      allowed: ({ staged, live, status }, { service }) =>
        status[service] === UNFROZEN && live[service] !== staged[service],
      apply({ staged, live, recent, memory }, { service }) {
        if (memory[service].push(live[service]) > STACK_SIZE) memory[service].shift();
        live[service] = staged[service];
        recent[service] = 0;
      },
      say: {
        en: [
          "releasing {service} to production",
          "a production release was triggered for {service}",
          "someone pressed the release button for {service}",
        ],
        zh: ["把{service}发布到生产环境", "{service}触发生产发布", "有人按下了{service}的发布按钮"],
      },
    }),
    event({
      name: { en: "rollback", zh: "回滚" },
      weight: 2,
      fields: { service },
      rule: {
        en: "Takes the top version off the rollback stack and makes it the production version. The current request count becomes 0. Refused only if the stack is empty, so a frozen service can roll back.",
        zh: "从回滚栈顶弹出一个版本号，作为生产版本号，当前请求数归0。仅当栈为空时拒绝，已冻结的服务也能回滚。",
      },
      allowed: ({ memory }, { service }) => memory[service].length > 0,
      apply({ live, recent, memory }, { service }) {
        live[service] = memory[service].pop() as number;
        recent[service] = 0;
      },
      say: {
        en: [
          "rolling back {service}",
          "the on-call engineer ordered a rollback of {service}",
          "rollback for {service}",
        ],
        zh: ["回滚{service}", "值班工程师下令回滚{service}", "{service}触发回滚"],
      },
    }),
    event({
      name: { en: "traffic", zh: "流量" },
      weight: 4,
      fields: { service, requests: { is: [5, 60], label: { en: "number of requests", zh: "请求数" } } },
      rule: {
        en: "Adds the number of requests to both the current request count and the lifetime request count. Never refused.",
        zh: "当前请求数和累计请求数都增加该请求数。从不拒绝。",
      },
      apply({ recent, served }, { service, requests }) {
        recent[service] += requests;
        served[service] += requests;
      },
      say: {
        en: [
          "traffic of {requests} requests reached {service}",
          "{service} saw a burst of traffic, {requests} requests",
          "traffic report for {service}, {requests} new requests",
        ],
        zh: [
          "{service}迎来一波流量，共{requests}个请求",
          "{requests}个请求的流量到达{service}",
          "流量报告：{service}新增{requests}个请求",
        ],
      },
    }),
    event({
      name: { en: "freeze", zh: "冻结" },
      weight: 0.8,
      fields: { service },
      rule: {
        en: "The service becomes frozen. Refused if it is frozen already.",
        zh: "服务变为已冻结。若本就已冻结则拒绝。",
      },
      allowed: ({ status }, { service }) => status[service] === UNFROZEN,
      apply({ status }, { service }) {
        status[service] = FROZEN;
      },
      say: {
        en: ["a freeze was called on {service}", "freezing {service}", "operations ordered a freeze of {service}"],
        zh: ["宣布冻结{service}", "对{service}执行冻结", "运维下令冻结{service}"],
      },
    }),
    event({
      name: { en: "thaw", zh: "解冻" },
      weight: 1.5,
      fields: { service },
      rule: {
        en: "The service becomes unfrozen. Refused unless it is frozen.",
        zh: "服务变为未冻结。若本就未冻结则拒绝。",
      },
      allowed: ({ status }, { service }) => status[service] === FROZEN,
      apply({ status }, { service }) {
        status[service] = UNFROZEN;
      },
      say: {
        en: ["a thaw was called on {service}", "thawing {service}", "operations ordered a thaw of {service}"],
        zh: ["宣布解冻{service}", "对{service}执行解冻", "运维下令解冻{service}"],
      },
    }),
  ],
  voids: {
    en: [
      "dry run, nothing was really done: {event}",
      "example from the runbook, not real: {event}",
      "fake message to test the chat bot: {event}",
    ],
    zh: ["模拟运行，并未真正执行：{event}", "运维手册里的示例，并非真实操作：{event}", "测试机器人用的假消息：{event}"],
  },
  noise: {
    en: [
      "someone asked whether {service} will be released next week",
      "the dashboard of {service} got {n} new charts",
      "the forecast says {service} might see {n} times the traffic next year",
      "the runbook for {service} was proofread",
    ],
    zh: [
      "有人问{service}下周会不会发布",
      "{service}的看板新增了{n}张图表",
      "据预测，{service}明年的流量可能是现在的{n}倍",
      "{service}的运维手册校对了一遍",
    ],
  },
});
