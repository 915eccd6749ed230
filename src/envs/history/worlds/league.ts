import { defineWorld, type State } from "../declaration.ts";

const [ELIGIBLE, SUSPENDED] = [0, 1];
const AWARDED_GOALS = 3;
const team = { is: "team", label: { en: "team", zh: "球队" } } as const;

function enter(
  { points, difference, run }: State<"points" | "difference" | "run">,
  team: number,
  margin: number,
): void {
  difference[team] += margin;
  if (margin >= 0) points[team] += margin > 0 ? 3 : 1;
  run[team] = margin < 0 ? 0 : run[team] + 1;
}

export const league = defineWorld({
  name: "league",
  theme: "sport",
  summary: "a league table fed by scores and forfeits, with bans that are served by forfeiting",
  setting: {
    en: "This is the log of a football league, where teams may meet any number of times. A win adds 3 to a team's points total, a draw 1 and a loss nothing. Each match adds the team's goals minus its opponent's goals to its goal difference. A win or a draw adds 1 to its unbeaten run, and a loss sets that to 0. A team's status is suspended while its remaining ban is above 0, and eligible otherwise.",
    zh: "这是一个足球联赛的日志，两队之间可以交手任意多次。胜一场积分加3，平一场加1，负不加分。每场比赛后，球队的净胜球增加本队进球数减对手进球数。获胜或打平，连续不败场数加1；告负则归0。球队的剩余禁赛场数大于0时，其状态为禁赛中，否则为可参赛。",
  },
  entities: {
    team: {
      noun: ["team", "teams", "球队"],
      names: {
        en: "Oakbridge, Pinehaven, Larkmead, Stonewick, Foxhollow, Reedmouth, Cloverton, Duskvale, Emberly, Gullport, Wrenfield",
        zh: "橡桥队, 松港队, 云雀队, 磐石队, 赤狐队, 芦湾队, 苜蓿队, 暮谷队, 星火队, 海鸥队, 飞燕队",
      },
      count: [4, 4, 5, 7, 9],
    },
    status: {
      noun: ["status", "statuses", "状态"],
      names: { en: "eligible, suspended", zh: "可参赛, 禁赛中" },
      count: "all",
    },
  },
  variables: {
    points: { of: "team", label: { en: "points total", zh: "积分" }, start: [4, 18] },
    difference: { of: "team", label: { en: "goal difference", zh: "净胜球" }, start: [-5, 5] },
    run: { of: "team", label: { en: "unbeaten run", zh: "连续不败场数" }, start: [0, 3] },
    ban: { of: "team", label: { en: "remaining ban", zh: "剩余禁赛场数" }, start: 0 },
    status: { of: "team", holds: "status", label: { en: "status", zh: "状态" }, start: ELIGIBLE },
  },
  open({ difference, ban }, rng) {
    // Goal differences in a real table add up to 0.
    difference[rng.int(0, difference.length - 1)] -= difference.reduce((total, goals) => total + goals);
    ban[rng.int(0, ban.length - 1)] = rng.int(0, 2);
  },
  derive({ status, ban }) {
    for (let team = 0; team < ban.length; team++) status[team] = ban[team] > 0 ? SUSPENDED : ELIGIBLE;
  },
  invariant: ({ points, ban }) => points.every((total, team) => total >= 0 && ban[team] >= 0),
  events: (event) => [
    event({
      name: { en: "result", zh: "赛果" },
      weight: 7,
      fields: {
        home: { is: "team", label: { en: "home team", zh: "主队" } },
        away: { is: "team", label: { en: "away team", zh: "客队" } },
        scored: { is: [0, 5], label: { en: "home score", zh: "主队进球数" } },
        conceded: { is: [0, 5], label: { en: "away score", zh: "客队进球数" } },
      },
      rule: {
        en: "Counts as a match for both teams. The team with more goals wins, and equal scores are a draw. Refused if either team is suspended.",
        zh: "两队各计一场比赛。进球多者胜，进球相同为平。若任一队禁赛中则拒绝。",
      },
      allowed: ({ ban }, { home, away }) => ban[home] === 0 && ban[away] === 0,
      apply(state, { home, away, scored, conceded }) {
        enter(state, home, scored - conceded);
        enter(state, away, conceded - scored);
      },
      say: {
        en: [
          "full time: {home} (home) {scored}, {away} (away) {conceded}",
          "{home} scored {scored} at home to {away}, who scored {conceded}",
          "result from {home}: the hosts got {scored} and the visitors {away} got {conceded}",
        ],
        zh: [
          "全场结束：主队{home}{scored}比{conceded}客队{away}",
          "{home}主场对阵{away}，主队进{scored}球，客队进{conceded}球",
          "赛果：{away}客场进{conceded}球，{home}主场进{scored}球",
        ],
      },
    }),
    event({
      name: { en: "forfeit", zh: "弃权" },
      weight: 2,
      fields: {
        loser: { is: "team", label: { en: "forfeiting team", zh: "弃权方" } },
        winner: { is: "team", label: { en: "opponent", zh: "对手" } },
      },
      rule: {
        en: `Counts as a match that the opponent wins by ${AWARDED_GOALS} goals to 0. If the forfeiting team is suspended, its remaining ban also falls by 1. Refused if the opponent is suspended.`,
        zh: `计为对手${AWARDED_GOALS}比0获胜的一场比赛。若弃权方禁赛中，其剩余禁赛场数还要减1。若对手禁赛中则拒绝。`,
      },
      allowed: ({ ban }, { winner }) => ban[winner] === 0,
      apply(state, { loser, winner }) {
        enter(state, winner, AWARDED_GOALS);
        enter(state, loser, -AWARDED_GOALS);
        if (state.ban[loser] > 0) state.ban[loser]--;
      },
      say: {
        en: [
          "{loser} forfeited a match against {winner}",
          "the referee reported a forfeit by {loser}, with {winner} as the opponent",
          "a match was forfeited to {winner} by {loser}",
        ],
        zh: [
          "{loser}在对{winner}的比赛中弃权",
          "裁判报告{loser}弃权，对手是{winner}",
          "对阵{winner}时，{loser}宣布弃权",
        ],
      },
    }),
    event({
      name: { en: "deduction", zh: "扣分" },
      weight: 2,
      fields: { team, size: { is: [1, 9], label: { en: "penalty", zh: "罚分" } } },
      rule: {
        en: "Takes the penalty from the team's points total, stopping at 0, whatever its status. Refused if the points total is 0 already.",
        zh: "球队的积分减去该罚分，最低减到0，不论其状态如何。若积分已是0则拒绝。",
      },
      allowed: ({ points }, { team }) => points[team] > 0,
      apply({ points }, { team, size }) {
        points[team] = Math.max(0, points[team] - size);
      },
      say: {
        en: [
          "{team} was handed a deduction of {size|point|points}",
          "the board ordered {size|point|points} deducted from {team}",
          "deduction for {team}: a penalty of {size|point|points}",
        ],
        zh: ["{team}被处以扣{size}分的处罚", "理事会下令扣{team}{size}分", "扣分通知：{team}，罚{size}分"],
      },
    }),
    event({
      name: { en: "suspension", zh: "禁赛" },
      fields: { team, matches: { is: [1, 3], label: { en: "number of matches", zh: "场数" } } },
      rule: {
        en: "The team's remaining ban becomes the number of matches. Refused if the team is suspended already.",
        zh: "球队的剩余禁赛场数变为该场数。若球队已在禁赛中则拒绝。",
      },
      allowed: ({ ban }, { team }) => ban[team] === 0,
      apply({ ban }, { team, matches }) {
        ban[team] = matches;
      },
      say: {
        en: [
          "{team} was suspended for {matches|match|matches}",
          "the board issued a suspension of {matches|match|matches} to {team}",
          "suspension notice: {team}, {matches|match|matches}",
        ],
        zh: ["{team}被禁赛{matches}场", "理事会对{team}开出禁赛{matches}场的罚单", "禁赛通知：{team}，{matches}场"],
      },
    }),
    event({
      name: { en: "reinstatement", zh: "解禁" },
      weight: 1.5,
      fields: { team },
      rule: {
        en: "The team's remaining ban becomes 0. Refused unless the team is suspended.",
        zh: "球队的剩余禁赛场数变为0。球队不在禁赛中则拒绝。",
      },
      allowed: ({ ban }, { team }) => ban[team] > 0,
      apply({ ban }, { team }) {
        ban[team] = 0;
      },
      say: {
        en: ["{team} was reinstated", "the appeals panel ordered {team} reinstated", "reinstatement notice for {team}"],
        zh: ["{team}获得解禁", "申诉委员会裁定为{team}解禁", "解禁通知：{team}"],
      },
    }),
  ],
  voids: {
    en: [
      "test of the results feed, not real: {event}",
      "from a video game, not the real league: {event}",
      "draft bulletin, never made official: {event}",
    ],
    zh: ["比分系统测试，并非真实消息：{event}", "出自电子游戏，并非真实联赛：{event}", "公告草稿，从未生效：{event}"],
  },
  noise: {
    en: [
      "a pundit tips {team} to take {n} points next month",
      "{team} unveiled a new kit",
      "fans are speculating about a ban for {team}",
      "{team} scored {n} goals in training",
    ],
    zh: [
      "评论员预测{team}下个月能拿{n}分",
      "{team}发布了新球衣",
      "球迷在猜{team}会不会被禁赛",
      "{team}在训练中进了{n}个球",
    ],
  },
});
