import { defineWorld, NONE } from "../declaration.ts";

const [CURRENT, STALE, MERGED] = [0, 1, 2];
const SMALL = 40;
const request = { is: "request", label: { en: "pull request", zh: "合并请求" } } as const;
const lines = (most: number) => ({ is: [2, most], label: { en: "number of lines", zh: "行数" } }) as const;

export const reviews = defineWorld({
  name: "reviews",
  theme: "software",
  summary: "approvals that a push clears, and merges that leave every other pull request stale",
  setting: {
    en: "This is the code review log of one repository. A pull request's approval count is the number of developers whose approval of it stands. Clearing its approvals makes that count 0 and its latest approver none. At the opening, the only approval that stands on a pull request is that of its latest approver, if it has one.",
    zh: "这是一个代码仓库的评审日志。合并请求的批准数是对它的批准仍然有效的开发者人数。清空批准后，批准数为0，最近批准人变为无。初始时，每个合并请求上仍然有效的批准只有其最近批准人的那一个（如果有）。",
  },
  entities: {
    request: {
      noun: ["pull request", "pull requests", "合并请求"],
      names: {
        en: "PR-Cache, PR-Login, PR-Parser, PR-Theme, PR-Upload, PR-Metrics, PR-Locale, PR-Router",
        zh: "缓存PR, 登录PR, 解析PR, 主题PR, 上传PR, 监控PR, 翻译PR, 路由PR",
      },
      count: [3, 3, 4, 5, 6],
    },
    developer: {
      noun: ["developer", "developers", "开发者"],
      names: {
        en: "Arjun, Beata, Caleb, Dina, Eitan, Fumi, Goran, Helga",
        zh: "小白, 小程, 小杜, 小范, 小郭, 小胡, 小江, 小陆",
      },
      count: [3, 4, 4, 5, 6],
    },
    status: {
      noun: ["status", "statuses", "状态"],
      names: { en: "current, stale, merged", zh: "最新, 已过时, 已合并" },
      count: "all",
    },
  },
  variables: {
    status: { of: "request", holds: "status", label: { en: "status", zh: "状态" }, start: CURRENT },
    author: { of: "request", holds: "developer", label: { en: "author", zh: "作者" }, start: [0, 2] },
    size: { of: "request", label: { en: "size", zh: "改动行数" }, start: [10, 50] },
    approvals: { of: "request", label: { en: "approval count", zh: "批准数" }, start: 0 },
    latest: { of: "request", holds: "developer", label: { en: "latest approver", zh: "最近批准人" }, start: NONE },
    merged: { of: "developer", label: { en: "merged total", zh: "累计合并行数" }, start: [0, 60] },
    reviewed: { of: "developer", label: { en: "reviewed total", zh: "累计评审行数" }, start: [0, 60] },
  },
  open({ author, approvals, latest }, rng) {
    for (const request of rng.sample([0, 1, 2], 2)) {
      latest[request] = (author[request] + rng.int(1, 2)) % 3;
      approvals[request] = 1;
    }
  },
  // One bit for each developer whose approval stands.
  memory: ({ latest }) => latest.map((developer) => (developer === NONE ? 0 : 1 << developer)),
  derive({ approvals, latest, memory }) {
    for (let request = 0; request < memory.length; request++) {
      approvals[request] = 0;
      for (let bits = memory[request]; bits > 0; bits >>= 1) approvals[request] += bits & 1;
      if (approvals[request] === 0) latest[request] = NONE;
    }
  },
  invariant: ({ status, author, memory }) =>
    memory.every((bits, request) => (status[request] === MERGED ? bits : bits & (1 << author[request])) === 0),
  events: (event) => [
    event({
      name: { en: "push", zh: "推送" },
      weight: 1.5,
      fields: { request, lines: lines(20) },
      rule: {
        en: "Adds the lines to the size, and clears the approvals. The status does not change. Refused if the pull request is merged.",
        zh: "改动行数增加该行数，并清空批准，状态不变。若合并请求已合并则拒绝。",
      },
      allowed: ({ status }, { request }) => status[request] !== MERGED,
      apply({ size, memory }, { request, lines }) {
        size[request] += lines;
        memory[request] = 0;
      },
      say: {
        en: [
          "a push of {lines} lines to {request}",
          "pushing {lines} more lines to {request}",
          "new push on {request}, {lines} lines",
        ],
        zh: ["向{request}推送{lines}行改动", "{request}有新的推送，共{lines}行", "推送：{request}，{lines}行"],
      },
    }),
    event({
      name: { en: "approval", zh: "批准" },
      weight: 5,
      fields: { request, reviewer: { is: "developer", label: { en: "reviewer", zh: "评审人" } } },
      rule: {
        en: "The reviewer's approval now stands, and the reviewer becomes the latest approver. The size is added to the reviewer's reviewed total. Refused if the pull request is merged, if the reviewer is its author, or if the reviewer's approval of it stands already. A stale one can be approved.",
        zh: "评审人的批准生效，评审人成为最近批准人，其累计评审行数增加该请求的改动行数。若合并请求已合并、评审人是其作者，或评审人对它已有仍然有效的批准，则拒绝。已过时的请求也可以批准。",
      },
      allowed: ({ status, author, memory }, { request, reviewer }) =>
        status[request] !== MERGED && author[request] !== reviewer && (memory[request] & (1 << reviewer)) === 0,
      apply({ size, latest, reviewed, memory }, { request, reviewer }) {
        memory[request] |= 1 << reviewer;
        latest[request] = reviewer;
        reviewed[reviewer] += size[request];
      },
      say: {
        en: [
          "{reviewer} clicked approve on {request}",
          "an approval of {request} came from {reviewer}",
          "{reviewer} submitted an approval for {request}",
        ],
        zh: ["{reviewer}在{request}上点了批准", "{request}收到{reviewer}的批准", "{reviewer}提交了对{request}的批准"],
      },
    }),
    event({
      name: { en: "merge", zh: "合并" },
      weight: 3,
      fields: { request },
      rule: {
        en: `Adds the size to the author's merged total. The pull request becomes merged and its approvals are cleared; it keeps its author and size. All other pull requests whose status is current become stale, and keep their approvals. Refused unless the pull request to be merged is current and has an approval count of at least 1, or at least 2 if its size is above ${SMALL}.`,
        zh: `作者的累计合并行数增加该请求的改动行数。该请求变为已合并并清空批准，作者和改动行数不变。其余请求中，状态为最新的全部变为已过时，但保留批准。只有待合并的请求状态为最新且批准数至少为1（改动行数大于${SMALL}时至少为2）才接受，否则拒绝。`,
      },
      allowed: ({ status, size, approvals }, { request }) =>
        status[request] === CURRENT && approvals[request] >= (size[request] > SMALL ? 2 : 1),
      apply({ status, author, size, merged, memory }, { request }) {
        merged[author[request]] += size[request];
        status[request] = MERGED;
        memory[request] = 0;
        for (let other = 0; other < status.length; other++) if (status[other] === CURRENT) status[other] = STALE;
      },
      say: {
        en: [
          "someone clicked merge on {request}",
          "a merge of {request} was triggered",
          "the bot went to merge {request}",
        ],
        zh: ["有人在{request}上点了合并", "{request}触发合并", "机器人尝试合并{request}"],
      },
    }),
    event({
      name: { en: "rebase", zh: "变基" },
      weight: 3,
      fields: { request },
      rule: {
        en: "The pull request becomes current, and keeps its approvals. Refused unless it is stale.",
        zh: "合并请求的状态变为最新，批准保留。状态不是已过时则拒绝。",
      },
      allowed: ({ status }, { request }) => status[request] === STALE,
      apply({ status }, { request }) {
        status[request] = CURRENT;
      },
      say: {
        en: ["rebasing {request}", "a rebase of {request} was triggered", "someone clicked rebase on {request}"],
        zh: ["对{request}执行变基", "{request}触发变基", "有人在{request}上点了变基"],
      },
    }),
    event({
      name: { en: "reopening", zh: "重开" },
      weight: 3,
      fields: {
        request,
        developer: { is: "developer", label: { en: "developer", zh: "开发者" } },
        lines: lines(55),
      },
      rule: {
        en: "Starts a new round of work: the pull request becomes current, the developer becomes its author, and the number of lines becomes its size. Refused unless it is merged.",
        zh: "开始新一轮改动：合并请求的状态变为最新，该开发者成为作者，改动行数变为该行数。状态不是已合并则拒绝。",
      },
      allowed: ({ status }, { request }) => status[request] === MERGED,
      apply({ status, author, size }, { request, developer, lines }) {
        status[request] = CURRENT;
        author[request] = developer;
        size[request] = lines;
      },
      say: {
        en: [
          "{developer} went to reopen {request} with {lines} lines",
          "reopening of {request} by {developer}, {lines} lines",
          "{developer} submitted {lines} lines to reopen {request}",
        ],
        zh: [
          "{developer}申请重开{request}，改动{lines}行",
          "重开{request}：{developer}，{lines}行",
          "{developer}带着{lines}行改动来重开{request}",
        ],
      },
    }),
  ],
  voids: {
    en: [
      "webhook test, not real: {event}",
      "made-up example from the onboarding guide: {event}",
      "simulation only, the repository was not touched: {event}",
    ],
    zh: ["通知接口测试，并非真实操作：{event}", "新人指南里的虚构示例：{event}", "仅为模拟，仓库未受影响：{event}"],
  },
  noise: {
    en: [
      "{developer} hopes to look at {request} tomorrow",
      "{developer} left {n} comments on {request}",
      "{developer} guesses that {request} could be {n} lines shorter",
      "the title of {request} was reworded",
    ],
    zh: [
      "{developer}打算明天看看{request}",
      "{developer}在{request}下留了{n}条评论",
      "{developer}觉得{request}也许还能精简{n}行",
      "{request}的标题改了措辞",
    ],
  },
});
