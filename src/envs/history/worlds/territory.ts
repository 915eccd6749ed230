import { defineWorld } from "../declaration.ts";

const MOST_TROOPS = 16;
const MOST_COINS = 50;
const TROOP_COST = 2;
const WEAK = 8;
const region = { is: "region", label: { en: "region", zh: "地区" } } as const;
const player = { is: "player", label: { en: "player", zh: "玩家" } } as const;

export const territory = defineWorld({
  name: "territory",
  theme: "games",
  summary: "regions that change hands, and pay and charge whoever owns them at the time",
  setting: {
    en: "This is the log of a strategy board game. Every region borders every other, and a region keeps its owner even with a garrison of 0. A player's income is the sum of the yields of the regions that the player owns. A player with no region stays in the game.",
    zh: "这是一局策略桌游的日志。各地区两两相邻；即使驻军数为0，地区的领主也不变。玩家的收入是其作为领主的各地区的产出之和。没有地区的玩家不会出局。",
  },
  timeUnit: { en: "turn {n}", zh: "第{n}回合" },
  entities: {
    player: {
      noun: ["player", "players", "玩家"],
      names: { en: "Red, Blue, Green, Yellow, Purple, Grey", zh: "红方, 蓝方, 绿方, 黄方, 紫方, 灰方" },
      count: [3, 3, 3, 4, 5],
    },
    region: {
      noun: ["region", "regions", "地区"],
      names: {
        en: "Ashmoor, Brightvale, Coldfen, Dunecrest, Elmreach, Frostpeak, Goldmere, Hollowick, Ironridge, Mistwood, Saltbay, Thornfield",
        zh: "灰原, 明谷, 寒沼, 沙丘, 榆岸, 霜峰, 金湖, 幽壑, 铁脊, 雾林, 盐湾, 棘野",
      },
      count: [4, 5, 6, 8, 10],
    },
  },
  variables: {
    treasury: { of: "player", label: { en: "treasury", zh: "国库存量" }, start: [10, 30] },
    income: { of: "player", label: { en: "income", zh: "收入" }, start: 0 },
    collected: { of: "player", label: { en: "collected total", zh: "累计征税额" }, start: [0, 20] },
    owner: { of: "region", holds: "player", label: { en: "owner", zh: "领主" }, start: 0 },
    garrison: { of: "region", label: { en: "garrison", zh: "驻军数" }, start: [2, 14] },
    crop: { of: "region", label: { en: "yield", zh: "产出" }, start: [3, 9], constant: true },
  },
  open({ owner, treasury }, rng) {
    for (const [index, region] of rng.shuffle([...owner.keys()]).entries()) owner[region] = index % treasury.length;
  },
  derive({ owner, crop, income }) {
    income.fill(0);
    for (let region = 0; region < owner.length; region++) income[owner[region]] += crop[region];
  },
  invariant: ({ garrison, treasury }) =>
    garrison.every((troops) => troops >= 0 && troops <= MOST_TROOPS) &&
    treasury.every((coins) => coins >= 0 && coins <= MOST_COINS),
  events: (event) => [
    event({
      name: { en: "attack", zh: "进攻" },
      weight: 4,
      fields: {
        from: { is: "region", label: { en: "origin", zh: "出发地" } },
        to: { is: "region", label: { en: "target", zh: "目标" } },
        troops: { is: [2, 14], label: { en: "ordered strength", zh: "下令兵力" } },
      },
      rule: {
        en: "The force is the ordered strength, or the origin's whole garrison if that is less. It is taken from the origin's garrison for good. If the force is more than the target's garrison, the origin's owner becomes the target's owner, and the target's garrison becomes the force minus its old garrison. Otherwise, a tie included, the target keeps its owner and its garrison falls by the force. Refused if both regions have the same owner, or if the origin's garrison is 0.",
        zh: "实际兵力取下令兵力与出发地驻军数中较小的一个，从出发地的驻军数中扣除，不再返回。若实际兵力大于目标的驻军数，出发地的领主成为目标的领主，目标的驻军数变为实际兵力减去原驻军数；否则（含相等）目标的领主不变，驻军数减去实际兵力。若两地领主相同，或出发地的驻军数为0，则拒绝。",
      },
      allowed: ({ owner, garrison }, { from, to }) => owner[from] !== owner[to] && garrison[from] > 0,
      apply({ owner, garrison }, { from, to, troops }) {
        const force = Math.min(troops, garrison[from]);
        garrison[from] -= force;
        if (force > garrison[to]) owner[to] = owner[from];
        garrison[to] = Math.abs(garrison[to] - force);
      },
      say: {
        en: [
          "{from} was ordered to attack {to} with {troops} troops",
          "an attack on {to} was launched from {from}, at an ordered strength of {troops}",
          "attack order: {troops} troops from {from} against {to}",
        ],
        zh: [
          "{from}奉命出兵{troops}队进攻{to}",
          "{to}遭到来自{from}的进攻，下令兵力{troops}队",
          "进攻令：{troops}队兵力从{from}攻打{to}",
        ],
      },
    }),
    event({
      name: { en: "reinforcement", zh: "增兵" },
      weight: 3,
      fields: { region, troops: { is: [1, 8], label: { en: "number of troops", zh: "兵力" } } },
      rule: {
        en: `Adds the troops to the region's garrison, and takes ${TROOP_COST} for each troop from its owner's treasury. Refused if the treasury holds too little, or if the garrison would exceed ${MOST_TROOPS}.`,
        zh: `该地区的驻军数增加该兵力，其领主的国库存量按每队${TROOP_COST}扣除。若国库存量不够，或驻军数会超过${MOST_TROOPS}，则拒绝。`,
      },
      allowed: ({ owner, garrison, treasury }, { region, troops }) =>
        treasury[owner[region]] >= troops * TROOP_COST && garrison[region] + troops <= MOST_TROOPS,
      apply({ owner, garrison, treasury }, { region, troops }) {
        treasury[owner[region]] -= troops * TROOP_COST;
        garrison[region] += troops;
      },
      say: {
        en: [
          "{region} was reinforced with {troops|troop|troops}",
          "a reinforcement of {troops|troop|troops} was ordered for {region}",
          "reinforce {region}: {troops|fresh troop|fresh troops}",
        ],
        zh: ["{region}增兵{troops}队", "下令为{region}增兵{troops}队", "增兵令：{region}，新兵{troops}队"],
      },
    }),
    event({
      name: { en: "tax collection", zh: "征税" },
      weight: 3,
      fields: { player },
      rule: {
        en: `Adds the player's income to the treasury, stopping at ${MOST_COINS}, and adds the whole income to the collected total even so. Refused if the player owns no region.`,
        zh: `玩家的国库存量增加其收入，最多加到${MOST_COINS}；累计征税额则总是增加全部收入。若玩家没有任何地区则拒绝。`,
      },
      allowed: ({ income }, { player }) => income[player] > 0,
      apply({ income, treasury, collected }, { player }) {
        treasury[player] = Math.min(MOST_COINS, treasury[player] + income[player]);
        collected[player] += income[player];
      },
      say: {
        en: ["{player} collected taxes", "{player} sent out the tax collectors", "tax collection by {player}"],
        zh: ["{player}征税", "{player}派出税吏征税", "{player}下达征税令"],
      },
    }),
    event({
      name: { en: "revolt", zh: "策反" },
      weight: 2,
      fields: { region, player },
      rule: {
        en: `If the region's garrison is ${WEAK} or less, the player becomes its owner and the garrison stays. Otherwise it keeps its owner, and the garrison is halved, rounded down. Refused if the player owns the region already.`,
        zh: `若该地区的驻军数不超过${WEAK}，该玩家成为其领主，驻军数不变；否则领主不变，驻军数减半（向下取整）。若该玩家本就是领主则拒绝。`,
      },
      allowed: ({ owner }, { region, player }) => owner[region] !== player,
      apply({ owner, garrison }, { region, player }) {
        // Halving keeps one player with full garrisons from ending the game.
        if (garrison[region] > WEAK) garrison[region] = Math.floor(garrison[region] / 2);
        else owner[region] = player;
      },
      say: {
        en: [
          "{player} stirred up a revolt in {region}",
          "a revolt in {region} was backed by {player}",
          "{player} played a revolt card on {region}",
        ],
        zh: ["{player}在{region}发动策反", "{region}出现由{player}支持的策反", "{player}对{region}打出策反牌"],
      },
    }),
  ],
  voids: {
    en: [
      "example to explain the rules, not a real move: {event}",
      "war game on a spare board, not real: {event}",
      "draft order, never played: {event}",
    ],
    zh: [
      "讲解规则的示例，并非真实行动：{event}",
      "备用棋盘上的推演，并非真实行动：{event}",
      "军令草稿，从未下达：{event}",
    ],
  },
  noise: {
    en: [
      "{player} stared at {region} for a long time",
      "rumour has it that {n} troops may be sent to {region}",
      "{player} boasted of winning within {n} turns",
      "{player} asked who would ever want {region}",
    ],
    zh: [
      "{player}盯着{region}看了很久",
      "传闻可能有{n}队兵要派往{region}",
      "{player}扬言{n}回合内取胜",
      "{player}问谁会想要{region}",
    ],
  },
});
