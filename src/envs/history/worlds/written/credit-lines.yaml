format: 1
kind: world
name: credit-lines
writtenBy: a model
languages: [en, zh]
theme: finance
summary: small businesses that draw on and repay revolving credit lines
setting:
  en:
    This is the log of a lender's revolving credit lines for small businesses. Each business has a limit (200 to 1200),
    principal owed, interest owed and total interest paid, all in whole coins. Only principal owed counts against the
    limit. Interest arises only when the log charges it. A refused event changes nothing and is never carried out in
    part.
  zh: 这是一家贷款机构为小商户提供循环信贷的日志。每家商户都有额度（200 至 1200）、所欠本金、所欠利息和累计已付利息，均以整数金币计。只有所欠本金占用额度。利息只在日志记载计息时产生。被拒绝的事件不改变任何数值，也不会部分执行。
entities:
  business:
    noun: [business, businesses, 商户]
    names:
      en: Bakery, Florist, Laundry, Bookshop, Garage, Pharmacy, Teahouse, Tailor, Grocer, Pottery
      zh: 面包房, 花店, 洗衣店, 书店, 修车行, 药房, 茶馆, 裁缝铺, 杂货店, 陶艺坊
variables:
  limit:
    of: business
    label:
      en: limit
      zh: 额度
    start: [450, 900]
  principal:
    of: business
    label:
      en: principal owed
      zh: 所欠本金
    start: [50, 400]
  interest:
    of: business
    label:
      en: interest owed
      zh: 所欠利息
    start: [0, 25]
  paid:
    of: business
    label:
      en: total interest paid
      zh: 累计已付利息
    start: [0, 120]
invariant: limit.every((l, i) => l >= 200 && l <= 1200 && principal[i] >= 0 && principal[i] <= l && interest[i] >= 0 &&
  paid[i] >= 0)
events:
  - name: draw
    weight: 4
    fields:
      firm:
        is: business
        label:
          en: business
          zh: 商户
      amount:
        is: [20, 300]
        label:
          en: amount drawn
          zh: 提款金额
    rule:
      en:
        Adds the amount drawn to the business's principal owed. Refused if its interest owed is more than 30 (exactly 30 is
        allowed), or if its principal owed would exceed its limit (reaching the limit exactly is allowed).
      zh: 把提款金额加到该商户的所欠本金上。若其所欠利息超过 30（恰好 30 是允许的），或所欠本金将超过其额度（恰好等于额度是允许的），则被拒绝。
    allowed: interest[firm] <= 30 && principal[firm] + amount <= limit[firm]
    apply: principal[firm] += amount;
    say:
      en:
        - "{firm} drew {amount|coin|coins} on its credit line"
        - "{firm} borrowed {amount|coin|coins} from the lender"
        - a drawdown of {amount|coin|coins} was made by {firm}
      zh:
        - "{firm}从信贷额度中提款{amount}金币"
        - "{firm}向贷款机构借了{amount}金币"
        - "{firm}办理了一笔{amount}金币的提款"
  - name: repay
    weight: 4
    fields:
      firm:
        is: business
        label:
          en: business
          zh: 商户
      amount:
        is: [10, 300]
        label:
          en: amount repaid
          zh: 还款金额
    rule:
      en:
        "The amount repaid goes to interest first: the smaller of that amount and the business's interest owed is taken off
        its interest owed and added to its total interest paid. The rest is taken off its principal owed. Refused if the
        amount is more than its principal owed and interest owed together (paying exactly that sum is allowed)."
      zh: 还款金额先用于还息：取该金额与该商户所欠利息中的较小者，从所欠利息中减去，并加到累计已付利息上。其余部分从所欠本金中减去。若该金额大于所欠本金与所欠利息之和，则被拒绝（恰好还清是允许的）。
    allowed: amount <= principal[firm] + interest[firm]
    apply: const part = Math.min(amount, interest[firm]); interest[firm] -= part; paid[firm] += part; principal[firm] -=
      amount - part;
    say:
      en:
        - "{firm} repaid {amount|coin|coins}"
        - a repayment of {amount|coin|coins} came from {firm}
        - "{firm} paid {amount|coin|coins} back to the lender"
      zh:
        - "{firm}还款{amount}金币"
        - 收到{firm}的一笔{amount}金币的还款
        - "{firm}向贷款机构偿还了{amount}金币"
  - name: charge
    weight: 3
    fields:
      firm:
        is: business
        label:
          en: business
          zh: 商户
      rate:
        is: [1, 9]
        label:
          en: percentage
          zh: 计息百分数
        ordinal: true
    rule:
      en:
        Multiplies the business's principal owed by the percentage, divides by 100, rounds down, and adds the result to its
        interest owed. No interest is charged on interest. Never refused; if the result is 0, nothing changes.
      zh: 用该商户的所欠本金乘以计息百分数，再除以 100 并向下取整，把结果加到其所欠利息上。利息不再计息。不会被拒绝；若结果为 0，则没有任何变化。
    apply: interest[firm] += Math.floor(principal[firm] * rate / 100);
    say:
      en:
        - "{firm} was charged interest at {rate} percent"
        - the lender charged {rate} percent interest on the principal of {firm}
        - an interest charge of {rate} percent was posted to {firm}
      zh:
        - 按{rate}%对{firm}计息
        - 贷款机构对{firm}的本金计了{rate}%的利息
        - "{firm}的账上记入一笔按{rate}%计算的利息"
  - name: raise
    weight: 2
    fields:
      firm:
        is: business
        label:
          en: business
          zh: 商户
      amount:
        is: [20, 350]
        label:
          en: increase
          zh: 上调金额
    rule:
      en: Adds the increase to the business's limit. Refused if the limit would go above 1200 (exactly 1200 is allowed).
      zh: 把上调金额加到该商户的额度上。若额度将超过 1200（恰好 1200 是允许的），则被拒绝。
    allowed: limit[firm] + amount <= 1200
    apply: limit[firm] += amount;
    say:
      en:
        - the limit of {firm} was raised by {amount|coin|coins}
        - the lender added {amount|coin|coins} to the limit of {firm}
        - "{firm} had its limit increased by {amount|coin|coins}"
      zh:
        - "{firm}的额度上调了{amount}金币"
        - 贷款机构给{firm}的额度增加了{amount}金币
        - "{firm}的额度被提高了{amount}金币"
  - name: lower
    weight: 2
    fields:
      firm:
        is: business
        label:
          en: business
          zh: 商户
      amount:
        is: [20, 350]
        label:
          en: decrease
          zh: 下调金额
    rule:
      en:
        Takes the decrease off the business's limit. Refused if the limit would go below 200 or below its principal owed
        (equal to either is allowed).
      zh: 从该商户的额度中减去下调金额。若额度将低于 200 或低于其所欠本金，则被拒绝（恰好相等是允许的）。
    allowed: limit[firm] - amount >= 200 && limit[firm] - amount >= principal[firm]
    apply: limit[firm] -= amount;
    say:
      en:
        - the limit of {firm} was lowered by {amount|coin|coins}
        - the lender cut {amount|coin|coins} from the limit of {firm}
        - "{firm} had its limit reduced by {amount|coin|coins}"
      zh:
        - "{firm}的额度下调了{amount}金币"
        - 贷款机构把{firm}的额度削减了{amount}金币
        - "{firm}的额度被降低了{amount}金币"
voids:
  en:
    - "quotation only, never carried out: {event}"
    - "system test, not a real transaction: {event}"
    - "unsigned draft, never took effect: {event}"
  zh:
    - 仅为报价，从未执行：{event}
    - 系统测试，并非真实交易：{event}
    - 未签署的草稿，从未生效：{event}
noise:
  en:
    - the credit review of {business} is due in {n} days
    - rumour has it that {business} is looking at new premises
    - "{business} asked how interest rates are set"
    - an analyst read {n} pages of the credit review of {business}
  zh:
    - "{business}的信用审查将在{n}天后进行"
    - 传闻{business}正在物色新店面
    - "{business}询问利率是如何确定的"
    - 一位分析员读了{business}信用审查报告中的{n}页
