import { defineWorld, NONE } from "../declaration.ts";

const MOST_HOURS = 16;
const MOST_FATIGUE = 30;
const TOO_TIRED = 20;
const shift = { is: "shift", label: { en: "shift", zh: "班次" } } as const;
const worker = { is: "worker", label: { en: "worker", zh: "员工" } } as const;

export const shifts = defineWorld({
  name: "shifts",
  theme: "scheduling",
  summary: "a rota with swaps and a cap on hours, where work tires whoever holds the shift",
  setting: {
    en: "This is the rota log of a hotel. Shifts recur: each keeps its holder until an event changes that, and can be worked any number of times. Shifts never clash. A worker's rostered time is the sum of the lengths of the shifts that the worker holds. All durations are in hours, and the times of the records play no part in them or in fatigue.",
    zh: "这是一家酒店的排班日志。班次是循环的：当班人在被事件改动之前保持不变，同一班次可以出勤任意多次，各班次互不冲突。员工的排班工时是由其担任当班人的各班次的标准时长之和。时长均以小时计；时长和疲劳值都与记录的时间无关。",
  },
  entities: {
    worker: {
      noun: ["worker", "workers", "员工"],
      names: {
        en: "Anouk, Bashir, Carmen, Denis, Esme, Fabio, Gwen, Henrik",
        zh: "阿芳, 阿强, 阿珍, 阿明, 阿兰, 阿伟, 阿秀, 阿杰",
      },
      count: [3, 3, 4, 5, 6],
    },
    shift: {
      noun: ["shift", "shifts", "班次"],
      names: {
        en: "Reception, Kitchen, Laundry, Lobby, Garage, Pool, Bar, Garden, Spa, Gym, Terrace, Cloakroom",
        zh: "前台班, 厨房班, 洗衣班, 大堂班, 车库班, 泳池班, 酒吧班, 花园班, 水疗班, 健身班, 露台班, 寄存班",
      },
      count: [4, 5, 6, 8, 10],
    },
  },
  variables: {
    rostered: { of: "worker", label: { en: "rostered time", zh: "排班工时" }, start: 0 },
    fatigue: { of: "worker", label: { en: "fatigue", zh: "疲劳值" }, start: [3, 18] },
    worked: { of: "worker", label: { en: "time worked", zh: "累计工时" }, start: [0, 30] },
    length: { of: "shift", label: { en: "length", zh: "标准时长" }, start: [3, 8], constant: true },
    holder: { of: "shift", holds: "worker", label: { en: "holder", zh: "当班人" }, start: NONE },
  },
  open({ holder, rostered }, rng) {
    // Two shifts each can never pass the cap.
    for (const [index, shift] of rng.shuffle([...holder.keys()]).entries()) holder[shift] = index % rostered.length;
  },
  derive({ holder, length, rostered }) {
    rostered.fill(0);
    for (let shift = 0; shift < holder.length; shift++) {
      if (holder[shift] !== NONE) rostered[holder[shift]] += length[shift];
    }
  },
  invariant: ({ rostered, fatigue }) =>
    rostered.every((hours, worker) => hours <= MOST_HOURS && fatigue[worker] >= 0 && fatigue[worker] <= MOST_FATIGUE),
  events: (event) => [
    event({
      name: { en: "attendance", zh: "出勤" },
      weight: 4,
      fields: { shift, overtime: { is: [0, 4], label: { en: "overtime", zh: "加班时长" } } },
      rule: {
        en: `The shift's holder adds its length plus the overtime to their time worked, and its length plus twice the overtime to their fatigue. Refused if the shift has no holder, or if the holder's fatigue would exceed ${MOST_FATIGUE}.`,
        zh: `该班次当班人的累计工时增加标准时长与加班时长之和，疲劳值增加标准时长再加两倍的加班时长。若该班次没有当班人，或当班人的疲劳值会超过${MOST_FATIGUE}，则拒绝。`,
      },
      allowed: ({ holder, fatigue, length }, { shift, overtime }) =>
        holder[shift] !== NONE && fatigue[holder[shift]] + length[shift] + 2 * overtime <= MOST_FATIGUE,
      apply({ holder, fatigue, worked, length }, { shift, overtime }) {
        worked[holder[shift]] += length[shift] + overtime;
        fatigue[holder[shift]] += length[shift] + 2 * overtime;
      },
      say: {
        en: [
          "the {shift} shift was worked, with {overtime|hour|hours} of overtime",
          "attendance on the {shift} shift, overtime {overtime|hour|hours}",
          "time card for the {shift} shift: attended, plus {overtime|hour|hours} of overtime",
        ],
        zh: [
          "{shift}出勤一次，加班{overtime}小时",
          "{shift}登记出勤，加班时长{overtime}小时",
          "考勤卡：{shift}出勤，另加班{overtime}小时",
        ],
      },
    }),
    event({
      name: { en: "rest", zh: "休息" },
      weight: 4,
      fields: { worker, hours: { is: [4, 16], label: { en: "duration", zh: "休息时长" } } },
      rule: {
        en: "Takes the duration from the worker's fatigue at once, stopping at 0. Refused if the fatigue is 0 already.",
        zh: "员工的疲劳值立即减去休息时长，最低减到0。若疲劳值已是0则拒绝。",
      },
      allowed: ({ fatigue }, { worker }) => fatigue[worker] > 0,
      apply({ fatigue }, { worker, hours }) {
        fatigue[worker] = Math.max(0, fatigue[worker] - hours);
      },
      say: {
        en: [
          "{worker} rested for {hours} hours",
          "a rest of {hours} hours was logged for {worker}",
          "{worker} took {hours} hours of rest",
        ],
        zh: ["{worker}休息了{hours}小时", "为{worker}登记休息{hours}小时", "{worker}轮休，休息{hours}小时"],
      },
    }),
    event({
      name: { en: "cover", zh: "顶班" },
      weight: 3,
      fields: { shift, worker },
      rule: {
        en: `The worker becomes the shift's holder, in place of any other. Refused if the worker holds it already, if the worker's fatigue is ${TOO_TIRED} or more, or if the worker's rostered time would exceed ${MOST_HOURS}.`,
        zh: `该员工成为该班次的当班人（取代原当班人）。若该员工本就是当班人、疲劳值不低于${TOO_TIRED}，或排班工时会超过${MOST_HOURS}，则拒绝。`,
      },
      allowed: ({ holder, fatigue, rostered, length }, { shift, worker }) =>
        holder[shift] !== worker && fatigue[worker] < TOO_TIRED && rostered[worker] + length[shift] <= MOST_HOURS,
      apply({ holder }, { shift, worker }) {
        holder[shift] = worker;
      },
      say: {
        en: [
          "{worker} signed up to cover the {shift} shift",
          "cover for the {shift} shift: {worker}",
          "the manager put {worker} down as cover for the {shift} shift",
        ],
        zh: ["{worker}登记顶{shift}", "{shift}的顶班人：{worker}", "经理安排{worker}顶{shift}"],
      },
    }),
    event({
      name: { en: "swap", zh: "换班" },
      weight: 2,
      fields: {
        first: { is: "shift", label: { en: "first-named shift", zh: "先提到的班次" } },
        second: { is: "shift", label: { en: "second-named shift", zh: "后提到的班次" } },
      },
      rule: {
        en: `The two shifts exchange holders, whatever their fatigue. Refused if either shift has no holder, if both have the same holder, or if either holder's rostered time would exceed ${MOST_HOURS} after the exchange.`,
        zh: `两个班次互换当班人，不看疲劳值。若任一班次没有当班人、两个班次的当班人相同，或互换后任一人的排班工时会超过${MOST_HOURS}，则拒绝。`,
      },
      allowed({ holder, rostered, length }, { first, second }) {
        const gain = length[second] - length[first];
        return (
          holder[first] !== NONE &&
          holder[second] !== NONE &&
          holder[first] !== holder[second] &&
          rostered[holder[first]] + gain <= MOST_HOURS &&
          rostered[holder[second]] - gain <= MOST_HOURS
        );
      },
      apply({ holder }, { first, second }) {
        const before = holder[first];
        holder[first] = holder[second];
        holder[second] = before;
      },
      say: {
        en: [
          "the {first} and {second} shifts were swapped",
          "swap the {first} shift with the {second} shift",
          "a swap form came in for {first} and {second}",
        ],
        zh: ["{first}与{second}换班", "请把{first}和{second}的人对调", "收到换班单：{first}换{second}"],
      },
    }),
    event({
      name: { en: "drop", zh: "退班" },
      fields: { shift },
      rule: {
        en: "The shift's holder becomes none. Refused if it has no holder.",
        zh: "该班次的当班人变为无。若本就没有当班人则拒绝。",
      },
      allowed: ({ holder }, { shift }) => holder[shift] !== NONE,
      apply({ holder }, { shift }) {
        holder[shift] = NONE;
      },
      say: {
        en: [
          "the {shift} shift was dropped",
          "a drop notice came in for the {shift} shift",
          "drop whoever holds the {shift} shift from it",
        ],
        zh: ["{shift}办理退班", "收到{shift}的退班通知", "退班：请把{shift}空出来"],
      },
    }),
  ],
  voids: {
    en: [
      "draft rota, never put into effect: {event}",
      "test of the time clock, not real: {event}",
      "made-up example for the staff handbook: {event}",
    ],
    zh: ["排班草稿，从未生效：{event}", "打卡机测试，并非真实情况：{event}", "员工手册里虚构的示例：{event}"],
  },
  noise: {
    en: [
      "{worker} asked what the {shift} shift is like",
      "{worker} dreams of taking {n} days off next year",
      "the {shift} shift got a new checklist",
      "there is talk of {worker} covering the {shift} shift one day",
    ],
    zh: [
      "{worker}打听{shift}累不累",
      "{worker}盼着明年能休{n}天假",
      "{shift}换了新的检查表",
      "有传言说{worker}以后也许会顶{shift}",
    ],
  },
});
