format: 1
kind: world
name: cold-store
writtenBy: a model
languages: [en, zh]
theme: logistics
summary: pallets, temperature and frost in the cold rooms of a depot
setting:
  en:
    This is the log of a refrigerated depot. Each cold room has a fixed capacity in pallets, its pallets, a temperature
    in whole degrees, which may be negative, and frost in points. Nothing changes merely because time passes. A refused
    event changes nothing and is never carried out in part.
  zh: 这是一座冷藏仓库的日志。每间冷藏室都有固定的容量（以托盘计）、托盘数、温度（整数度，可为负）和积霜量（以点计）。任何数值都不会仅因时间流逝而变化。被拒绝的事件不改变任何数值，也不会部分执行。
entities:
  room:
    noun: [cold room, cold rooms, 冷藏室]
    names:
      en: Cedar, Birch, Maple, Willow, Pine, Bamboo, Laurel, Ginkgo, Poplar, Olive
      zh: 雪松, 白桦, 红枫, 垂柳, 青松, 翠竹, 月桂, 银杏, 白杨, 橄榄
variables:
  capacity:
    of: room
    label:
      en: capacity
      zh: 容量
    start: [40, 80]
    constant: true
  pallets:
    of: room
    label:
      en: pallets
      zh: 托盘数
    start: [8, 38]
  temp:
    of: room
    label:
      en: temperature
      zh: 温度
    start: [-12, 6]
    ordinal: true
  frost:
    of: room
    label:
      en: frost
      zh: 积霜量
    start: [0, 35]
invariant: pallets.every((p, i) => p >= 0 && p <= capacity[i] && temp[i] >= -20 && frost[i] >= 0 && frost[i] <= 70)
events:
  - name: intake
    weight: 3
    fields:
      place:
        is: room
        label:
          en: room
          zh: 冷藏室
      qty:
        is: [1, 20]
        label:
          en: number taken in
          zh: 入库数量
    rule:
      en:
        Adds the number taken in to the room's pallets, and raises its temperature by that number divided by 4, rounded
        down; no remainder is carried over. Refused if the room's temperature is above 8 beforehand (exactly 8 is
        allowed), or if its pallets would exceed its capacity (exactly full is allowed). The warming may take the
        temperature above 8.
      zh: 把入库数量加到该冷藏室的托盘数上，其温度上升的度数为该数量除以 4 后向下取整，余数不累计。若该室事前温度高于 8 度（恰好 8 度是允许的），或托盘数将超过容量（恰好装满是允许的），则被拒绝。升温后的温度可以高于 8 度。
    allowed: temp[place] <= 8 && pallets[place] + qty <= capacity[place]
    apply: pallets[place] += qty; temp[place] += Math.floor(qty / 4);
    say:
      en:
        - "{place} took in {qty|pallet|pallets} from a lorry"
        - an outside delivery of {qty|pallet|pallets} came in for {place}
        - a haulier brought {qty|pallet|pallets} into {place} from outside
      zh:
        - "{place}从货车上接收了{qty}个托盘入库"
        - 外部送来{qty}个托盘，入库到{place}
        - 承运商从仓库外把{qty}个托盘送入{place}
  - name: dispatch
    weight: 3
    fields:
      place:
        is: room
        label:
          en: room
          zh: 冷藏室
      qty:
        is: [1, 22]
        label:
          en: number sent out
          zh: 出库数量
    rule:
      en:
        Takes the number sent out off the room's pallets; temperature and frost do not change. Refused if the room has fewer
        pallets than that number.
      zh: 从该冷藏室的托盘数中减去出库数量，温度和积霜量不变。若该室托盘数少于该数量，则被拒绝。
    allowed: qty <= pallets[place]
    apply: pallets[place] -= qty;
    say:
      en:
        - "{place} sent {qty|pallet|pallets} out of the depot"
        - a lorry took {qty|pallet|pallets} away from {place} for a customer
        - an outbound load of {qty|pallet|pallets} left the depot from {place}
      zh:
        - "{place}向仓库外发出了{qty}个托盘"
        - 货车从{place}提走{qty}个托盘发往客户
        - "{qty}个托盘从{place}出库，运离仓库"
  - name: move
    weight: 2
    fields:
      from:
        is: room
        label:
          en: source
          zh: 调出室
      to:
        is: room
        label:
          en: target
          zh: 调入室
      qty:
        is: [1, 16]
        label:
          en: number moved
          zh: 调拨数量
    rule:
      en:
        Takes the number moved off the source's pallets and adds it to the target's. The target's temperature rises by that
        number divided by 4, rounded down, with no remainder carried over, and may end above 8; the source's temperature
        does not change. Refused if the source has fewer pallets than the number, if the target's temperature is above 8
        beforehand (exactly 8 is allowed), or if the target's pallets would exceed its capacity (exactly full is
        allowed).
      zh:
        从调出室的托盘数中减去调拨数量，并加到调入室的托盘数上。调入室温度上升的度数为该数量除以 4 后向下取整，余数不累计，升温后可以高于 8 度；调出室的温度不变。若调出室的托盘数少于该数量，或调入室事前温度高于 8 度（恰好 8
        度是允许的），或调入室的托盘数将超过其容量（恰好装满是允许的），则被拒绝。
    allowed: qty <= pallets[from] && temp[to] <= 8 && pallets[to] + qty <= capacity[to]
    apply: pallets[from] -= qty; pallets[to] += qty; temp[to] += Math.floor(qty / 4);
    say:
      en:
        - a forklift moved {qty|pallet|pallets} from {from} to {to}
        - "{from} passed {qty|pallet|pallets} to {to} within the depot"
        - the crew transferred {qty|pallet|pallets} to {to} from {from}
      zh:
        - 叉车把{qty}个托盘从{from}移到了{to}
        - "{from}在仓库内向{to}调拨了{qty}个托盘"
        - 工人向{to}转入了来自{from}的{qty}个托盘
  - name: chill
    weight: 3
    fields:
      place:
        is: room
        label:
          en: room
          zh: 冷藏室
      deg:
        is: [1, 10]
        label:
          en: degrees of chilling
          zh: 降温度数
    rule:
      en:
        Lowers the room's temperature by the degrees of chilling, and adds 3 to its frost for each degree. Refused if its
        frost is above 40 beforehand (exactly 40 is allowed), or if its temperature would go below -20 (exactly -20 is
        allowed). The frost may end above 40.
      zh: 该冷藏室的温度按降温度数下降，每降 1 度积霜量增加 3。若事前积霜量高于 40（恰好 40 是允许的），或温度将低于 -20 度（恰好 -20 度是允许的），则被拒绝。降温后的积霜量可以高于 40。
    allowed: frost[place] <= 40 && temp[place] - deg >= -20
    apply: temp[place] -= deg; frost[place] += 3 * deg;
    say:
      en:
        - "{place} was chilled by {deg|degree|degrees}"
        - the compressor cooled {place} by {deg|degree|degrees}
        - the operator ran a chill to take {deg|degree|degrees} off {place}
      zh:
        - "{place}被制冷，温度下调了{deg}度"
        - 压缩机使{place}的温度降低了{deg}度
        - 操作员启动制冷，给{place}降温{deg}度
  - name: defrost
    weight: 1
    fields:
      place:
        is: room
        label:
          en: room
          zh: 冷藏室
    rule:
      en:
        Sets the room's frost to 0 and raises its temperature by 4, with no upper limit, even if the frost was already 0.
        Refused if twice the room's pallets is more than its capacity (exactly half full is allowed).
      zh: 把该冷藏室的积霜量置为 0，温度上升 4 度，不设上限；即使积霜量原本就是 0 也是如此。若该室托盘数的两倍大于其容量，则被拒绝（恰好半满是允许的）。
    allowed: 2 * pallets[place] <= capacity[place]
    apply: frost[place] = 0; temp[place] += 4;
    say:
      en:
        - "{place} was defrosted"
        - the crew ran a defrost in {place}
        - "{place} went through a defrost cycle"
      zh: ["{place}进行了除霜", "工人为{place}执行了除霜", "{place}运行了一次除霜程序"]
voids:
  en:
    - "fire drill scenario, did not really happen: {event}"
    - "sensor test, not a real event: {event}"
    - "planning draft, never carried out: {event}"
  zh:
    - 消防演习情景，并未真实发生：{event}
    - 传感器测试，并非真实事件：{event}
    - 计划草稿，从未执行：{event}
noise:
  en:
    - a haulier asked which loading bay is nearest to {room}
    - there was talk of repairing the door of {room} in {n} weeks
    - a haulier enquired about the price of {n} days of storage
    - a fitter said the lights in {room} may need repair
  zh:
    - 一位承运商询问哪个装卸口离{room}最近
    - 有人谈到{n}周后修理{room}的门
    - 一位承运商询问存放{n}天的价格
    - 一位维修工说{room}的灯可能需要修理
