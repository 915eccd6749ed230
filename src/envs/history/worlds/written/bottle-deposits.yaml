format: 1
kind: world
name: bottle-deposits
writtenBy: a model
languages: [en, zh]
theme: commerce
summary: cafes that order, serve and return deposit crates from a drinks wholesaler
setting:
  en: This is the log of a drinks wholesaler that supplies cafes with crates that carry a deposit. Each cafe has full
    crates, empty crates, credit in coins and a total of broken crates. Its cellar capacity is fixed, and limits its
    full crates and empty crates together; broken crates take no room. The wholesaler never runs out of crates or money
    and is not tracked. No value goes below zero. A refused event changes nothing and is never carried out in part.
  zh: 这是一家饮料批发商的日志，它向各咖啡馆供应带押金的整箱饮料。每家咖啡馆都有满箱数、空箱数、以金币计的余额和累计破损箱数。其地窖容量固定不变，是满箱数与空箱数之和的上限；破损箱不占位置。批发商的货和钱永远不会用完，也不作记录。任何数值都不会低于零。被拒绝的事件不改变任何数值，也绝不会部分执行。
entities:
  cafe:
    noun: [cafe, cafes, 咖啡馆]
    names:
      en: Magnolia, Lantern, Sparrow, Willow, Compass, Seagull, Bluebell, Acorn, Windmill, Firefly, Pebble, Camellia
      zh: 玉兰, 灯笼, 麻雀, 垂柳, 罗盘, 海鸥, 蓝铃, 橡果, 风车, 萤火, 卵石, 山茶
variables:
  capacity:
    of: cafe
    label:
      en: cellar capacity
      zh: 地窖容量
    start: [30, 60]
    constant: true
  full:
    of: cafe
    label:
      en: full crates
      zh: 满箱数
    start: [4, 18]
  empties:
    of: cafe
    label:
      en: empty crates
      zh: 空箱数
    start: [2, 12]
  credit:
    of: cafe
    label:
      en: credit in coins
      zh: 余额
    start: [10, 120]
  broken:
    of: cafe
    label:
      en: total of broken crates
      zh: 累计破损箱数
    start: [0, 6]
invariant: capacity.every((room, i) => full[i] >= 0 && empties[i] >= 0 && full[i] + empties[i] <= room && credit[i] >= 0
  && broken[i] >= 0)
events:
  - name: order
    weight: 4
    fields:
      shop:
        is: cafe
        label:
          en: cafe
          zh: 咖啡馆
      qty:
        is: [1, 15]
        label:
          en: number ordered
          zh: 订购数量
    rule:
      en:
        Adds the number ordered to the cafe's full crates. They and their deposit are paid for on delivery, so its credit
        does not change. Refused if its full crates and empty crates together would then exceed its cellar capacity;
        filling the cellar exactly is allowed.
      zh: 该咖啡馆的满箱数增加订购数量。货款和押金在送货时付清，因此余额不变。若订购后满箱数与空箱数之和会超过地窖容量，则被拒绝；恰好装满是允许的。
    allowed: full[shop] + empties[shop] + qty <= capacity[shop]
    apply: full[shop] += qty;
    say:
      en:
        - "{shop} ordered {qty|full crate|full crates}"
        - an order of {qty|full crate|full crates} was entered for {shop}
        - "{shop} placed an order with the wholesaler for {qty|full crate|full crates}"
      zh:
        - "{shop}订购了{qty}个满箱"
        - 为{shop}登记了一笔{qty}个满箱的订单
        - "{shop}向批发商下单订了{qty}个满箱"
  - name: serve
    weight: 4
    fields:
      shop:
        is: cafe
        label:
          en: cafe
          zh: 咖啡馆
      qty:
        is: [1, 12]
        label:
          en: number served
          zh: 售出数量
    rule:
      en:
        Takes the number served off the cafe's full crates and adds it to its empty crates. Refused if it has fewer full
        crates than the number served; exactly as many is enough.
      zh: 该咖啡馆的满箱数减少售出数量，空箱数增加同样的数量。若满箱数少于售出数量，则被拒绝；恰好相等是允许的。
    allowed: qty <= full[shop]
    apply: full[shop] -= qty; empties[shop] += qty;
    say:
      en:
        - "{shop} served {qty|crate|crates} of drinks"
        - guests at {shop} were served the contents of {qty|full crate|full crates}
        - staff at {shop} emptied {qty|full crate|full crates} by serving customers
      zh:
        - "{shop}售出了{qty}箱饮料"
        - "{shop}把{qty}个满箱里的饮料售给了客人"
        - "{shop}的店员向顾客售出饮料，卖空了{qty}个满箱"
  - name: return_empties
    weight: 3
    fields:
      shop:
        is: cafe
        label:
          en: cafe
          zh: 咖啡馆
      qty:
        is: [1, 12]
        label:
          en: number returned
          zh: 退还数量
    rule:
      en: Takes the number returned off the cafe's empty crates, and adds 5 coins to its credit for each crate returned.
        Refused if it has fewer empty crates than the number returned; exactly as many is enough.
      zh: 该咖啡馆的空箱数减少退还数量，每退还一箱，余额增加5枚金币。若空箱数少于退还数量，则被拒绝；恰好相等是允许的。
    allowed: qty <= empties[shop]
    apply: empties[shop] -= qty; credit[shop] += 5 * qty;
    say:
      en:
        - "{shop} returned {qty|empty crate|empty crates}"
        - the driver logged a return of {qty|empty crate|empty crates} from {shop}
        - "{shop} sent {qty|empty crate|empty crates} back to the wholesaler for credit"
      zh:
        - "{shop}退还了{qty}个空箱"
        - 司机登记了{shop}退还的{qty}个空箱
        - "{shop}把{qty}个空箱退给批发商以换取余额"
  - name: breakage
    weight: 1
    fields:
      shop:
        is: cafe
        label:
          en: cafe
          zh: 咖啡馆
      qty:
        is: [1, 4]
        label:
          en: number broken
          zh: 报损数量
    rule:
      en:
        Takes the number broken off the cafe's empty crates and adds it to its total of broken crates. Its credit does not
        change. Refused if it has fewer empty crates than the number broken; exactly as many is enough.
      zh: 该咖啡馆的空箱数减少报损数量，累计破损箱数增加同样的数量，余额不变。若空箱数少于报损数量，则被拒绝；恰好相等是允许的。
    allowed: qty <= empties[shop]
    apply: empties[shop] -= qty; broken[shop] += qty;
    say:
      en:
        - "{shop} reported {qty|empty crate|empty crates} broken"
        - a breakage of {qty|empty crate|empty crates} was logged at {shop}
        - "{shop} wrote off {qty|empty crate|empty crates} as broken"
      zh:
        - "{shop}报损了{qty}个空箱"
        - "{shop}登记了{qty}个空箱破损"
        - "{shop}把{qty}个空箱按破损注销"
  - name: payout
    weight: 3
    fields:
      shop:
        is: cafe
        label:
          en: cafe
          zh: 咖啡馆
      qty:
        is: [5, 80]
        label:
          en: amount
          zh: 提现金额
    rule:
      en:
        Takes the amount, in coins, off the cafe's credit. Refused if the amount is more than its credit; paying out all of
        the credit is allowed.
      zh: 从该咖啡馆的余额中扣除提现金额（以金币计）。若提现金额大于余额，则被拒绝；恰好提完是允许的。
    allowed: qty <= credit[shop]
    apply: credit[shop] -= qty;
    say:
      en:
        - "{shop} had {qty|coin|coins} of credit paid out"
        - a payout of {qty|coin|coins} was entered for {shop}
        - "{shop} cashed out {qty|coin|coins} from its credit"
      zh:
        - "{shop}从余额中提现了{qty}枚金币"
        - 为{shop}登记了一笔{qty}枚金币的提现
        - "{shop}把余额中的{qty}枚金币提取为现金"
voids:
  en:
    - "draft order sheet only, never carried out: {event}"
    - "training exercise for new drivers, not a real event: {event}"
    - "test of the ordering system, did not really happen: {event}"
  zh:
    - 仅为订单草稿，从未执行：{event}
    - 新司机培训演练，并非真实事件：{event}
    - 订货系统测试，并未实际发生：{event}
noise:
  en:
    - "{cafe} asked whether the deposit will change next year"
    - "{cafe} wondered whether lemonade prices had risen by {n} percent"
    - staff at {cafe} chatted about a new ginger drink
    - "{cafe} remarked that rainy weather is bad for trade"
    - an unconfirmed rumour says that {cafe} may one day get a cellar with room for {n} more crates
  zh:
    - "{cafe}询问明年押金会不会调整"
    - "{cafe}想知道柠檬汽水是否涨价了百分之{n}"
    - "{cafe}的店员聊起了一款新的姜味饮料"
    - "{cafe}感叹下雨天生意不好做"
    - 有未经证实的传言说，{cafe}将来也许会有一个能多放{n}箱的地窖
