import { defineWorld } from "../declaration.ts";

const [FIT, INJURED] = [0, 1];
const REACH = 2;
const player = { is: "player", label: { en: "player", zh: "选手" } } as const;
const challenger = { is: "player", label: { en: "challenger", zh: "挑战者" } } as const;
const defender = { is: "player", label: { en: "defender", zh: "守擂者" } } as const;

function moveTo(rung: Int32Array, player: number, to: number): void {
  const from = rung[player];
  for (let other = 0; other < rung.length; other++) {
    if (rung[other] >= to && rung[other] < from) rung[other]++;
    else if (rung[other] > from && rung[other] <= to) rung[other]--;
  }
  rung[player] = to;
}

const inReach = (rung: Int32Array, challenger: number, defender: number): boolean =>
  rung[challenger] > rung[defender] && rung[challenger] - rung[defender] <= REACH;

export const ladder = defineWorld({
  name: "ladder",
  theme: "sport",
  summary: "a challenge ladder, where one player's climb shifts those in between",
  setting: {
    en: `This is the log of a squash club's ladder. Each rung holds one player, and rung number 1 is the top. A question about the highest or lowest rung number, or about a rise or fall in it, means the number itself. A defender is in reach if the defender's rung number is smaller than the challenger's, by at most ${REACH}. When a challenger climbs, the challenger takes the defender's rung number, and the defender and anyone between the two each add 1 to theirs.`,
    zh: `这是一家壁球俱乐部天梯赛的日志。每个梯位一名选手，梯位号1是榜首。问题中梯位号的高低和升降，都指数字本身的大小。守擂者的梯位号比挑战者小，且至多小${REACH}，才算在挑战范围内。挑战者上位时，取得守擂者的梯位号，守擂者以及两人之间的选手梯位号各加1。`,
  },
  entities: {
    player: {
      noun: ["player", "players", "选手"],
      names: {
        en: "Tomas, Ulla, Viktor, Wanda, Xavier, Yara, Zoltan, Astrid, Bastian, Cleo, Diego",
        zh: "子涵, 浩然, 雨桐, 俊杰, 思琪, 文博, 佳怡, 宇轩, 欣妍, 志远, 晓彤",
      },
      count: [4, 5, 6, 7, 9],
    },
    condition: {
      noun: ["condition", "conditions", "身体状况"],
      names: { en: "fit, injured", zh: "健康, 有伤" },
      count: "all",
    },
  },
  variables: {
    rung: { of: "player", label: { en: "rung number", zh: "梯位号" }, ordinal: true, start: 0 },
    condition: { of: "player", holds: "condition", label: { en: "condition", zh: "身体状况" }, start: FIT },
    tally: { of: "player", label: { en: "score tally", zh: "累计得分" }, start: [0, 30] },
    winnings: { of: "player", label: { en: "prize money", zh: "累计奖金" }, start: [0, 40] },
  },
  open({ rung, condition }, rng) {
    rung.set(rng.shuffle([...rung.keys()]).map((index) => index + 1));
    if (rng.chance(0.5)) condition[rng.int(0, condition.length - 1)] = INJURED;
  },
  invariant: ({ rung }) => rung.reduce((taken, number) => taken | (1 << (number - 1)), 0) === 2 ** rung.length - 1,
  events: (event) => [
    event({
      name: { en: "challenge", zh: "挑战" },
      weight: 7,
      fields: {
        challenger,
        defender,
        attack: { is: [3, 15], label: { en: "challenger score", zh: "挑战者得分" } },
        defence: { is: [1, 13], label: { en: "defender score", zh: "守擂者得分" } },
      },
      rule: {
        en: "Each of the two adds their own score to their score tally. If the challenger score is the higher, the challenger climbs; otherwise, a tie included, nobody moves. Refused if either player is injured, or if the defender is not in reach.",
        zh: "两人的累计得分各增加自己的得分。若挑战者得分更高，则挑战者上位；否则（含平分）梯位不变。若任一人有伤，或守擂者不在挑战范围内，则拒绝。",
      },
      allowed: ({ rung, condition }, { challenger, defender }) =>
        condition[challenger] === FIT && condition[defender] === FIT && inReach(rung, challenger, defender),
      apply({ rung, tally }, { challenger, defender, attack, defence }) {
        tally[challenger] += attack;
        tally[defender] += defence;
        if (attack > defence) moveTo(rung, challenger, rung[defender]);
      },
      say: {
        en: [
          "{challenger} challenged {defender}, scoring {attack} to the defender's {defence}",
          "score sheet: challenger {challenger} {attack}, defender {defender} {defence}",
          "{defender} scored {defence} when challenged by {challenger}, who scored {attack}",
        ],
        zh: [
          "{challenger}挑战{defender}，挑战者得{attack}分，守擂者得{defence}分",
          "记分表：挑战者{challenger}{attack}分，守擂者{defender}{defence}分",
          "{defender}守擂得{defence}分，前来挑战的{challenger}得{attack}分",
        ],
      },
    }),
    event({
      name: { en: "walkover", zh: "不战而胜" },
      fields: { challenger, defender },
      rule: {
        en: "The challenger climbs, and nobody scores. Refused unless the challenger is fit, the defender is injured, and the defender is in reach.",
        zh: "挑战者上位，双方都不得分。须挑战者健康、守擂者有伤且在挑战范围内，否则拒绝。",
      },
      allowed: ({ rung, condition }, { challenger, defender }) =>
        condition[challenger] === FIT && condition[defender] === INJURED && inReach(rung, challenger, defender),
      apply: ({ rung }, { challenger, defender }) => moveTo(rung, challenger, rung[defender]),
      say: {
        en: [
          "{challenger} claimed a walkover against {defender}",
          "a walkover against {defender} was filed by {challenger}",
          "walkover claim: challenger {challenger}, defender {defender}",
        ],
        zh: [
          "{challenger}申报对{defender}不战而胜",
          "针对{defender}，{challenger}提交了不战而胜的申报",
          "不战而胜申报：挑战者{challenger}，守擂者{defender}",
        ],
      },
    }),
    event({
      name: { en: "injury", zh: "受伤" },
      fields: { player },
      rule: {
        en: "The player becomes injured, and keeps their rung. Refused if the player is injured already.",
        zh: "选手的身体状况变为有伤，梯位号不变。若本就有伤则拒绝。",
      },
      allowed: ({ condition }, { player }) => condition[player] === FIT,
      apply({ condition }, { player }) {
        condition[player] = INJURED;
      },
      say: {
        en: [
          "{player} reported an injury",
          "the physio filed an injury note for {player}",
          "injury for {player}: a sprain",
        ],
        zh: ["{player}报告受伤", "队医为{player}开了受伤证明", "受伤登记：{player}，扭伤"],
      },
    }),
    event({
      name: { en: "recovery", zh: "康复" },
      weight: 1.5,
      fields: { player },
      rule: {
        en: "The player becomes fit. Refused unless the player is injured.",
        zh: "选手的身体状况变为健康。若本就健康则拒绝。",
      },
      allowed: ({ condition }, { player }) => condition[player] === INJURED,
      apply({ condition }, { player }) {
        condition[player] = FIT;
      },
      say: {
        en: [
          "{player} reported a recovery",
          "the physio filed a recovery note for {player}",
          "recovery logged for {player}",
        ],
        zh: ["{player}报告康复", "队医为{player}开了康复证明", "康复登记：{player}"],
      },
    }),
    event({
      name: { en: "demotion", zh: "降位" },
      fields: { player, rungs: { is: [1, 3], label: { en: "number of rungs", zh: "位数" } } },
      rule: {
        en: "Adds the number of rungs to the player's rung number, and each player who is passed on the way down takes 1 from theirs. Injuries make no difference. Refused if the new rung number would exceed the number of players.",
        zh: "选手的梯位号增加该位数，途中被越过的选手梯位号各减1，与是否有伤无关。若新的梯位号会超过选手总数则拒绝。",
      },
      allowed: ({ rung }, { player, rungs }) => rung[player] + rungs <= rung.length,
      apply: ({ rung }, { player, rungs }) => moveTo(rung, player, rung[player] + rungs),
      say: {
        en: [
          "{player} was demoted by {rungs|rung|rungs}",
          "the committee ordered a demotion of {rungs|rung|rungs} for {player}",
          "demote {player} by {rungs|rung|rungs} for lateness",
        ],
        zh: ["{player}被罚降{rungs}位", "委员会决定让{player}降{rungs}位", "{player}因迟到降位，罚{rungs}位"],
      },
    }),
    event({
      name: { en: "prize round", zh: "发奖" },
      weight: 2,
      fields: { prize: { is: [10, 50], label: { en: "top prize", zh: "头奖金额" } } },
      rule: {
        en: "The player on rung 1 adds the top prize to their prize money, and the player on rung 2 adds half of it, rounded down. An injured player gets nothing, and that share goes to nobody. Never refused.",
        zh: "梯位号为1的选手累计奖金增加头奖金额，梯位号为2的选手增加其一半（向下取整）。有伤的选手不得奖，其份额也不转给别人。从不拒绝。",
      },
      apply({ rung, condition, winnings }, { prize }) {
        for (let player = 0; player < rung.length; player++) {
          if (rung[player] <= 2 && condition[player] === FIT) winnings[player] += Math.floor(prize / rung[player]);
        }
      },
      say: {
        en: [
          "a prize round was held, with a top prize of {prize} dollars",
          "the sponsor ran a prize round: top prize {prize} dollars",
          "prize round, {prize} dollars for the top rung",
        ],
        zh: ["俱乐部发奖，头奖{prize}元", "赞助商发奖一轮，头奖金额{prize}元", "本轮发奖，头奖定为{prize}元"],
      },
    }),
  ],
  voids: {
    en: [
      "made-up example for new members: {event}",
      "test of the ladder app, not real: {event}",
      "draft notice, never made official: {event}",
    ],
    zh: ["给新会员看的虚构示例：{event}", "天梯应用测试，并非真实情况：{event}", "通知草稿，从未生效：{event}"],
  },
  noise: {
    en: [
      "{player} is thinking about a challenge next month",
      "{player} practised serves alone for {n} minutes",
      "{player} had a racket restrung",
      "someone bet that {player} will reach the top within {n} weeks",
    ],
    zh: [
      "{player}在考虑下个月要不要挑战",
      "{player}独自练了{n}分钟发球",
      "{player}给球拍换了线",
      "有人打赌{player}能在{n}周内登顶",
    ],
  },
});
