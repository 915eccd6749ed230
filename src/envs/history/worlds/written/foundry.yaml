format: 1
kind: world
name: foundry
writtenBy: a model
languages: [en, zh]
theme: industry
summary: foundry furnaces that are charged, heated, made to melt scrap, tapped and relined
setting:
  en:
    "This is the log of a foundry. Each furnace has a fixed capacity, which limits its scrap and molten metal together;
    all three are in tonnes. It also has a temperature in degrees, lining wear in points and a total of castings made.
    Only events change these values: a furnace does not cool with time, and molten metal stays molten. The scrap yard
    never runs out and is not tracked. A refused event changes nothing and is never carried out in part."
  zh: 这是一家铸造厂的日志。每座熔炉的容量固定不变，是其废料与金属液之和的上限；这三项均以吨计。每座熔炉还有温度（以度计）、炉衬磨损（以点计）和累计铸件数。只有事件才会改变这些数值：熔炉不会随时间冷却，金属液也不会凝固。废料场永远不会用完，也不作记录。被拒绝的事件不改变任何数值，也绝不会部分执行。
entities:
  furnace:
    noun: [furnace, furnaces, 熔炉]
    names:
      en: Phoenix, Dragon, Comet, Thunder, Titan, Aurora, Tiger, Granite, Meteor, Griffin, Summit, Rhino
      zh: 凤凰, 神龙, 彗星, 雷霆, 泰坦, 极光, 猛虎, 花岗, 流星, 狮鹫, 高峰, 犀牛
variables:
  capacity:
    of: furnace
    label:
      en: capacity
      zh: 容量
    start: [40, 70]
    constant: true
  scrap:
    of: furnace
    label:
      en: scrap
      zh: 废料
    start: [5, 30]
  molten:
    of: furnace
    label:
      en: molten metal
      zh: 金属液
    start: [0, 10]
  temperature:
    of: furnace
    label:
      en: temperature
      zh: 温度
    start: [1000, 1500]
    ordinal: true
  wear:
    of: furnace
    label:
      en: lining wear
      zh: 炉衬磨损
    start: [0, 50]
  castings:
    of: furnace
    label:
      en: total of castings made
      zh: 累计铸件数
    start: [0, 40]
invariant: capacity.every((room, i) => scrap[i] >= 0 && molten[i] >= 0 && scrap[i] + molten[i] <= room && temperature[i]
  >= 975 && temperature[i] <= 1600 && wear[i] >= 0 && castings[i] >= 0 && (molten[i] <= 10 || wear[i] + 2 * molten[i] <=
  78))
events:
  - name: charge
    weight: 3
    fields:
      unit:
        is: furnace
        label:
          en: furnace
          zh: 熔炉
      qty:
        is: [1, 20]
        label:
          en: amount charged
          zh: 加料量
    rule:
      en:
        Adds the amount charged, in tonnes, to the furnace's scrap. Its temperature does not change. Refused if its scrap
        and molten metal together would then exceed its capacity; filling it exactly is allowed.
      zh: 该熔炉的废料增加加料量（以吨计），温度不变。若加料后废料与金属液之和会超过容量，则被拒绝；恰好装满是允许的。
    allowed: scrap[unit] + molten[unit] + qty <= capacity[unit]
    apply: scrap[unit] += qty;
    say:
      en:
        - "{unit} was charged with {qty|tonne|tonnes} of scrap"
        - the crane loaded {qty|tonne|tonnes} of scrap into {unit}
        - a charge of {qty|tonne|tonnes} of scrap was logged for {unit}
      zh:
        - 给{unit}加了{qty}吨废料
        - 吊车把{qty}吨废料装入了{unit}
        - "{unit}记录了一次加料，共{qty}吨废料"
  - name: heat
    weight: 3
    fields:
      unit:
        is: furnace
        label:
          en: furnace
          zh: 熔炉
      qty:
        is: [20, 250]
        label:
          en: rise
          zh: 升温幅度
    rule:
      en: Adds the rise, in degrees, to the furnace's temperature. Refused if the temperature would then be above 1600
        degrees; exactly 1600 is allowed.
      zh: 该熔炉的温度增加升温幅度（以度计）。若升温后温度会高于1600度，则被拒绝；恰好1600度是允许的。
    allowed: temperature[unit] + qty <= 1600
    apply: temperature[unit] += qty;
    say:
      en:
        - "{unit} was heated by {qty|degree|degrees}"
        - the operator raised the temperature of {unit} by {qty|degree|degrees}
        - the burners made {unit} {qty|degree|degrees} hotter
      zh:
        - "{unit}经加热升温了{qty}度"
        - 操作员把{unit}的温度提高了{qty}度
        - 燃烧器使{unit}的温度上升了{qty}度
  - name: melt
    weight: 4
    fields:
      unit:
        is: furnace
        label:
          en: furnace
          zh: 熔炉
      qty:
        is: [1, 15]
        label:
          en: amount melted
          zh: 熔化量
    rule:
      en:
        "Takes the amount melted, in tonnes, off the furnace's scrap and adds it to its molten metal. Its temperature falls
        by 15 degrees for each tonne, and may end below 1200. Refused if its temperature is below 1200 degrees
        beforehand (exactly 1200 is enough), or if it has less scrap than the amount melted (exactly as much is enough).
        Also refused if both of these hold: the resulting molten metal would be more than 10 tonnes, and the lining wear
        plus twice the resulting tonnes of molten metal would be above 78. A result of 10 tonnes or less, or a sum of 78
        or less, passes this last check."
      zh: 该熔炉的废料减少熔化量（以吨计），金属液增加同样的吨数。每熔化一吨，温度下降15度，熔化后温度可以低于1200度。若熔化前温度低于1200度（恰好1200度可以），或废料少于熔化量（恰好相等可以），则被拒绝。若以下两点同时成立，也被拒绝：熔化后金属液会多于10吨，并且炉衬磨损加上熔化后金属液吨数的两倍会大于78。熔化后金属液不超过10吨，或该和不超过78，即可通过最后这项检查。
    allowed:
      temperature[unit] >= 1200 && qty <= scrap[unit] && (molten[unit] + qty <= 10 || wear[unit] + 2 * (molten[unit]
      + qty) <= 78)
    apply: scrap[unit] -= qty; molten[unit] += qty; temperature[unit] -= 15 * qty;
    say:
      en:
        - "{unit} melted {qty|tonne|tonnes} of scrap"
        - a melt of {qty|tonne|tonnes} of scrap was logged at {unit}
        - the crew melted down {qty|tonne|tonnes} of the scrap in {unit}
      zh:
        - "{unit}熔化了{qty}吨废料"
        - "{unit}记录了一次熔化，共{qty}吨废料"
        - 班组把{unit}里的{qty}吨废料熔成了金属液
  - name: tap
    weight: 4
    fields:
      unit:
        is: furnace
        label:
          en: furnace
          zh: 熔炉
      qty:
        is: [1, 15]
        label:
          en: amount tapped
          zh: 出炉量
    rule:
      en:
        Takes the amount tapped, in tonnes, off the furnace's molten metal. Each tonne adds 1 to its total of castings made
        and 2 points to its lining wear. Its temperature does not change. Refused if its lining wear is 60 or more
        beforehand, or if it has less molten metal than the amount tapped (exactly as much is enough). An accepted tap
        may take the lining wear to 60 or past it.
      zh: 该熔炉的金属液减少出炉量（以吨计）。每出炉一吨，累计铸件数增加1，炉衬磨损增加2点。温度不变。若出炉前炉衬磨损已达到或超过60，或金属液少于出炉量（恰好相等可以），则被拒绝。被接受的出炉可以使炉衬磨损达到或超过60。
    allowed: wear[unit] < 60 && qty <= molten[unit]
    apply: molten[unit] -= qty; castings[unit] += qty; wear[unit] += 2 * qty;
    say:
      en:
        - "{unit} was tapped for {qty|tonne|tonnes} of molten metal"
        - the crew tapped {qty|tonne|tonnes} of molten metal from {unit}
        - a tap poured {qty|tonne|tonnes} of molten metal from {unit} into the moulds
      zh:
        - "{unit}出炉了{qty}吨金属液"
        - 班组从{unit}放出了{qty}吨金属液出炉浇铸
        - 一次出炉把{unit}的{qty}吨金属液浇入了铸模
  - name: reline
    weight: 2
    fields:
      unit:
        is: furnace
        label:
          en: furnace
          zh: 熔炉
    rule:
      en:
        Sets the furnace's lining wear to 0, whatever it was, and changes nothing else. Refused if it holds more than 10
        tonnes of molten metal; exactly 10 is allowed.
      zh: 该熔炉的炉衬磨损无论原为多少都归0，其他数值不变。若其金属液多于10吨，则被拒绝；恰好10吨是允许的。
    allowed: molten[unit] <= 10
    apply: wear[unit] = 0;
    say:
      en:
        - "{unit} was relined"
        - the masons fitted a new lining in {unit}
        - a relining of {unit} was logged
      zh: ["{unit}更换了炉衬", "筑炉工给{unit}砌了新炉衬", "{unit}记录了一次炉衬更换"]
voids:
  en:
    - "safety drill only, did not really happen: {event}"
    - "control-room simulation, not a real operation: {event}"
    - "draft shift plan, never carried out: {event}"
  zh:
    - 仅为安全演习，并未实际发生：{event}
    - 控制室模拟，并非真实操作：{event}
    - 班次计划草稿，从未执行：{event}
noise:
  en:
    - the crew of {furnace} chatted about scrap prices rising by {n} percent
    - a customer asked what {n} castings from {furnace} might cost
    - someone remarked that the shift rota at {furnace} is tiring
    - rumour has it that an inspector may visit {furnace} in {n} days
  zh:
    - "{furnace}的班组聊起废料价格涨了百分之{n}"
    - 一位客户询问{furnace}生产的{n}个铸件大概要多少钱
    - 有人说{furnace}的排班太累人
    - 有传言说检查员可能在{n}天后来查看{furnace}
