format: 1
kind: world
name: racing-team
writtenBy: a model
languages: [en, zh]
theme: sport
summary: cars in an endurance race that burn fuel, wear tyres and make pit stops
setting:
  en: This is the log of an endurance race. Each car has fuel, from 0 to 90 litres, tyre wear, from 0 to 100, laps
    counted, and pit stops. Only logged events change these values. A refused event changes nothing.
  zh: 这是一场耐力赛的日志。每辆赛车都有油量（0至90升）、轮胎磨损（0至100）、有效圈数和进站次数。只有日志中的事件会改变这些数值。被拒绝的事件不改变任何数值。
timeUnit:
  en: race minute {n}
  zh: 比赛第{n}分钟
entities:
  car:
    noun: [car, cars, 赛车]
    names:
      en: Comet, Arrow, Thunder, Panther, Blaze, Cyclone, Glacier, Meteor, Hornet, Aurora
      zh: 彗星, 飞箭, 雷霆, 黑豹, 烈焰, 旋风, 冰川, 流星, 黄蜂, 极光
variables:
  fuel:
    of: car
    label:
      en: fuel
      zh: 油量
    start: [35, 90]
  wear:
    of: car
    label:
      en: tyre wear
      zh: 轮胎磨损
    start: [0, 45]
  laps:
    of: car
    label:
      en: laps counted
      zh: 有效圈数
    start: [0, 20]
  stops:
    of: car
    label:
      en: pit stops
      zh: 进站次数
    start: [0, 2]
invariant: fuel.every((f, c) => f >= 0 && f <= 90 && wear[c] >= 0 && wear[c] <= 100 && laps[c] >= 0 && stops[c] >= 0)
events:
  - name: stint
    weight: 4
    fields:
      racer:
        is: car
        label:
          en: car
          zh: 赛车
      qty:
        is: [2, 10]
        label:
          en: number of laps
          zh: 圈数
    rule:
      en:
        A normal stint adds the number of laps to the car's laps counted. Each lap uses 3 litres of fuel and adds 2 to the
        tyre wear. Refused entirely if the fuel would fall below 0 or the tyre wear would exceed 100; exactly 0 and
        exactly 100 are allowed.
      zh: 常规赛段：该赛车的有效圈数增加该圈数。每圈消耗3升油，轮胎磨损增加2。若油量将低于0，或轮胎磨损将超过100，则整段拒绝；油量恰好为0、磨损恰好为100都是允许的。
    allowed: fuel[racer] >= 3 * qty && wear[racer] + 2 * qty <= 100
    apply: fuel[racer] -= 3 * qty; wear[racer] += 2 * qty; laps[racer] += qty;
    say:
      en:
        - "{racer} ran a normal stint of {qty|lap|laps}"
        - "{racer} drove {qty|lap|laps} at normal pace"
        - a normal stint of {qty|lap|laps} was logged for {racer}
      zh:
        - "{racer}跑了一个{qty}圈的常规赛段"
        - "{racer}以常规速度跑了{qty}圈"
        - "{racer}记录了一个常规赛段，共{qty}圈"
  - name: fast
    weight: 2
    fields:
      racer:
        is: car
        label:
          en: car
          zh: 赛车
      qty:
        is: [1, 8]
        label:
          en: number of laps
          zh: 圈数
    rule:
      en:
        A fast stint adds the number of laps to the car's laps counted. Each lap uses 4 litres of fuel and adds 5 to the
        tyre wear. Refused entirely if the fuel would fall below 0 or the tyre wear would exceed 100; exactly 0 and
        exactly 100 are allowed.
      zh: 快速赛段：该赛车的有效圈数增加该圈数。每圈消耗4升油，轮胎磨损增加5。若油量将低于0，或轮胎磨损将超过100，则整段拒绝；油量恰好为0、磨损恰好为100都是允许的。
    allowed: fuel[racer] >= 4 * qty && wear[racer] + 5 * qty <= 100
    apply: fuel[racer] -= 4 * qty; wear[racer] += 5 * qty; laps[racer] += qty;
    say:
      en:
        - "{racer} ran a fast stint of {qty|lap|laps}"
        - "{racer} drove {qty|fast lap|fast laps}"
        - a fast stint of {qty|lap|laps} was logged for {racer}
      zh:
        - "{racer}跑了一个{qty}圈的快速赛段"
        - "{racer}跑了{qty}个快速圈"
        - "{racer}记录了一个快速赛段，共{qty}圈"
  - name: refuel
    weight: 3
    fields:
      racer:
        is: car
        label:
          en: car
          zh: 赛车
      litres:
        is: [20, 55]
        label:
          en: litres
          zh: 升数
    rule:
      en: Adds the litres to the car's fuel, and 1 to its pit stops. Refused if the fuel would exceed 90; exactly 90 is
        allowed.
      zh: 该赛车的油量增加该升数，进站次数加1。若油量将超过90，则拒绝；恰好90是允许的。
    allowed: fuel[racer] + litres <= 90
    apply: fuel[racer] += litres; stops[racer] += 1;
    say:
      en:
        - "{racer} refuelled with {litres|litre|litres}"
        - "{racer} pitted to take on {litres|litre|litres} of fuel"
        - the mechanics added {litres|litre|litres} of fuel to {racer}
      zh:
        - "{racer}加了{litres}升油"
        - "{racer}进站加油{litres}升"
        - 技师给{racer}加注了{litres}升燃油
  - name: tyres
    weight: 3
    fields:
      racer:
        is: car
        label:
          en: car
          zh: 赛车
    rule:
      en:
        Sets the car's tyre wear to 0, and adds 1 to its pit stops. Refused if the tyre wear is below 40; exactly 40 is
        allowed.
      zh: 该赛车的轮胎磨损归零，进站次数加1。若轮胎磨损低于40，则拒绝；恰好40是允许的。
    allowed: wear[racer] >= 40
    apply: wear[racer] = 0; stops[racer] += 1;
    say:
      en:
        - "{racer} changed tyres"
        - "{racer} pitted for fresh tyres"
        - the mechanics fitted new tyres to {racer}
      zh: ["{racer}更换了轮胎", "{racer}进站换上了新轮胎", "技师给{racer}装上了新轮胎"]
  - name: penalty
    weight: 1
    fields:
      racer:
        is: car
        label:
          en: car
          zh: 赛车
      qty:
        is: [1, 6]
        label:
          en: number of laps
          zh: 圈数
    rule:
      en:
        A penalty takes the number of laps off the car's laps counted; if it has fewer, its laps counted become 0. Nothing
        else changes. Never refused.
      zh: 罚圈：从该赛车的有效圈数中扣除该圈数；若不够扣，有效圈数变为0。其他不变。从不拒绝。
    apply: laps[racer] = Math.max(0, laps[racer] - qty);
    say:
      en:
        - "{racer} was given a penalty of {qty|lap|laps}"
        - the stewards docked {racer} {qty|lap|laps}
        - a penalty cost {racer} {qty|lap|laps}
      zh:
        - "{racer}被罚扣{qty}圈"
        - 赛事干事扣除了{racer}的{qty}圈
        - "{racer}因受罚被减去{qty}圈"
voids:
  en:
    - "simulator run, not part of the race: {event}"
    - "timing test, this never happened: {event}"
    - "strategy draft only, never carried out: {event}"
  zh:
    - 模拟器演练，不属于比赛：{event}
    - 计时测试，此事并未发生：{event}
    - 仅为策略草案，从未执行：{event}
noise:
  en:
    - a commentator guessed that {car} might win by {n} seconds
    - the driver of {car} grumbled over the radio about the low sun
    - radio chatter from {car} was about dark clouds over the hills
  zh:
    - 解说员猜测{car}可能以{n}秒的优势获胜
    - "{car}的车手在无线电里抱怨夕阳刺眼"
    - "{car}的无线电里在闲聊山那边的乌云"
