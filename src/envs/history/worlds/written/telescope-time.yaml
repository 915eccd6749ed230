format: 1
kind: world
name: telescope-time
writtenBy: a model
languages: [en, zh]
theme: science
summary: research programmes that turn observatory hours into frames and papers
setting:
  en: This is the log of an observatory shared by research programmes. Each programme has hours left (at most 40), raw
    frames waiting to be reduced (at most 120), reduced frames, and papers. Only logged events change these values. A
    refused event changes nothing.
  zh: 这是多个研究项目共用的一座天文台的日志。每个项目都有剩余机时（最多40小时）、等待处理的原始帧（最多120帧）、已处理帧和论文数。只有日志中的事件会改变这些数值。被拒绝的事件不改变任何数值。
entities:
  programme:
    noun: [programme, programmes, 项目]
    names:
      en: Orion, Lyra, Cygnus, Draco, Pegasus, Andromeda, Perseus, Aquila, Phoenix, Centaurus
      zh: 猎户, 天琴, 天鹅, 天龙, 飞马, 仙女, 英仙, 天鹰, 凤凰, 半人马
variables:
  hours:
    of: programme
    label:
      en: hours left
      zh: 剩余机时
    start: [8, 32]
  raw:
    of: programme
    label:
      en: raw frames
      zh: 原始帧
    start: [10, 80]
  reduced:
    of: programme
    label:
      en: reduced frames
      zh: 已处理帧
    start: [0, 50]
  papers:
    of: programme
    label:
      en: papers
      zh: 论文数
    start: [0, 6]
invariant: hours.every((h, p) => h >= 0 && h <= 40 && raw[p] >= 0 && raw[p] <= 120 && reduced[p] >= 0 && papers[p] >= 0)
events:
  - name: grant
    weight: 2
    fields:
      prog:
        is: programme
        label:
          en: programme
          zh: 项目
      qty:
        is: [3, 14]
        label:
          en: number of hours
          zh: 小时数
    rule:
      en:
        Adds the number of hours to the programme's hours left. Refused if its hours left would exceed 40; exactly 40 is
        allowed.
      zh: 该项目的剩余机时增加该小时数。若剩余机时将超过40，则拒绝；恰好40是允许的。
    allowed: hours[prog] + qty <= 40
    apply: hours[prog] += qty;
    say:
      en:
        - "{prog} was granted {qty|hour|hours}"
        - the committee awarded {qty|hour|hours} to {prog}
        - "{prog} received a grant of {qty|hour|hours} of telescope time"
      zh:
        - "{prog}获批{qty}小时机时"
        - 委员会批给{prog}{qty}小时机时
        - "{prog}获得了新批的{qty}小时望远镜机时"
  - name: observe
    weight: 3
    fields:
      prog:
        is: programme
        label:
          en: programme
          zh: 项目
      qty:
        is: [1, 8]
        label:
          en: number of hours
          zh: 小时数
    rule:
      en:
        Takes the number of hours off the programme's hours left, and adds 6 raw frames for each hour. Refused if it has
        fewer hours left than the number of hours, or its raw frames would exceed 120; exactly 120 is allowed. Observing
        may bring the hours left down to 0.
      zh: 该项目的剩余机时减去该小时数，每小时增加6帧原始帧。若剩余机时少于该小时数，或原始帧将超过120，则拒绝；恰好120是允许的。观测可以把剩余机时用到0。
    allowed: qty <= hours[prog] && raw[prog] + 6 * qty <= 120
    apply: hours[prog] -= qty; raw[prog] += 6 * qty;
    say:
      en:
        - "{prog} observed for {qty|hour|hours}"
        - "{prog} spent {qty|hour|hours} observing at the telescope"
        - an observing run of {qty|hour|hours} was carried out by {prog}
      zh:
        - "{prog}观测了{qty}小时"
        - "{prog}用望远镜进行了{qty}小时的观测"
        - "{prog}完成了一次{qty}小时的观测"
  - name: lend
    weight: 1
    fields:
      from:
        is: programme
        label:
          en: lender
          zh: 借出方
      to:
        is: programme
        label:
          en: borrower
          zh: 借入方
      qty:
        is: [1, 10]
        label:
          en: number of hours
          zh: 小时数
    rule:
      en:
        Moves the number of hours from the lender's hours left to the borrower's. No debt is recorded. Refused if the lender
        would keep fewer than 5 hours left, or the borrower would have more than 40; exactly 5 and exactly 40 are
        allowed.
      zh: 把该小时数从借出方的剩余机时转入借入方的剩余机时，不记欠账。若借出后借出方的剩余机时少于5，或借入方的剩余机时超过40，则拒绝；恰好5和恰好40都是允许的。
    allowed: hours[from] - qty >= 5 && hours[to] + qty <= 40
    apply: hours[from] -= qty; hours[to] += qty;
    say:
      en:
        - "{from} lent {qty|hour|hours} to {to}"
        - "{to} borrowed {qty|hour|hours} from {from}"
        - a loan of {qty|hour|hours} went from {from} to {to}
      zh:
        - "{from}把{qty}小时机时借给了{to}"
        - "{to}从{from}借入了{qty}小时机时"
        - "{qty}小时机时由{from}出借给{to}"
  - name: reduce
    weight: 3
    fields:
      prog:
        is: programme
        label:
          en: programme
          zh: 项目
      qty:
        is: [10, 55]
        label:
          en: number of frames
          zh: 帧数
    rule:
      en:
        Takes the number of frames off the programme's raw frames. Its reduced frames rise by the number of frames times 2,
        divided by 3, rounded down; the rest are discarded. Refused if it has fewer raw frames than the number of
        frames.
      zh: 该项目的原始帧减去该帧数，已处理帧增加帧数乘以2再除以3并向下取整的数值，其余丢弃。若原始帧少于该帧数，则拒绝。
    allowed: qty <= raw[prog]
    apply: raw[prog] -= qty; reduced[prog] += Math.floor(qty * 2 / 3);
    say:
      en:
        - "{prog} put {qty|raw frame|raw frames} through reduction"
        - "{prog} ran the reduction on {qty|raw frame|raw frames}"
        - a batch of {qty|raw frame|raw frames} was reduced for {prog}
      zh:
        - "{prog}处理了{qty}帧原始帧"
        - "{prog}对{qty}帧原始帧进行了数据处理"
        - "{prog}的一批原始帧经过了处理，投入{qty}帧"
  - name: submit
    weight: 3
    fields:
      prog:
        is: programme
        label:
          en: programme
          zh: 项目
    rule:
      en:
        Uses up 30 of the programme's reduced frames, and adds 1 to its papers. Refused if it has fewer than 30 reduced
        frames.
      zh: 消耗该项目的30帧已处理帧，论文数加1。若已处理帧少于30，则拒绝。
    allowed: reduced[prog] >= 30
    apply: reduced[prog] -= 30; papers[prog] += 1;
    say:
      en:
        - "{prog} submitted a paper"
        - "{prog} sent a paper to a journal"
        - a new paper was submitted by {prog}
      zh: ["{prog}提交了一篇论文", "{prog}向期刊投出了一篇论文", "一篇新论文由{prog}提交"]
voids:
  en:
    - "dry run, not a real event: {event}"
    - "pipeline test, this never happened: {event}"
    - "only in an unsent proposal, never carried out: {event}"
  zh:
    - 预演，并非真实事件：{event}
    - 流水线测试，此事并未发生：{event}
    - 仅见于未发出的提案，从未执行：{event}
noise:
  en:
    - the forecast mentions {n} cloudy nights ahead
    - members of {programme} chatted about the spring conference
    - someone from {programme} said the conference keynote overran by {n} minutes
    - "{programme} wondered whether the weekend forecast would hold"
  zh:
    - 天气预报说接下来会有{n}个多云的夜晚
    - "{programme}的成员聊起了春季学术会议"
    - "{programme}有人说会议的主旨报告超时了{n}分钟"
    - "{programme}在猜周末的天气预报准不准"
