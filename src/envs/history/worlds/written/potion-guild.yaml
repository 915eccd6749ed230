format: 1
kind: world
name: potion-guild
writtenBy: a model
languages: [en, zh]
theme: games
summary: alchemists in a board game who gather herbs, brew and sell potions, and buy ranks
setting:
  en:
    This is the log of a board game played by alchemists. Each has herbs in a satchel that holds 30, potions on a shelf
    that holds 12, coins, and a rank from 1 to 3. A refused move changes nothing.
  zh: 这是一局炼金术士桌游的日志。每位炼金术士都有草药（药囊最多装30株）、药水（架子最多放12瓶）、金币和等级（1至3级）。被拒绝的行动不改变任何数值。
timeUnit:
  en: round {n}
  zh: 第{n}回合
entities:
  alchemist:
    noun: [alchemist, alchemists, 炼金术士]
    names:
      en: Aldric, Brenna, Corvin, Delia, Elowen, Fenwick, Greta, Hugo, Isolde, Jasper
      zh: 奥德里克, 布伦娜, 科尔文, 迪莉娅, 埃洛温, 芬威克, 格蕾塔, 雨果, 伊索德, 贾斯珀
variables:
  herbs:
    of: alchemist
    label:
      en: herbs
      zh: 草药
    start: [5, 24]
  potions:
    of: alchemist
    label:
      en: potions
      zh: 药水
    start: [0, 8]
  coins:
    of: alchemist
    label:
      en: coins
      zh: 金币
    start: [10, 90]
  rank:
    of: alchemist
    label:
      en: rank
      zh: 等级
    start: [1, 3]
    ordinal: true
invariant: herbs.every((h, a) => h >= 0 && h <= 30 && potions[a] >= 0 && potions[a] <= 12 && coins[a] >= 0 && rank[a] >=
  1 && rank[a] <= 3)
events:
  - name: gather
    weight: 4
    fields:
      who:
        is: alchemist
        label:
          en: alchemist
          zh: 炼金术士
      qty:
        is: [3, 12]
        label:
          en: number
          zh: 数量
    rule:
      en: Adds the number to the alchemist's herbs. Refused if the herbs would exceed 30; exactly 30 is allowed.
      zh: 该炼金术士的草药增加该数量。若草药将超过30株，则拒绝；恰好30株是允许的。
    allowed: herbs[who] + qty <= 30
    apply: herbs[who] += qty;
    say:
      en:
        - "{who} gathered {qty|herb|herbs}"
        - "{who} picked {qty|herb|herbs} in the forest"
        - a gathering trip brought {who} {qty|herb|herbs}
      zh:
        - "{who}采集了{qty}株草药"
        - "{who}在森林里采了{qty}株草药"
        - "{who}外出采药，采得{qty}株草药"
  - name: brew
    weight: 3
    fields:
      who:
        is: alchemist
        label:
          en: alchemist
          zh: 炼金术士
      qty:
        is: [1, 5]
        label:
          en: number
          zh: 数量
    rule:
      en:
        "Adds the number to the alchemist's potions. Each potion brewed uses up herbs equal to 5 less the present rank: 4 at
        rank 1, 3 at rank 2, and 2 at rank 3. Refused if the alchemist has fewer herbs than all of them need, or the
        potions would exceed 12; exactly 12 is allowed."
      zh: 该炼金术士的药水增加该数量。每炼制一瓶消耗的草药为5减去当前等级：1级4株，2级3株，3级2株。若草药少于所需总数，或药水将超过12瓶，则拒绝；恰好12瓶是允许的。
    allowed: qty * (5 - rank[who]) <= herbs[who] && potions[who] + qty <= 12
    apply: herbs[who] -= qty * (5 - rank[who]); potions[who] += qty;
    say:
      en:
        - "{who} brewed {qty|potion|potions}"
        - "{who} turned herbs into {qty|potion|potions}"
        - "{who} made {qty|potion|potions} in the cauldron"
      zh:
        - "{who}炼制了{qty}瓶药水"
        - "{who}用草药炼出了{qty}瓶药水"
        - "{who}用坩埚熬出了{qty}瓶药水"
  - name: sell
    weight: 3
    fields:
      who:
        is: alchemist
        label:
          en: alchemist
          zh: 炼金术士
      qty:
        is: [1, 5]
        label:
          en: number
          zh: 数量
      price:
        is: [3, 13]
        label:
          en: price
          zh: 单价
    rule:
      en: Takes the number off the alchemist's potions, and adds the number times the price to the coins. Refused if the
        alchemist has fewer potions than the number.
      zh: 该炼金术士的药水减少该数量，金币增加数量乘以单价。若药水少于该数量，则拒绝。
    allowed: qty <= potions[who]
    apply: potions[who] -= qty; coins[who] += qty * price;
    say:
      en:
        - "{who} sold {qty|potion|potions} at {price|coin|coins} each"
        - the market bought {qty|potion|potions} from {who} at {price|coin|coins} apiece
        - at {price|coin|coins} per potion, {who} made a sale of {qty|potion|potions}
      zh:
        - "{who}以每瓶{price}枚金币卖出了{qty}瓶药水"
        - 集市以每瓶{price}枚金币收购了{who}的{qty}瓶药水
        - 按每瓶{price}枚金币的价格，{who}售出了{qty}瓶药水
  - name: give
    weight: 1
    fields:
      from:
        is: alchemist
        label:
          en: giver
          zh: 赠送者
      to:
        is: alchemist
        label:
          en: receiver
          zh: 接收者
      qty:
        is: [1, 8]
        label:
          en: number
          zh: 数量
    rule:
      en:
        Moves the number of herbs from the giver to the receiver. Refused if the giver has fewer herbs than the number, or
        the receiver's herbs would exceed 30; exactly 30 is allowed.
      zh: 把该数量的草药从赠送者转给接收者。若赠送者的草药少于该数量，或接收者的草药将超过30株，则拒绝；恰好30株是允许的。
    allowed: qty <= herbs[from] && herbs[to] + qty <= 30
    apply: herbs[from] -= qty; herbs[to] += qty;
    say:
      en:
        - "{from} gave {qty|herb|herbs} to {to}"
        - "{to} received a gift of {qty|herb|herbs} from {from}"
        - "{from} handed {qty|herb|herbs} over to {to}"
      zh:
        - "{from}送给{to}{qty}株草药"
        - "{to}收到了{from}赠送的{qty}株草药"
        - "{from}把{qty}株草药交给了{to}"
  - name: promote
    weight: 2
    fields:
      who:
        is: alchemist
        label:
          en: alchemist
          zh: 炼金术士
    rule:
      en:
        "The alchemist pays 40 coins times the present rank, and then the rank rises by 1: it costs 40 coins from rank 1 to
        2, and 80 from rank 2 to 3. Refused if the rank is already 3, or the alchemist has fewer coins than the cost."
      zh: 该炼金术士支付40乘以当前等级的金币，然后等级加1：从1级升到2级需40枚，从2级升到3级需80枚。若等级已是3，或金币少于所需费用，则拒绝。
    allowed: rank[who] < 3 && coins[who] >= 40 * rank[who]
    apply: coins[who] -= 40 * rank[who]; rank[who] += 1;
    say:
      en:
        - "{who} paid to rise one rank"
        - "{who} bought the next rank"
        - "{who} paid the guild for a promotion"
      zh: ["{who}付费升了一级", "{who}花金币买下了更高一级的等级", "{who}向公会缴费晋级"]
  - name: mishap
    weight: 1
    fields:
      who:
        is: alchemist
        label:
          en: alchemist
          zh: 炼金术士
    rule:
      en: A mishap lowers the alchemist's rank by 1; no coins are returned and nothing else changes. Refused if the rank is 1.
      zh: 事故使该炼金术士的等级减1，不退还金币，其他不变。若等级为1，则拒绝。
    allowed: rank[who] > 1
    apply: rank[who] -= 1;
    say:
      en:
        - "{who} had a mishap and lost a rank"
        - a mishap cost {who} one rank
        - "{who} was demoted after a laboratory mishap"
      zh: ["{who}出了事故，降了一级", "一场事故使{who}降了一级", "{who}因实验室事故被降级"]
voids:
  en:
    - "only shown to teach the rules, not a real move: {event}"
    - "only thought aloud, never played: {event}"
    - "an example for a new player, which does not count: {event}"
  zh:
    - 只是讲解规则时的演示，并非真实行动：{event}
    - 只是自言自语的设想，并未实际行动：{event}
    - 给新手举的例子，不算数：{event}
noise:
  en:
    - "{alchemist} boasted of having won {n} games last winter"
    - "{alchemist} admired the artwork on the board"
    - "{alchemist} claimed to be the finest brewer at the table"
    - "{alchemist} asked who had eaten the last biscuit"
  zh:
    - "{alchemist}吹嘘去年冬天赢过{n}局"
    - "{alchemist}称赞棋盘上的图画很漂亮"
    - "{alchemist}自称是全桌最出色的炼药师"
    - "{alchemist}问最后一块饼干是谁吃的"
