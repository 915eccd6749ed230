import { defineWorld } from "../declaration.ts";

const FULL_HEALTH = 40;
const POTION = { price: 6, healing: 12, most: 4 };
const BOSS = { health: 48, blow: 5 };
const hero = { is: "hero", label: { en: "hero", zh: "英雄" } } as const;

const wound = (strength: number, power: number): number => Math.max(0, strength - power);

export const quest = defineWorld({
  name: "quest",
  theme: "games",
  summary: "heroes' health, gold, weapons and potions, which together decide a final fight",
  setting: {
    en: `This is the log of a role-playing game. A hero's boss-fight margin is the health that the hero would have left if the final fight began now. In that fight the boss has ${BOSS.health} health. In each round the hero strikes first, for the power of the hero's weapon; if the boss still has health above 0, it strikes back for ${BOSS.blow}. Each potion carried counts as ${POTION.healing} more health, with no cap, and the fight goes on until the boss falls, so the margin can be negative. That is: margin = health + ${POTION.healing} × potion count − ${BOSS.blow} × (rounds − 1), where rounds is ${BOSS.health} divided by the power, rounded up. The fight is only imagined, and uses nothing up.`,
    zh: `这是一局角色扮演游戏的日志。英雄的决战余量，是假如此刻开始最终决战，该英雄战后剩下的生命值。决战中魔王有${BOSS.health}点生命。每轮英雄先出手，伤害等于其武器的威力；魔王的生命若仍大于0，便还击${BOSS.blow}点。随身的每瓶药水折合${POTION.healing}点生命，不设上限；战斗一直打到魔王倒下，所以决战余量可以为负。即：决战余量 = 生命值 + ${POTION.healing} × 药水数 − ${BOSS.blow} ×（轮数 − 1），其中轮数是${BOSS.health}除以威力后向上取整。决战只是推演，不消耗任何东西。`,
  },
  timeUnit: { en: "turn {n}", zh: "第{n}回合" },
  entities: {
    hero: {
      noun: ["hero", "heroes", "英雄"],
      names: {
        en: "Aldric, Brenna, Corin, Dagny, Eamon, Fenna, Garrick, Hilde, Ivor, Junia",
        zh: "青岚, 赤霄, 墨羽, 云舒, 星野, 寒江, 若风, 听雪, 凌川, 映月",
      },
      count: [3, 3, 4, 5, 7],
    },
    weapon: {
      noun: ["weapon type", "weapon types", "武器种类"],
      names: { en: "sword, spear, mace, bow, dagger, staff, hammer", zh: "长剑, 长矛, 狼牙棒, 弓箭, 匕首, 法杖, 战锤" },
      count: [3, 3, 4, 4, 5],
    },
  },
  variables: {
    health: { of: "hero", label: { en: "health", zh: "生命值" }, start: [15, 36] },
    gold: { of: "hero", label: { en: "gold", zh: "金币数" }, start: [10, 40] },
    potions: { of: "hero", label: { en: "potion count", zh: "药水数" }, start: [0, 2] },
    wields: { of: "hero", holds: "weapon", label: { en: "weapon", zh: "武器" }, start: [0, 2] },
    experience: { of: "hero", label: { en: "experience", zh: "经验值" }, start: [0, 30] },
    margin: { of: "hero", label: { en: "boss-fight margin", zh: "决战余量" }, start: 0 },
    power: { of: "weapon", label: { en: "power", zh: "威力" }, start: 0, constant: true },
    price: { of: "weapon", label: { en: "price", zh: "价格" }, start: [0, 5], constant: true },
  },
  open({ power, price }, rng) {
    // Each of these powers takes a different number of rounds.
    power.set(rng.sample([4, 5, 6, 7, 8, 10], power.length));
    for (const weapon of power.keys()) price[weapon] += 3 * power[weapon];
  },
  derive({ margin, health, potions, wields, power }) {
    for (let hero = 0; hero < margin.length; hero++) {
      const rounds = Math.ceil(BOSS.health / power[wields[hero]]);
      margin[hero] = health[hero] + POTION.healing * potions[hero] - BOSS.blow * (rounds - 1);
    }
  },
  invariant: ({ health, gold, potions }) =>
    health.every(
      (left, hero) =>
        left > 0 && left <= FULL_HEALTH && gold[hero] >= 0 && potions[hero] >= 0 && potions[hero] <= POTION.most,
    ),
  events: (event) => [
    event({
      name: { en: "skirmish", zh: "遭遇战" },
      weight: 5,
      fields: {
        hero,
        strength: { is: [6, 22], label: { en: "monster strength", zh: "怪物强度" } },
        bounty: { is: [2, 15], label: { en: "bounty", zh: "赏金" } },
      },
      rule: {
        en: "The hero loses health equal to the monster strength minus the power of the hero's weapon, or nothing if that is below 0. Adds the bounty to the hero's gold, and the monster strength to the hero's experience. Refused if the health would fall to 0 or below.",
        zh: "英雄损失的生命值等于怪物强度减去其武器的威力（差小于0则不损失）。金币数增加该赏金，经验值增加该怪物强度。若生命值会降到0或以下则拒绝。",
      },
      allowed: ({ health, power, wields }, { hero, strength }) => wound(strength, power[wields[hero]]) < health[hero],
      apply({ health, power, wields, gold, experience }, { hero, strength, bounty }) {
        health[hero] -= wound(strength, power[wields[hero]]);
        gold[hero] += bounty;
        experience[hero] += strength;
      },
      say: {
        en: [
          "{hero} took on a monster of strength {strength} for a bounty of {bounty} gold",
          "skirmish for {hero}: monster strength {strength}, bounty {bounty} gold",
          "with {bounty} gold on its head, a troll of strength {strength} drew {hero} into a skirmish",
        ],
        zh: [
          "{hero}迎战强度为{strength}的怪物，赏金{bounty}金币",
          "{hero}的遭遇战：怪物强度{strength}，赏金{bounty}金币",
          "一只悬赏{bounty}金币、强度为{strength}的山妖与{hero}交手",
        ],
      },
    }),
    event({
      name: { en: "potion purchase", zh: "购买药水" },
      weight: 2,
      fields: { hero, qty: { is: [1, 3], label: { en: "quantity", zh: "数量" } } },
      rule: {
        en: `Adds the quantity to the potion count, and takes ${POTION.price} gold for each potion. Refused if the hero has too little gold, or if the potion count would exceed ${POTION.most}.`,
        zh: `药水数增加该数量，每瓶花费${POTION.price}金币。若金币不够，或药水数会超过${POTION.most}，则拒绝。`,
      },
      allowed: ({ gold, potions }, { hero, qty }) =>
        gold[hero] >= qty * POTION.price && potions[hero] + qty <= POTION.most,
      apply({ gold, potions }, { hero, qty }) {
        gold[hero] -= qty * POTION.price;
        potions[hero] += qty;
      },
      say: {
        en: [
          "{hero} bought {qty|potion|potions}",
          "{hero} ordered {qty|potion|potions} from the alchemist",
          "potion purchase by {hero}: {qty|bottle|bottles}",
        ],
        zh: ["{hero}购买{qty}瓶药水", "{hero}向炼金师买{qty}瓶药水", "购买药水：{hero}，{qty}瓶"],
      },
    }),
    event({
      name: { en: "drink", zh: "喝药" },
      weight: 3,
      fields: { hero },
      rule: {
        en: `Takes 1 from the potion count and adds ${POTION.healing} to the health, stopping at ${FULL_HEALTH}. Refused if the potion count is 0, or if the health is ${FULL_HEALTH} already.`,
        zh: `药水数减1，生命值增加${POTION.healing}，最多加到${FULL_HEALTH}。若药水数为0，或生命值已是${FULL_HEALTH}，则拒绝。`,
      },
      allowed: ({ potions, health }, { hero }) => potions[hero] > 0 && health[hero] < FULL_HEALTH,
      apply({ potions, health }, { hero }) {
        potions[hero]--;
        health[hero] = Math.min(FULL_HEALTH, health[hero] + POTION.healing);
      },
      say: {
        en: ["{hero} drank a potion", "{hero} spent the turn drinking a potion", "action for {hero}: drink a potion"],
        zh: ["{hero}喝下一瓶药水", "{hero}这回合用来喝药", "{hero}的行动：喝药"],
      },
    }),
    event({
      name: { en: "weapon purchase", zh: "购买武器" },
      weight: 1.5,
      fields: { hero, weapon: { is: "weapon", label: { en: "weapon type", zh: "武器种类" } } },
      rule: {
        en: "Takes the price from the hero's gold, and that type becomes the hero's weapon, even if it is weaker. The old weapon is thrown away, and the shop never runs out. Refused if it is the hero's weapon already, or if the hero has too little gold.",
        zh: "英雄的金币数减去该武器种类的价格，武器换成该种类（即使更弱）。旧武器直接丢弃，商店不会缺货。若英雄的武器已是该种类，或金币不够，则拒绝。",
      },
      allowed: ({ wields, gold, price }, { hero, weapon }) => wields[hero] !== weapon && gold[hero] >= price[weapon],
      apply({ wields, gold, price }, { hero, weapon }) {
        gold[hero] -= price[weapon];
        wields[hero] = weapon;
      },
      say: {
        en: [
          "{hero} bought a {weapon}",
          "{hero} ordered a {weapon} from the smith",
          "weapon purchase by {hero}: a {weapon}",
        ],
        zh: ["{hero}购买{weapon}", "{hero}向铁匠买{weapon}", "购买武器：{hero}，{weapon}"],
      },
    }),
    event({
      name: { en: "camp", zh: "扎营" },
      fields: { hero, points: { is: [2, 9], label: { en: "healing roll", zh: "治疗点数" } } },
      rule: {
        en: `Adds the healing roll to the health, stopping at ${FULL_HEALTH}. Refused if the health is ${FULL_HEALTH} already.`,
        zh: `生命值增加该治疗点数，最多加到${FULL_HEALTH}。若生命值已是${FULL_HEALTH}则拒绝。`,
      },
      allowed: ({ health }, { hero }) => health[hero] < FULL_HEALTH,
      apply({ health }, { hero, points }) {
        health[hero] = Math.min(FULL_HEALTH, health[hero] + points);
      },
      say: {
        en: [
          "{hero} made camp, with a healing roll of {points}",
          "{hero} rolled {points} for healing at camp",
          "camp for {hero}: healing roll {points}",
        ],
        zh: ["{hero}扎营，治疗点数为{points}", "{hero}扎营疗伤，掷出{points}点", "扎营：{hero}，治疗点数{points}"],
      },
    }),
  ],
  voids: {
    en: [
      "only a dream, it never happened: {event}",
      "practice turn to learn the rules, not part of the game: {event}",
      "from a discarded draft of the story: {event}",
    ],
    zh: ["只是一场梦，并未发生：{event}", "熟悉规则的试玩，不计入游戏：{event}", "出自作废的剧情草稿：{event}"],
  },
  noise: {
    en: [
      "{hero} admired a {weapon} in a shop window",
      "{hero} heard a rumour of {n} gold buried under the mill",
      "a bard claims that {hero} could beat {n} trolls at once",
      "{hero} wondered aloud what potions are made of",
    ],
    zh: [
      "{hero}在橱窗外看了看{weapon}",
      "{hero}听说磨坊底下埋着{n}枚金币",
      "吟游诗人吹嘘{hero}能同时对付{n}只山妖",
      "{hero}好奇药水是用什么做的",
    ],
  },
});
