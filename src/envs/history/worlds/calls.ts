import { defineWorld, NONE, type State } from "../declaration.ts";

const LONGEST = 4;
const caller = { is: "caller", label: { en: "caller", zh: "来电人" } } as const;
const queue = { is: "queue", label: { en: "queue", zh: "队列" } } as const;

type Lines = State<"line" | "position" | "size">;

function leave({ line, position }: Lines, caller: number): void {
  for (let other = 0; other < line.length; other++) {
    if (line[other] === line[caller] && position[other] > position[caller]) position[other]--;
  }
  line[caller] = NONE;
  position[caller] = 0;
}

function join({ line, position, size }: Lines, caller: number, queue: number): void {
  line[caller] = queue;
  position[caller] = size[queue] + 1;
}

export const calls = defineWorld({
  name: "calls",
  theme: "support",
  summary: "first-in-first-out call queues, where an answer goes to whoever is at the front",
  setting: {
    en: "This is the log of a call centre. In each queue, position number 1 is the front, 2 is next, and so on. A caller in no queue has none as current queue, and position number 0. Whenever a caller leaves a queue, the position number of everyone behind falls by 1. A queue's length is the number of callers in it. Waiting time and talk time are running totals in minutes that only answers add to; the times of the records play no part in them.",
    zh: "这是一个呼叫中心的日志。每个队列中，排位号1是队首，2是下一位，依此类推。不在任何队列中的来电人，所在队列为无，排位号为0。每当有人离开队列，排在其后的人排位号各减1。队列的排队人数就是其中来电人的数量。累计等待时长和累计通话时长以分钟计，只因接听而增加，与记录的时间无关。",
  },
  entities: {
    caller: {
      noun: ["caller", "callers", "来电人"],
      names: {
        en: "Alma, Boris, Celia, Dario, Edith, Felix, Gemma, Hamid, Irene, Jasper, Kira, Lorenzo",
        zh: "张先生, 刘女士, 杨先生, 黄女士, 徐先生, 朱女士, 马先生, 胡女士, 郭先生, 林女士, 罗先生, 梁女士",
      },
      count: [5, 6, 7, 8, 10],
    },
    queue: {
      noun: ["queue", "queues", "队列"],
      names: {
        en: "Billing, Repairs, Sales, Returns, Complaints, Bookings",
        zh: "账单专线, 报修专线, 销售专线, 退货专线, 投诉专线, 预约专线",
      },
      count: [3, 3, 3, 3, 4],
    },
  },
  variables: {
    line: { of: "caller", holds: "queue", label: { en: "current queue", zh: "所在队列" }, start: NONE },
    position: { of: "caller", label: { en: "position number", zh: "排位号" }, ordinal: true, start: 0 },
    waited: { of: "caller", label: { en: "waiting time", zh: "累计等待时长" }, start: [0, 20] },
    talked: { of: "caller", label: { en: "talk time", zh: "累计通话时长" }, start: [0, 20] },
    size: { of: "queue", label: { en: "length", zh: "排队人数" }, start: 0 },
  },
  open({ line, position, size }, rng) {
    // Two queues share the callers, so that the order matters from the first event.
    const busy = rng.sample([...size.keys()], 2);
    const waiting = rng.sample([...line.keys()], Math.min(line.length - 1, 6));
    for (const [index, caller] of waiting.entries()) {
      line[caller] = busy[index % 2];
      position[caller] = ++size[line[caller]];
    }
  },
  derive({ line, size }) {
    size.fill(0);
    for (const queue of line) if (queue !== NONE) size[queue]++;
  },
  invariant: ({ line, position, size }) =>
    line.every((queue, caller) =>
      queue === NONE
        ? position[caller] === 0
        : position[caller] >= 1 && position[caller] <= size[queue] && size[queue] <= LONGEST,
    ),
  events: (event) => [
    event({
      name: { en: "call", zh: "呼入" },
      weight: 6,
      fields: { caller, queue },
      rule: {
        en: `The caller joins the back of the queue. Refused if the caller is in any queue already, or if the queue's length is ${LONGEST}.`,
        zh: `来电人排到该队列末尾。若其已在任一队列中，或该队列的排队人数已是${LONGEST}，则拒绝。`,
      },
      allowed: ({ line, size }, { caller, queue }) => line[caller] === NONE && size[queue] < LONGEST,
      apply: (state, { caller, queue }) => join(state, caller, queue),
      say: {
        en: ["{caller} called {queue}", "incoming call for {queue} from {caller}", "{caller} dialled the {queue} line"],
        zh: ["{caller}拨打{queue}", "{queue}有来自{caller}的呼入", "{caller}打电话到{queue}"],
      },
    }),
    event({
      name: { en: "answer", zh: "接听" },
      weight: 3,
      fields: { queue, minutes: { is: [2, 20], label: { en: "duration", zh: "时长" } } },
      rule: {
        en: "The caller at the front of the queue adds the duration to their talk time and leaves the queue at once. Everyone else in that queue adds the duration to their waiting time. Refused if the queue is empty.",
        zh: "该队列队首的来电人累计通话时长增加该时长，并立即离开队列；该队列中其余每人的累计等待时长各增加该时长。若队列为空则拒绝。",
      },
      allowed: ({ size }, { queue }) => size[queue] > 0,
      apply(state, { queue, minutes }) {
        const { line, position, talked, waited } = state;
        let front = NONE;
        for (let caller = 0; caller < line.length; caller++) {
          if (line[caller] !== queue) continue;
          if (position[caller] === 1) front = caller;
          else waited[caller] += minutes;
        }
        talked[front] += minutes;
        leave(state, front);
      },
      say: {
        en: [
          "{queue} answered its next call, for {minutes} minutes",
          "an operator logged an answer of {minutes} minutes in {queue}",
          "answer in {queue}, duration {minutes} minutes",
        ],
        zh: [
          "{queue}接听下一通电话，时长{minutes}分钟",
          "坐席在{queue}登记了一次{minutes}分钟的接听",
          "接听：{queue}，{minutes}分钟",
        ],
      },
    }),
    event({
      name: { en: "priority jump", zh: "优先插队" },
      weight: 2,
      fields: { caller, places: { is: [1, 3], label: { en: "number of places", zh: "申请位数" } } },
      rule: {
        en: "The caller moves forward in their queue by the number of places, or to the front if fewer callers are ahead. The position number of each caller who is passed rises by 1. Refused if the caller is in no queue, or at the front already.",
        zh: "来电人在所在队列中按申请位数前移；前面的人不够则移到队首。被越过的人排位号各加1。若其不在任何队列中，或已在队首，则拒绝。",
      },
      allowed: ({ position }, { caller }) => position[caller] > 1,
      apply({ line, position }, { caller, places }) {
        const from = position[caller];
        const to = Math.max(1, from - places);
        for (let other = 0; other < line.length; other++) {
          if (line[other] === line[caller] && position[other] >= to && position[other] < from) position[other]++;
        }
        position[caller] = to;
      },
      say: {
        en: [
          "{caller} was given a priority jump of {places|place|places}",
          "priority: move {caller} forward {places|place|places}",
          "the supervisor ordered a jump of {places|place|places} for {caller}",
        ],
        zh: [
          "给{caller}优先插队，申请前移{places}位",
          "加急：请把{caller}往前提{places}位",
          "主管下令让{caller}插队{places}位",
        ],
      },
    }),
    event({
      name: { en: "transfer", zh: "转接" },
      weight: 2,
      fields: { caller, queue: { is: "queue", label: { en: "new queue", zh: "转入队列" } } },
      rule: {
        en: `The caller leaves their current queue and joins the back of the new queue. Refused if the caller is in no queue or in the new queue already, or if the new queue's length is ${LONGEST}.`,
        zh: `来电人离开所在队列，排到转入队列的末尾。若其不在任何队列中、已在转入队列中，或转入队列的排队人数已是${LONGEST}，则拒绝。`,
      },
      allowed: ({ line, size }, { caller, queue }) =>
        line[caller] !== NONE && line[caller] !== queue && size[queue] < LONGEST,
      apply(state, { caller, queue }) {
        leave(state, caller);
        join(state, caller, queue);
      },
      say: {
        en: [
          "{caller} was transferred to {queue}",
          "please transfer {caller} to {queue}",
          "transfer to {queue} for {caller}",
        ],
        zh: ["{caller}被转接到{queue}", "请把{caller}转到{queue}", "转接：{caller}，转入{queue}"],
      },
    }),
    event({
      name: { en: "hang-up", zh: "挂断" },
      fields: { caller },
      rule: {
        en: "The caller leaves their current queue. Refused if the caller is in no queue.",
        zh: "来电人离开所在队列。若其不在任何队列中则拒绝。",
      },
      allowed: ({ line }, { caller }) => line[caller] !== NONE,
      apply: (state, { caller }) => leave(state, caller),
      say: {
        en: ["{caller} hung up", "the switchboard shows a hang-up by {caller}", "hang-up signal from {caller}"],
        zh: ["{caller}挂断了电话", "总机显示{caller}挂断", "收到{caller}的挂断信号"],
      },
    }),
  ],
  voids: {
    en: [
      "switchboard test, not a real call: {event}",
      "role-play for trainees, not real: {event}",
      "simulated traffic only: {event}",
    ],
    zh: ["总机测试，并非真实来电：{event}", "新人模拟练习，并非真实情况：{event}", "仅为模拟话务：{event}"],
  },
  noise: {
    en: [
      "{caller} wrote by email to ask when {queue} is least busy",
      "the manager of {queue} would like calls to be {n} minutes shorter",
      "{queue} has new hold music",
      "someone wondered whether {caller} deserves priority",
    ],
    zh: [
      "{caller}发邮件问{queue}什么时候最空",
      "{queue}的经理希望每通电话能缩短{n}分钟",
      "{queue}换了等候音乐",
      "有人在琢磨{caller}该不该优先",
    ],
  },
});
