import { defineWorld, NONE, type State } from "../declaration.ts";

const [OPENS, CLOSES] = [9, 17];
const club = { is: "club", label: { en: "club", zh: "社团" } } as const;
const room = { is: "room", label: { en: "room", zh: "房间" } } as const;
const hour = { is: [OPENS, CLOSES - 1], label: { en: "hour", zh: "钟点" }, ordinal: true } as const;

function fits(
  { venue, start, length }: State<"venue" | "start" | "length">,
  club: number,
  room: number,
  from: number,
  hours: number,
): boolean {
  if (from + hours > CLOSES) return false;
  for (let other = 0; other < venue.length; other++) {
    if (other === club || venue[other] !== room) continue;
    if (start[other] < from + hours && from < start[other] + length[other]) return false;
  }
  return true;
}

export const rooms = defineWorld({
  name: "rooms",
  theme: "scheduling",
  summary: "bookings that occupy a span of hours in a room, and must not overlap",
  setting: {
    en: `This is the booking log for the standing timetable of a community centre. A booking stays until it is changed, and its hours have nothing to do with the times of the records. Each club has at most one booking, which runs in its booked room from its start hour to its start hour plus its booking length. A club with no booking has none as booked room, and 0 as start hour and booking length. A booking clashes if it would end after ${CLOSES}:00, or overlap another club's booking in the same room; one may start just as another ends. A room's booked time is the sum of the booking lengths in it.`,
    zh: `这是一家社区中心固定课表的预订日志。预订在被改动之前一直有效，其钟点与记录的时间无关。每个社团至多有一项预订：在所订房间，从开始钟点起，到开始钟点加预订时长为止。没有预订的社团，所订房间为无，开始钟点和预订时长都是0。若一项预订会在${CLOSES}点之后才结束，或与同一房间内其他社团的预订重叠，即为冲突；首尾相接不算重叠。房间的已订小时数是其中各项预订的预订时长之和。`,
  },
  entities: {
    club: {
      noun: ["club", "clubs", "社团"],
      names: {
        en: "Chess, Choir, Drama, Yoga, Pottery, Poetry, Robotics, Tango, Knitting, Debate, Origami",
        zh: "象棋社, 合唱团, 话剧社, 瑜伽社, 陶艺社, 诗社, 机器人社, 探戈社, 编织社, 辩论社, 折纸社",
      },
      count: [4, 5, 6, 7, 9],
    },
    room: {
      noun: ["room", "rooms", "房间"],
      names: { en: "Maple, Cedar, Willow, Birch, Aspen, Laurel", zh: "枫叶厅, 雪松厅, 垂柳厅, 白桦厅, 银杏厅, 月桂厅" },
      count: [3, 3, 3, 3, 4],
    },
  },
  variables: {
    venue: { of: "club", holds: "room", label: { en: "booked room", zh: "所订房间" }, start: NONE },
    start: { of: "club", label: { en: "start hour", zh: "开始钟点" }, ordinal: true, start: 0 },
    length: { of: "club", label: { en: "booking length", zh: "预订时长" }, start: 0 },
    billed: { of: "club", label: { en: "billed total", zh: "累计费用" }, start: [0, 40] },
    rate: { of: "room", label: { en: "hourly rate", zh: "每小时租金" }, start: [3, 9], constant: true },
    booked: { of: "room", label: { en: "booked time", zh: "已订小时数" }, start: 0 },
  },
  open({ venue, start, length }, rng) {
    // Each room takes one club in the morning and one in the afternoon, so none clash.
    for (let club = 0; club < Math.min(venue.length - 1, 6); club++) {
      venue[club] = club % 3;
      start[club] = OPENS + (club < 3 ? 0 : 4) + rng.int(0, 1);
      length[club] = rng.int(1, 3);
    }
  },
  derive({ venue, length, booked }) {
    booked.fill(0);
    for (let club = 0; club < venue.length; club++) if (venue[club] !== NONE) booked[venue[club]] += length[club];
  },
  invariant: (state) =>
    state.venue.every((room, club) => room === NONE || fits(state, club, room, state.start[club], state.length[club])),
  events: (event) => [
    event({
      name: { en: "booking", zh: "预订" },
      weight: 4,
      fields: { club, room, hour, hours: { is: [1, 4], label: { en: "number of hours", zh: "小时数" } } },
      rule: {
        en: "The room becomes the club's booked room, the hour its start hour, and the number of hours its booking length. Refused if the club has a booking already, or if the booking would clash.",
        zh: "该房间成为社团的所订房间，该钟点成为开始钟点，该小时数成为预订时长。若社团已有预订，或这项预订会冲突，则拒绝。",
      },
      allowed: (state, { club, room, hour, hours }) =>
        state.venue[club] === NONE && fits(state, club, room, hour, hours),
      apply({ venue, start, length }, { club, room, hour, hours }) {
        venue[club] = room;
        start[club] = hour;
        length[club] = hours;
      },
      say: {
        en: [
          "{club} booked {room} from {hour}:00 for {hours|hour|hours}",
          "new booking for {club}: {hours|hour|hours} in {room}, starting at {hour}:00",
          "please book {room} for {club} at {hour}:00, for {hours|hour|hours}",
        ],
        zh: [
          "{club}预订{room}，{hour}点起，共{hours}小时",
          "{club}的新预订：{room}，{hours}小时，{hour}点开始",
          "请给{club}订{room}，从{hour}点起用{hours}小时",
        ],
      },
    }),
    event({
      name: { en: "move", zh: "改订" },
      weight: 3,
      fields: { club, room, hour },
      rule: {
        en: "The room becomes the club's booked room and the hour its start hour; either or both may be as before. The booking length stays. Refused if the club has no booking, or if the moved booking would clash.",
        zh: "该房间成为社团的所订房间，该钟点成为开始钟点（两者都可以与原来相同），预订时长不变。若社团没有预订，或改订后会冲突，则拒绝。",
      },
      allowed: (state, { club, room, hour }) =>
        state.venue[club] !== NONE && fits(state, club, room, hour, state.length[club]),
      apply({ venue, start }, { club, room, hour }) {
        venue[club] = room;
        start[club] = hour;
      },
      say: {
        en: [
          "{club} moved to {room} at {hour}:00",
          "please move {club} to {hour}:00 in {room}",
          "move for {club}: {room}, starting at {hour}:00",
        ],
        zh: ["{club}改订到{room}，{hour}点开始", "请把{club}挪到{hour}点的{room}", "改订：{club}，{room}，{hour}点起"],
      },
    }),
    event({
      name: { en: "extension", zh: "延长" },
      weight: 2,
      fields: { club, hours: { is: [1, 3], label: { en: "number of hours", zh: "小时数" } } },
      rule: {
        en: "Adds the number of hours to the club's booking length; the start hour stays. Refused if the club has no booking, or if the longer booking would clash.",
        zh: "社团的预订时长增加该小时数，开始钟点不变。若社团没有预订，或延长后会冲突，则拒绝。",
      },
      allowed: (state, { club, hours }) =>
        state.venue[club] !== NONE &&
        fits(state, club, state.venue[club], state.start[club], state.length[club] + hours),
      apply({ length }, { club, hours }) {
        length[club] += hours;
      },
      say: {
        en: [
          "{club} extended by {hours|hour|hours}",
          "an extension of {hours|hour|hours} was entered for {club}",
          "please extend {club} by {hours|hour|hours}",
        ],
        zh: ["{club}延长{hours}小时", "为{club}登记延长{hours}小时", "请把{club}的时间延长{hours}小时"],
      },
    }),
    event({
      name: { en: "cancellation", zh: "退订" },
      weight: 2,
      fields: { club },
      rule: {
        en: "The club then has no booking. Its billed total stays. Refused if it had no booking.",
        zh: "社团不再有预订，累计费用不变。若本就没有预订则拒绝。",
      },
      allowed: ({ venue }, { club }) => venue[club] !== NONE,
      apply({ venue, start, length }, { club }) {
        venue[club] = NONE;
        start[club] = 0;
        length[club] = 0;
      },
      say: {
        en: ["{club} sent in a cancellation", "cancel any booking held by {club}", "cancellation form from {club}"],
        zh: ["{club}办理退订", "请为{club}退订房间", "收到{club}的退订单"],
      },
    }),
    event({
      name: { en: "billing", zh: "计费" },
      weight: 3,
      fields: { room },
      rule: {
        en: "Each club booked in the room adds its booking length times the room's hourly rate to its billed total, however recently it was last billed. The bookings stay. Refused if the room has no booking.",
        zh: "订了该房间的每个社团，累计费用各增加其预订时长乘以该房间的每小时租金，不论上次计费是何时。各项预订不变。若该房间没有任何预订则拒绝。",
      },
      allowed: ({ booked }, { room }) => booked[room] > 0,
      apply({ venue, length, rate, billed }, { room }) {
        for (let club = 0; club < venue.length; club++) {
          if (venue[club] === room) billed[club] += length[club] * rate[room];
        }
      },
      say: {
        en: ["the office ran the billing for {room}", "billing run for {room}", "bill any clubs booked in {room}"],
        zh: ["办公室对{room}进行计费", "{room}计费一次", "请向订了{room}的社团计费"],
      },
    }),
  ],
  voids: {
    en: [
      "demo of the booking system, not real: {event}",
      "practice entry by a trainee, not real: {event}",
      "pencilled draft, never submitted: {event}",
    ],
    zh: ["预订系统演示，并非真实操作：{event}", "实习生练手，并非真实业务：{event}", "铅笔草稿，从未提交：{event}"],
  },
  noise: {
    en: [
      "{club} is wondering whether {room} would suit it better",
      "{club} expects {n} new members",
      "{room} got {n} new chairs",
      "there is a rumour that {club} may cancel",
    ],
    zh: ["{club}在想{room}会不会更合适", "{club}预计会来{n}名新成员", "{room}添了{n}把椅子", "听说{club}可能要退订"],
  },
});
