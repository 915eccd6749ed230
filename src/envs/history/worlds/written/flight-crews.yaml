format: 1
kind: world
name: flight-crews
writtenBy: a model
languages: [en, zh]
theme: scheduling
summary: flight crews that fly, rest and earn leave between four airports
setting:
  en: This is the log of flight crews that work between four airports. Each crew has a present airport, duty hours since
    its last full rest (at most 14), total hours flown, and a leave balance, which is the leave hours it has earned and
    not yet taken. Every length is in hours. Only logged events change these values; the time between entries has no
    effect. A refused event changes nothing.
  zh: 这是往返于四座机场的各机组的日志。每个机组都有所在机场、自上次充分休息以来的执勤小时数（最多14）、累计飞行小时数和假期余额（已获得而尚未使用的假期小时数）。时长均以小时计。只有日志中的事件会改变这些数值，记录之间相隔的时间没有影响。被拒绝的事件不改变任何数值。
entities:
  crew:
    noun: [crew, crews, 机组]
    names:
      en: Falcon, Heron, Osprey, Swift, Kestrel, Albatross, Petrel, Condor, Skylark, Pelican
      zh: 猎鹰, 苍鹭, 鱼鹰, 雨燕, 红隼, 信天翁, 海燕, 神鹰, 云雀, 鹈鹕
  airport:
    noun: [airport, airports, 机场]
    names:
      en: Northhaven, Eastmere, Southcliff, Westvale
      zh: 北港, 东泽, 南崖, 西谷
    count: all
variables:
  at:
    of: crew
    holds: airport
    label:
      en: present airport
      zh: 所在机场
    start: [0, 3]
  duty:
    of: crew
    label:
      en: duty hours
      zh: 执勤小时数
    start: [0, 9]
  flown:
    of: crew
    label:
      en: total hours flown
      zh: 累计飞行小时数
    start: [20, 200]
  leave:
    of: crew
    label:
      en: leave balance
      zh: 假期余额
    start: [4, 30]
invariant: duty.every((h, c) => h >= 0 && h <= 14 && at[c] >= 0 && at[c] <= 3 && flown[c] >= 0 && leave[c] >= 0)
events:
  - name: fly
    weight: 5
    fields:
      team:
        is: crew
        label:
          en: crew
          zh: 机组
      dest:
        is: airport
        label:
          en: destination
          zh: 目的地
      hours:
        is: [2, 9]
        label:
          en: length
          zh: 时长
    rule:
      en:
        A flying duty makes the destination the crew's present airport, and adds the length to both its duty hours and its
        total hours flown. Its leave balance rises by the length divided by 3, rounded down; no remainder carries over
        to later flights. Refused if the crew is already at the destination, or its duty hours would exceed 14; exactly
        14 is allowed.
      zh: 执飞：该机组的所在机场变为目的地，执勤小时数和累计飞行小时数各增加该时长。假期余额增加时长除以3并向下取整的数值，余数不结转到以后的飞行。若机组已在目的地，或执勤小时数将超过14，则拒绝；恰好14是允许的。
    allowed: at[team] !== dest && duty[team] + hours <= 14
    apply: at[team] = dest; duty[team] += hours; flown[team] += hours; leave[team] += Math.floor(hours / 3);
    say:
      en:
        - "{team} flew a duty of {hours|hour|hours} to {dest}"
        - "{team} operated a flight to {dest} lasting {hours|hour|hours}"
        - a flying duty of {hours|hour|hours} took {team} to {dest}
      zh:
        - "{team}执飞{hours}小时前往{dest}"
        - "{team}执飞了前往{dest}的航班，历时{hours}小时"
        - "{team}执行{hours}小时的飞行任务，抵达{dest}"
  - name: rest
    weight: 3
    fields:
      team:
        is: crew
        label:
          en: crew
          zh: 机组
      hours:
        is: [4, 16]
        label:
          en: length
          zh: 时长
    rule:
      en:
        A rest with a length of 10 or more sets the crew's duty hours to 0. A shorter rest lowers them by half the length,
        rounded down, but never below 0. Never refused.
      zh: 休息：时长达到或超过10时，该机组的执勤小时数清零；不足10时，执勤小时数减去时长的一半（向下取整），最低减到0。从不拒绝。
    apply: "duty[team] = hours >= 10 ? 0 : Math.max(0, duty[team] - Math.floor(hours / 2));"
    say:
      en:
        - "{team} rested for {hours|hour|hours}"
        - "{team} had a rest of {hours|hour|hours} at the hotel"
        - a rest period of {hours|hour|hours} was logged for {team}
      zh:
        - "{team}休息了{hours}小时"
        - "{team}在酒店休息了{hours}小时"
        - "{team}登记了{hours}小时的休息"
  - name: travel
    weight: 1
    fields:
      team:
        is: crew
        label:
          en: crew
          zh: 机组
      dest:
        is: airport
        label:
          en: destination
          zh: 目的地
      hours:
        is: [2, 9]
        label:
          en: length
          zh: 时长
    rule:
      en:
        Travelling as passengers makes the destination the crew's present airport, and adds half the length, rounded up, to
        its duty hours. Total hours flown and the leave balance do not change. Refused if the crew is already at the
        destination, or its duty hours would exceed 14; exactly 14 is allowed.
      zh: 以乘客身份出行：该机组的所在机场变为目的地，执勤小时数增加时长的一半（向上取整）。累计飞行小时数和假期余额不变。若机组已在目的地，或执勤小时数将超过14，则拒绝；恰好14是允许的。
    allowed: at[team] !== dest && duty[team] + Math.ceil(hours / 2) <= 14
    apply: at[team] = dest; duty[team] += Math.ceil(hours / 2);
    say:
      en:
        - "{team} travelled as passengers to {dest} for {hours|hour|hours}"
        - "{team} spent {hours|hour|hours} as passengers on the way to {dest}"
        - a trip of {hours|hour|hours} as passengers brought {team} to {dest}
      zh:
        - "{team}以乘客身份前往{dest}，历时{hours}小时"
        - "{team}作为乘客花了{hours}小时前往{dest}"
        - "{team}以乘客身份搭机{hours}小时，抵达{dest}"
  - name: standby
    weight: 1
    fields:
      team:
        is: crew
        label:
          en: crew
          zh: 机组
      hours:
        is: [2, 10]
        label:
          en: length
          zh: 时长
    rule:
      en:
        Standing by adds half the length, rounded up, to the crew's duty hours, and changes nothing else. Refused if its
        duty hours would exceed 14; exactly 14 is allowed.
      zh: 待命：该机组的执勤小时数增加时长的一半（向上取整），其他不变。若执勤小时数将超过14，则拒绝；恰好14是允许的。
    allowed: duty[team] + Math.ceil(hours / 2) <= 14
    apply: duty[team] += Math.ceil(hours / 2);
    say:
      en:
        - "{team} stood by for {hours|hour|hours}"
        - "{team} spent {hours|hour|hours} on standby"
        - a standby of {hours|hour|hours} was logged for {team}
      zh:
        - "{team}待命了{hours}小时"
        - "{team}处于待命状态{hours}小时"
        - "{team}登记了{hours}小时的待命"
  - name: leave
    weight: 2
    fields:
      team:
        is: crew
        label:
          en: crew
          zh: 机组
      hours:
        is: [3, 10]
        label:
          en: length
          zh: 时长
    rule:
      en:
        Taking leave lowers the crew's leave balance by the length. Leave is not a rest and does not change the duty hours.
        Refused if the leave balance is less than the length.
      zh: 请假：该机组的假期余额减去该时长。请假不算休息，不改变执勤小时数。若假期余额小于该时长，则拒绝。
    allowed: hours <= leave[team]
    apply: leave[team] -= hours;
    say:
      en:
        - "{team} took {hours|hour|hours} of leave"
        - "{team} used {hours|hour|hours} of earned leave"
        - leave of {hours|hour|hours} was taken by {team}
      zh:
        - "{team}请了{hours}小时的假"
        - "{team}使用了{hours}小时的假期"
        - "{team}请假{hours}小时"
voids:
  en:
    - "simulator session, not a real event: {event}"
    - "roster draft only, never carried out: {event}"
    - "system test, this never happened: {event}"
  zh:
    - 模拟机训练，并非真实事件：{event}
    - 仅为排班草稿，从未执行：{event}
    - 系统测试，此事并未发生：{event}
noise:
  en:
    - "{crew} chatted about the fog at {airport}"
    - the forecast for {airport} mentions winds of {n} knots
    - "{crew} mused that a weekend swap would be nice some day"
  zh:
    - "{crew}聊起了{airport}的大雾"
    - "{airport}的天气预报提到风速为{n}节"
    - "{crew}随口说哪天能换个周末班就好了"
