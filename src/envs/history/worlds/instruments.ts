import { defineWorld } from "../declaration.ts";

const [READY, LOCKED] = [0, 1];
const instrument = { is: "instrument", label: { en: "instrument", zh: "仪器" } } as const;

export const instruments = defineWorld({
  name: "instruments",
  theme: "science",
  summary: "instruments that drift with use, lock past a tolerance and copy each other's calibration",
  setting: {
    en: "This is the log of a measurement lab. An instrument is locked whenever its drift is above its tolerance, and ready otherwise.",
    zh: "这是一间计量实验室的日志。仪器的漂移量大于其容差时，状态为锁定，否则为可用。",
  },
  entities: {
    instrument: {
      noun: ["instrument", "instruments", "仪器"],
      names: {
        en: "Altair, Capella, Deneb, Mizar, Polaris, Rigel, Sirius, Spica, Vega, Antares",
        zh: "天枢, 天璇, 天玑, 天权, 玉衡, 开阳, 瑶光, 北辰, 织女, 天狼",
      },
      count: [3, 4, 5, 6, 8],
    },
    project: {
      noun: ["project", "projects", "项目"],
      names: {
        en: "Glacier, Monsoon, Prairie, Reef, Tundra, Volcano, Canyon",
        zh: "冰川项目, 季风项目, 草原项目, 珊瑚项目, 苔原项目, 火山项目, 峡谷项目",
      },
      count: [3, 3, 4, 5, 6],
    },
    status: {
      noun: ["status", "statuses", "状态"],
      names: { en: "ready, locked", zh: "可用, 锁定" },
      count: "all",
    },
  },
  variables: {
    rate: { of: "instrument", label: { en: "drift rate", zh: "漂移率" }, start: [1, 3], constant: true },
    tolerance: { of: "instrument", label: { en: "tolerance", zh: "容差" }, start: [15, 25], constant: true },
    drift: { of: "instrument", label: { en: "drift", zh: "漂移量" }, start: [0, 18] },
    status: { of: "instrument", holds: "status", label: { en: "status", zh: "状态" }, start: READY },
    booked: { of: "instrument", holds: "project", label: { en: "booked project", zh: "所属项目" }, start: [0, 2] },
    readings: { of: "project", label: { en: "reading total", zh: "累计读数次数" }, start: [0, 20] },
    error: { of: "project", label: { en: "error total", zh: "累计误差" }, start: [0, 30] },
  },
  derive({ drift, tolerance, status }) {
    for (let at = 0; at < drift.length; at++) status[at] = drift[at] > tolerance[at] ? LOCKED : READY;
  },
  invariant: ({ drift, booked }) => drift.every((now, instrument) => now >= 0 && booked[instrument] >= 0),
  events: (event) => [
    event({
      name: { en: "run", zh: "测量" },
      weight: 6,
      fields: { instrument, count: { is: [1, 7], label: { en: "number of readings", zh: "读数次数" } } },
      rule: {
        en: "The instrument's booked project adds the number of readings to its reading total, and adds the instrument's drift from before the run, once, to its error total. Then the drift grows by the number of readings times the drift rate, even past the tolerance. Refused if the instrument is locked before the run.",
        zh: "仪器所属项目的累计读数次数增加该读数次数，累计误差增加仪器测量前的漂移量（只加一次）。随后漂移量增加“读数次数乘以漂移率”，可以超过容差。若测量前仪器处于锁定状态则拒绝。",
      },
      allowed: ({ status }, { instrument }) => status[instrument] === READY,
      apply({ rate, drift, booked, readings, error }, { instrument, count }) {
        readings[booked[instrument]] += count;
        error[booked[instrument]] += drift[instrument];
        drift[instrument] += count * rate[instrument];
      },
      say: {
        en: [
          "a run of {count|reading|readings} on {instrument}",
          "{instrument} was asked for a run of {count|reading|readings}",
          "measurement run on {instrument}, {count|reading|readings}",
        ],
        zh: [
          "用{instrument}测量，读数{count}次",
          "{instrument}接到测量任务，共{count}次读数",
          "测量：{instrument}，{count}次读数",
        ],
      },
    }),
    event({
      name: { en: "calibration", zh: "校准" },
      weight: 2,
      fields: { instrument, reference: { is: "instrument", label: { en: "reference", zh: "基准仪器" } } },
      rule: {
        en: "The instrument's drift becomes the reference's drift plus 1, even if that is worse than before. The reference does not change. Refused only if the reference is locked.",
        zh: "该仪器的漂移量变为基准仪器的漂移量加1，即使比原来更大也是如此。基准仪器不变。仅当基准仪器处于锁定状态时拒绝。",
      },
      allowed: ({ status }, { reference }) => status[reference] === READY,
      apply({ drift }, { instrument, reference }) {
        drift[instrument] = drift[reference] + 1;
      },
      say: {
        en: [
          "calibrating {instrument} against {reference}",
          "calibration of {instrument}, with {reference} as the reference",
          "{reference} was chosen as the reference to calibrate {instrument}",
        ],
        zh: [
          "以{reference}为基准校准{instrument}",
          "校准{instrument}，基准仪器是{reference}",
          "{instrument}对照{reference}做校准",
        ],
      },
    }),
    event({
      name: { en: "knock", zh: "磕碰" },
      fields: { instrument, force: { is: [1, 9], label: { en: "force", zh: "力度" } } },
      rule: {
        en: "Adds the force to the drift. Never refused.",
        zh: "漂移量增加该力度。从不拒绝。",
      },
      apply({ drift }, { instrument, force }) {
        drift[instrument] += force;
      },
      say: {
        en: [
          "{instrument} took a knock of force {force}",
          "a trolley knocked {instrument}, force {force}",
          "the shock sensor on {instrument} shows a knock of force {force}",
        ],
        zh: [
          "{instrument}受到力度为{force}的磕碰",
          "推车磕碰到{instrument}，力度{force}",
          "{instrument}的震动传感器记下一次磕碰，力度{force}",
        ],
      },
    }),
    event({
      name: { en: "service", zh: "检修" },
      weight: 3,
      fields: { instrument },
      rule: {
        en: "The drift becomes 0. Refused unless the instrument is locked.",
        zh: "漂移量归0。仪器不处于锁定状态则拒绝。",
      },
      allowed: ({ status }, { instrument }) => status[instrument] === LOCKED,
      apply({ drift }, { instrument }) {
        drift[instrument] = 0;
      },
      say: {
        en: [
          "the technician came to service {instrument}",
          "a service was ordered for {instrument}",
          "service call for {instrument}",
        ],
        zh: ["技术员前来检修{instrument}", "{instrument}送去检修", "检修工单：{instrument}"],
      },
    }),
    event({
      name: { en: "booking", zh: "调配" },
      weight: 2,
      fields: { instrument, project: { is: "project", label: { en: "project", zh: "项目" } } },
      rule: {
        en: "The project becomes the instrument's booked project. Refused if it is that already, or if the instrument is locked.",
        zh: "仪器的所属项目变为该项目。若本就属于该项目，或仪器处于锁定状态，则拒绝。",
      },
      allowed: ({ status, booked }, { instrument, project }) =>
        status[instrument] === READY && booked[instrument] !== project,
      apply({ booked }, { instrument, project }) {
        booked[instrument] = project;
      },
      say: {
        en: [
          "{project} put in a booking for {instrument}",
          "booking {instrument} for {project}",
          "a booking of {instrument} came in from {project}",
        ],
        zh: [
          "把{instrument}调配给{project}",
          "{project}申请把{instrument}调配过来",
          "调配单：{instrument}转给{project}",
        ],
      },
    }),
  ],
  voids: {
    en: [
      "software simulation, not real: {event}",
      "practice entry by a trainee, never happened: {event}",
      "draft schedule, never carried out: {event}",
    ],
    zh: ["软件模拟，并非真实操作：{event}", "实习生的练习记录，从未发生：{event}", "排期草稿，从未执行：{event}"],
  },
  noise: {
    en: [
      "{project} may want {n} readings from {instrument} next month",
      "the manual for {instrument} has turned up",
      "{project} presented {n} slides at the group meeting",
      "someone asked how old {instrument} is",
    ],
    zh: [
      "{project}下个月可能想用{instrument}读数{n}次",
      "{instrument}的说明书找到了",
      "{project}在组会上讲了{n}页幻灯片",
      "有人问{instrument}用了多少年",
    ],
  },
});
