format: 1
kind: world
name: driving-school
writtenBy: a model
languages: [en, zh]
theme: education
summary: learners who move through theory and road training at the branches of a driving school
setting:
  en:
    This is the log of a driving school. Each branch has a fixed number of places, which its learners in theory and its
    learners on the road together never exceed. A branch can have at most 15 learners on the road. A refused event
    changes nothing.
  zh: 这是一所驾校的日志。每所分校的名额固定，理论阶段学员与上路阶段学员合计不得超过名额。每所分校最多有15名上路阶段学员。被拒绝的事件不改变任何数值。
entities:
  branch:
    noun: [branch, branches, 分校]
    names:
      en: Northgate, Riverside, Hillcrest, Lakeview, Oakwood, Westfield, Southbank, Eastport, Stonebridge, Maplegrove
      zh: 北门, 河畔, 山顶, 湖景, 橡林, 西原, 南岸, 东港, 石桥, 枫园
variables:
  places:
    of: branch
    label:
      en: places
      zh: 名额
    start: [26, 42]
    constant: true
  theory:
    of: branch
    label:
      en: learners in theory
      zh: 理论阶段学员
    start: [5, 16]
  road:
    of: branch
    label:
      en: learners on the road
      zh: 上路阶段学员
    start: [2, 10]
  licences:
    of: branch
    label:
      en: licences earned
      zh: 已获驾照数
    start: [0, 25]
invariant: places.every((cap, b) => theory[b] >= 0 && road[b] >= 0 && road[b] <= 15 && theory[b] + road[b] <= cap &&
  licences[b] >= 0)
events:
  - name: enrol
    weight: 3
    fields:
      site:
        is: branch
        label:
          en: branch
          zh: 分校
      qty:
        is: [2, 9]
        label:
          en: number
          zh: 人数
    rule:
      en: Adds the number to the branch's learners in theory. Refused if its learners in theory and learners on the road
        together would then exceed its places; exactly filling the places is allowed.
      zh: 该分校的理论阶段学员增加该人数。若增加后理论阶段学员与上路阶段学员合计超过其名额，则拒绝；恰好满额是允许的。
    allowed: theory[site] + road[site] + qty <= places[site]
    apply: theory[site] += qty;
    say:
      en:
        - "{qty|new learner|new learners} enrolled at {site}"
        - "{site} signed up {qty|new learner|new learners}"
        - "{site} recorded the enrolment of {qty|beginner|beginners}"
      zh:
        - "{qty}名新学员在{site}报名入学"
        - "{site}招收了{qty}名新学员"
        - "{site}为{qty}名新生办理了入学"
  - name: theory
    weight: 3
    fields:
      site:
        is: branch
        label:
          en: branch
          zh: 分校
      qty:
        is: [1, 7]
        label:
          en: number
          zh: 人数
    rule:
      en:
        Passing the theory test moves the number from the branch's learners in theory to its learners on the road. Refused
        if it has fewer learners in theory than the number, or would then have more than 15 learners on the road;
        exactly 15 is allowed.
      zh: 通过理论考试：该分校的理论阶段学员减少该人数，上路阶段学员增加该人数。若理论阶段学员少于该人数，或增加后上路阶段学员超过15名，则拒绝；恰好15名是允许的。
    allowed: qty <= theory[site] && road[site] + qty <= 15
    apply: theory[site] -= qty; road[site] += qty;
    say:
      en:
        - "{qty|learner|learners} at {site} passed the theory test"
        - "{site} saw {qty|learner|learners} succeed in the theory test"
        - the theory test was passed by {qty|learner|learners} from {site}
      zh:
        - "{site}有{qty}名学员通过了理论考试"
        - "{site}的{qty}名学员理论考试合格"
        - 理论考试中，{site}有{qty}名学员过关
  - name: licence
    weight: 2
    fields:
      site:
        is: branch
        label:
          en: branch
          zh: 分校
      qty:
        is: [1, 6]
        label:
          en: number
          zh: 人数
    rule:
      en:
        Passing the road test takes the number off the branch's learners on the road and adds it to its licences earned.
        These learners leave the school and no longer take up places. Refused if the branch has fewer learners on the
        road than the number.
      zh: 通过路考：该分校的上路阶段学员减少该人数，已获驾照数增加同样的数目。这些学员随即离校，不再占用名额。若上路阶段学员少于该人数，则拒绝。
    allowed: qty <= road[site]
    apply: road[site] -= qty; licences[site] += qty;
    say:
      en:
        - "{qty|learner|learners} at {site} passed the road test"
        - "{site} saw {qty|learner|learners} succeed in the road test"
        - the road test was passed by {qty|learner|learners} from {site}
      zh:
        - "{site}有{qty}名学员通过了路考"
        - "{site}的{qty}名学员路考合格"
        - 路考中，{site}有{qty}名学员过关
  - name: lapse
    weight: 1
    fields:
      site:
        is: branch
        label:
          en: branch
          zh: 分校
      qty:
        is: [1, 5]
        label:
          en: number
          zh: 人数
    rule:
      en:
        A lapse of the theory pass moves the number from the branch's learners on the road back to its learners in theory.
        Refused if it has fewer learners on the road than the number.
      zh: 理论成绩过期：该分校的上路阶段学员减少该人数，理论阶段学员增加该人数。若上路阶段学员少于该人数，则拒绝。
    allowed: qty <= road[site]
    apply: road[site] -= qty; theory[site] += qty;
    say:
      en:
        - "{qty|learner|learners} at {site} let their theory pass lapse"
        - the theory pass expired for {qty|learner|learners} at {site}
        - "{site} sent {qty|learner|learners} back to theory because of a lapsed pass"
      zh:
        - "{site}有{qty}名学员的理论成绩过期了"
        - "{site}的{qty}名学员理论成绩到期失效"
        - 因成绩过期，{site}将{qty}名学员退回理论阶段
  - name: transfer
    weight: 2
    fields:
      from:
        is: branch
        label:
          en: source
          zh: 转出分校
      to:
        is: branch
        label:
          en: target
          zh: 转入分校
      qty:
        is: [1, 6]
        label:
          en: number
          zh: 人数
    rule:
      en:
        Moves the number from the source's learners in theory to the target's learners in theory. Refused if the source has
        fewer learners in theory than the number, or if the target's learners in theory and learners on the road
        together would then exceed its places; exactly filling the places is allowed.
      zh: 转出分校的理论阶段学员减少该人数，转入分校的理论阶段学员增加该人数。若转出分校的理论阶段学员少于该人数，或转入后转入分校的理论阶段学员与上路阶段学员合计超过其名额，则拒绝；恰好满额是允许的。
    allowed: qty <= theory[from] && theory[to] + road[to] + qty <= places[to]
    apply: theory[from] -= qty; theory[to] += qty;
    say:
      en:
        - "{qty|theory learner|theory learners} transferred from {from} to {to}"
        - "{to} took over {qty|theory learner|theory learners} from {from}"
        - "{from} transferred {qty|theory learner|theory learners} to {to}"
      zh:
        - "{qty}名理论阶段学员从{from}转到{to}"
        - "{to}接收了从{from}转来的{qty}名理论阶段学员"
        - "{from}把{qty}名理论阶段学员转给了{to}"
voids:
  en:
    - "part of a mock test, not a real event: {event}"
    - "software trial, this never happened: {event}"
    - "only on a draft list, never carried out: {event}"
  zh:
    - 模拟考试的内容，并非真实事件：{event}
    - 软件试用，此事并未发生：{event}
    - 仅见于名单草稿，从未执行：{event}
noise:
  en:
    - a caller asked what {n} lessons would cost at {branch}
    - the instructors at {branch} chatted about electric cars
    - someone asked whether {branch} opens on Sundays
    - an instructor at {branch} said the blue car has a stiff clutch
  zh:
    - 有人来电询问在{branch}上{n}节课要多少钱
    - "{branch}的教练们聊起了电动汽车"
    - 有人询问{branch}周日是否开门
    - "{branch}的一位教练说那辆蓝色车的离合器很沉"
