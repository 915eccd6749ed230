import { defineWorld } from "../declaration.ts";

const [ONLINE, ISOLATED] = [0, 1];
const ALARM = 25;
const TOP_PATCH = 5;
const PATCHES_LOST = 2;
const host = { is: "host", label: { en: "host", zh: "主机" } } as const;

export const incidents = defineWorld({
  name: "incidents",
  theme: "security",
  summary: "malware that spreads over connections, unless isolation or patching stops it",
  setting: {
    en: "This is the log of a security team. A host is infected while its malware strength is above 0.",
    zh: "这是一个安全团队的日志。主机的病毒强度大于0即为已感染。",
  },
  entities: {
    host: {
      noun: ["host", "hosts", "主机"],
      names: {
        en: "Aspen, Birch, Cedar, Elm, Hazel, Juniper, Larch, Maple, Rowan, Spruce, Willow",
        zh: "白杨, 白桦, 雪松, 榆树, 榛树, 刺柏, 银杏, 红枫, 花楸, 云杉, 垂柳",
      },
    },
    status: {
      noun: ["network status", "network statuses", "网络状态"],
      names: { en: "online, isolated", zh: "在线, 已隔离" },
      count: "all",
    },
  },
  variables: {
    status: { of: "host", holds: "status", label: { en: "network status", zh: "网络状态" }, start: ONLINE },
    score: { of: "host", label: { en: "alert score", zh: "告警分" }, start: [0, 18] },
    patch: { of: "host", label: { en: "patch level", zh: "补丁级别" }, ordinal: true, start: [0, 4] },
    malware: { of: "host", label: { en: "malware strength", zh: "病毒强度" }, start: 0 },
    leaked: { of: "host", label: { en: "leaked total", zh: "累计泄露量" }, start: [0, 30] },
  },
  open({ malware }, rng) {
    malware[rng.int(0, malware.length - 1)] = rng.int(3, 6);
  },
  invariant: ({ status, score, patch }) =>
    status.every(
      (now, host) => (now === ISOLATED || score[host] < ALARM) && patch[host] >= 0 && patch[host] <= TOP_PATCH,
    ),
  events: (event) => [
    event({
      name: { en: "alert", zh: "告警" },
      weight: 4,
      fields: { host, severity: { is: [1, 9], label: { en: "severity", zh: "严重度" } } },
      rule: {
        en: `Adds the severity to the alert score, or twice the severity if the host is infected. If the alert score is then ${ALARM} or more, the host becomes isolated. Refused if the host is isolated already.`,
        zh: `告警分增加该严重度；若主机已感染，则增加严重度的两倍。此后告警分若达到或超过${ALARM}，主机变为已隔离。若主机本就已隔离则拒绝。`,
      },
      allowed: ({ status }, { host }) => status[host] === ONLINE,
      apply({ status, score, malware }, { host, severity }) {
        score[host] += malware[host] > 0 ? 2 * severity : severity;
        if (score[host] >= ALARM) status[host] = ISOLATED;
      },
      say: {
        en: [
          "an alert of severity {severity} came in for {host}",
          "the monitor raised an alert on {host}, severity {severity}",
          "alert on {host} with severity {severity}",
        ],
        zh: [
          "收到{host}的告警，严重度{severity}",
          "监控系统对{host}发出严重度为{severity}的告警",
          "告警：{host}，严重度{severity}",
        ],
      },
    }),
    event({
      name: { en: "attack", zh: "攻击" },
      weight: 2,
      fields: { host, strength: { is: [1, 7], label: { en: "strength", zh: "强度" } } },
      rule: {
        en: "The host's malware strength becomes the strength. Refused unless the host is online and the strength is above both its patch level and its malware strength.",
        zh: "主机的病毒强度变为该强度。若主机已隔离，或该强度没有同时高于其补丁级别和病毒强度，则拒绝。",
      },
      allowed: ({ status, patch, malware }, { host, strength }) =>
        status[host] === ONLINE && strength > patch[host] && strength > malware[host],
      apply({ malware }, { host, strength }) {
        malware[host] = strength;
      },
      say: {
        en: [
          "an attack of strength {strength} was aimed at {host}",
          "{host} came under attack, at strength {strength}",
          "outside attack on {host}, strength {strength}",
        ],
        zh: [
          "有人对{host}发起强度为{strength}的攻击",
          "{host}遭到攻击，强度{strength}",
          "外部攻击：目标{host}，强度{strength}",
        ],
      },
    }),
    event({
      name: { en: "connection", zh: "连接" },
      weight: 5,
      fields: {
        source: { is: "host", label: { en: "source", zh: "源主机" } },
        target: { is: "host", label: { en: "target", zh: "目标主机" } },
        size: { is: [2, 40], label: { en: "data size", zh: "数据量" } },
      },
      rule: {
        en: "If the source is infected, adds the data size to the source's leaked total. If the source's malware strength is above both the target's patch level and the target's malware strength, the target's malware strength becomes that of the source. Nothing spreads the other way. Refused only if either host is isolated.",
        zh: "若源主机已感染，源主机的累计泄露量增加该数据量。若源主机的病毒强度同时高于目标主机的补丁级别和病毒强度，目标主机的病毒强度变为与源主机相同。病毒不会反向传播。仅当任一方已隔离时拒绝。",
      },
      allowed: ({ status }, { source, target }) => status[source] === ONLINE && status[target] === ONLINE,
      apply({ patch, malware, leaked }, { source, target, size }) {
        if (malware[source] > 0) leaked[source] += size;
        if (malware[source] > patch[target] && malware[source] > malware[target]) malware[target] = malware[source];
      },
      say: {
        en: [
          "{source} requested a connection to {target} to send {size} MB",
          "connection from {source} to {target}, {size} MB",
          "{target} got a {size} MB connection request from {source}",
        ],
        zh: [
          "{source}请求连接{target}，要发送{size}MB",
          "从{source}到{target}的连接，数据量{size}MB",
          "{target}收到来自{source}的连接请求，数据量{size}MB",
        ],
      },
    }),
    event({
      name: { en: "patch", zh: "打补丁" },
      weight: 2,
      fields: { host },
      rule: {
        en: `Adds 1 to the patch level. It removes no malware. Refused if the patch level is ${TOP_PATCH} already.`,
        zh: `补丁级别加1，不会清除已有的病毒。若补丁级别已是${TOP_PATCH}则拒绝。`,
      },
      allowed: ({ patch }, { host }) => patch[host] < TOP_PATCH,
      apply({ patch }, { host }) {
        patch[host]++;
      },
      say: {
        en: ["a patch was pushed to {host}", "the patch job ran against {host}", "patching {host}"],
        zh: ["向{host}推送补丁", "对{host}执行打补丁任务", "给{host}打补丁"],
      },
    }),
    event({
      name: { en: "isolation", zh: "隔离" },
      weight: 0.5,
      fields: { host },
      rule: {
        en: "The host becomes isolated. Refused if it is isolated already.",
        zh: "主机变为已隔离。若本就已隔离则拒绝。",
      },
      allowed: ({ status }, { host }) => status[host] === ONLINE,
      apply({ status }, { host }) {
        status[host] = ISOLATED;
      },
      say: {
        en: ["the order went out to isolate {host}", "manual isolation of {host}", "isolating {host} as a precaution"],
        zh: ["下令隔离{host}", "手动隔离{host}", "为防万一，隔离{host}"],
      },
    }),
    event({
      name: { en: "clean-up", zh: "清理" },
      weight: 3,
      fields: { host },
      rule: {
        en: `The malware strength and the alert score become 0, the patch level falls by ${PATCHES_LOST} but not below 0, and the host becomes online. Refused unless the host is isolated.`,
        zh: `病毒强度和告警分都归0，补丁级别减${PATCHES_LOST}（最低为0），主机变为在线。若主机未被隔离则拒绝。`,
      },
      allowed: ({ status }, { host }) => status[host] === ISOLATED,
      apply({ status, score, patch, malware }, { host }) {
        malware[host] = 0;
        score[host] = 0;
        patch[host] = Math.max(0, patch[host] - PATCHES_LOST);
        status[host] = ONLINE;
      },
      say: {
        en: ["a clean-up was ordered for {host}", "running the clean-up on {host}", "clean-up job for {host}"],
        zh: ["下令清理{host}", "对{host}执行清理", "清理任务：{host}"],
      },
    }),
  ],
  voids: {
    en: [
      "tabletop exercise, not real: {event}",
      "made-up record to test the dashboard: {event}",
      "training example that never happened: {event}",
    ],
    zh: ["桌面推演，并非真实事件：{event}", "用于测试看板的虚构记录：{event}", "培训示例，从未发生：{event}"],
  },
  noise: {
    en: [
      "someone asked whether {host} should be isolated next week",
      "the audit report on {host} runs to {n} pages",
      "{host} got a new asset tag",
      "the team is debating whether {host} needs {n} more sensors",
    ],
    zh: [
      "有人问下周要不要隔离{host}",
      "{host}的审计报告有{n}页",
      "{host}换了新的资产标签",
      "团队在讨论{host}要不要再加{n}个探针",
    ],
  },
});
