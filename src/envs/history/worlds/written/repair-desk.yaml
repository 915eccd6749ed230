format: 1
kind: world
name: repair-desk
writtenBy: a model
languages: [en, zh]
theme: support
summary: technicians at a repair desk who take in, repair and return devices
setting:
  en:
    This is the log of a repair desk. Each technician has a fixed bench size, which the devices waiting and the devices
    ready together never exceed. Devices ready are repaired and not yet collected. A technician holds at most 30 spare
    parts. A refused event changes nothing.
  zh: 这是一个维修服务台的日志。每位技术员的工作台容量固定，待修设备与待取设备合计不得超过该容量。待取设备是已修好但尚未取走的设备。每位技术员最多持有30个备件。被拒绝的事件不改变任何数值。
entities:
  technician:
    noun: [technician, technicians, 技术员]
    names:
      en: Amara, Boris, Chloe, Diego, Elena, Farid, Grace, Henrik, Ivan, Julia
      zh: 阿玛拉, 鲍里斯, 克洛伊, 迭戈, 埃琳娜, 法里德, 格蕾丝, 亨里克, 伊万, 朱莉娅
variables:
  bench:
    of: technician
    label:
      en: bench size
      zh: 工作台容量
    start: [18, 28]
    constant: true
  waiting:
    of: technician
    label:
      en: devices waiting
      zh: 待修设备
    start: [2, 11]
  ready:
    of: technician
    label:
      en: devices ready
      zh: 待取设备
    start: [0, 7]
  parts:
    of: technician
    label:
      en: spare parts
      zh: 备件
    start: [6, 24]
  repairs:
    of: technician
    label:
      en: repairs done
      zh: 已完成维修数
    start: [0, 30]
invariant: bench.every((cap, t) => waiting[t] >= 0 && ready[t] >= 0 && waiting[t] + ready[t] <= cap && parts[t] >= 0 &&
  parts[t] <= 30 && repairs[t] >= 0)
events:
  - name: intake
    weight: 3
    fields:
      tech:
        is: technician
        label:
          en: technician
          zh: 技术员
      qty:
        is: [2, 7]
        label:
          en: number
          zh: 数量
    rule:
      en:
        Adds the number to the technician's devices waiting. Refused if the devices waiting and devices ready together would
        then exceed the bench size; exactly filling the bench is allowed.
      zh: 该技术员的待修设备增加该数量。若增加后待修设备与待取设备合计超过工作台容量，则拒绝；恰好放满是允许的。
    allowed: waiting[tech] + ready[tech] + qty <= bench[tech]
    apply: waiting[tech] += qty;
    say:
      en:
        - customers handed {qty|faulty device|faulty devices} to {tech}
        - "{tech} took in {qty|device|devices} from customers for repair"
        - "{tech} booked in {qty|newly arrived device|newly arrived devices}"
      zh:
        - 顾客把{qty}台故障设备交给了{tech}
        - "{tech}收下了顾客送修的{qty}台设备"
        - "{tech}登记接收了{qty}台新送修的设备"
  - name: repair
    weight: 3
    fields:
      tech:
        is: technician
        label:
          en: technician
          zh: 技术员
      qty:
        is: [1, 6]
        label:
          en: number
          zh: 数量
    rule:
      en:
        Moves the number from the technician's devices waiting to the devices ready, adds the number to the repairs done,
        and uses up 2 spare parts for each device. Refused if the technician has fewer devices waiting than the number,
        or fewer spare parts than twice the number.
      zh: 该技术员的待修设备减少该数量，待取设备和已完成维修数各增加该数量，每台设备消耗2个备件。若待修设备少于该数量，或备件少于该数量的两倍，则拒绝。
    allowed: qty <= waiting[tech] && 2 * qty <= parts[tech]
    apply: waiting[tech] -= qty; ready[tech] += qty; parts[tech] -= 2 * qty; repairs[tech] += qty;
    say:
      en:
        - "{tech} repaired {qty|device|devices}"
        - "{tech} finished fixing {qty|device|devices}"
        - "{tech} got {qty|device|devices} working again"
      zh:
        - "{tech}修好了{qty}台设备"
        - "{tech}完成了{qty}台设备的维修"
        - "{tech}让{qty}台设备恢复了正常"
  - name: collect
    weight: 3
    fields:
      tech:
        is: technician
        label:
          en: technician
          zh: 技术员
      qty:
        is: [1, 5]
        label:
          en: number
          zh: 数量
    rule:
      en:
        Collection by owners takes the number off the technician's devices ready. The repairs done do not change. Refused if
        the technician has fewer devices ready than the number.
      zh: 机主取件：该技术员的待取设备减少该数量，已完成维修数不变。若待取设备少于该数量，则拒绝。
    allowed: qty <= ready[tech]
    apply: ready[tech] -= qty;
    say:
      en:
        - owners collected {qty|device|devices} from {tech}
        - "{tech} had {qty|ready device|ready devices} picked up by customers"
        - "{tech} returned {qty|ready device to its owner|ready devices to their owners}"
      zh:
        - 机主从{tech}处取走了{qty}台设备
        - "{tech}的{qty}台待取设备被顾客领走了"
        - "{tech}把{qty}台待取设备交还给了机主"
  - name: pass
    weight: 2
    fields:
      from:
        is: technician
        label:
          en: sender
          zh: 转出人
      to:
        is: technician
        label:
          en: receiver
          zh: 接手人
      qty:
        is: [1, 4]
        label:
          en: number
          zh: 数量
    rule:
      en:
        Moves the number from the sender's devices waiting to the receiver's devices waiting. Refused unless, before the
        move, the receiver has strictly fewer devices waiting than the sender. Also refused if the sender has fewer
        devices waiting than the number, or the receiver's devices waiting and devices ready together would then exceed
        the receiver's bench size; exactly filling the bench is allowed.
      zh: 转出人的待修设备减少该数量，接手人的待修设备增加该数量。转交前接手人的待修设备必须严格少于转出人的，否则拒绝。若转出人的待修设备少于该数量，或转交后接手人的待修设备与待取设备合计超过其工作台容量，也拒绝；恰好放满是允许的。
    allowed: waiting[to] < waiting[from] && qty <= waiting[from] && waiting[to] + ready[to] + qty <= bench[to]
    apply: waiting[from] -= qty; waiting[to] += qty;
    say:
      en:
        - "{from} passed {qty|waiting device|waiting devices} to {to}"
        - "{to} took over {qty|waiting device|waiting devices} from colleague {from}"
        - "{qty|waiting device|waiting devices} moved from the bench of {from} to that of {to}"
      zh:
        - "{from}把{qty}台待修设备转交给{to}"
        - "{to}从同事{from}那里接手了{qty}台待修设备"
        - "{qty}台待修设备从{from}的工作台转到了{to}的工作台"
  - name: issue
    weight: 2
    fields:
      tech:
        is: technician
        label:
          en: technician
          zh: 技术员
      qty:
        is: [5, 16]
        label:
          en: number
          zh: 数量
    rule:
      en: Adds the number to the technician's spare parts. Refused if the spare parts would exceed 30; exactly 30 is allowed.
      zh: 该技术员的备件增加该数量。若备件将超过30个，则拒绝；恰好30个是允许的。
    allowed: parts[tech] + qty <= 30
    apply: parts[tech] += qty;
    say:
      en:
        - the store issued {qty|spare part|spare parts} to {tech}
        - "{tech} drew {qty|spare part|spare parts} from the store"
        - "{tech} was supplied with {qty|spare part|spare parts}"
      zh:
        - 仓库向{tech}发放了{qty}个备件
        - "{tech}从仓库领取了{qty}个备件"
        - "{tech}获发{qty}个备件"
voids:
  en:
    - "training exercise, not a real event: {event}"
    - "test ticket, this never happened: {event}"
    - "withdrawn draft, never carried out: {event}"
  zh:
    - 培训演练，并非真实事件：{event}
    - 测试工单，此事并未发生：{event}
    - 已撤回的草稿，从未执行：{event}
noise:
  en:
    - a customer asked {technician} what a new screen costs
    - "{technician} remarked that the soldering iron takes {n} seconds to warm up"
    - "{technician} praised the new screwdriver set"
    - a caller asked whether prices will rise by {n} percent
  zh:
    - 一位顾客问{technician}换屏要多少钱
    - "{technician}说电烙铁要{n}秒才能热起来"
    - "{technician}称赞那套新螺丝刀好用"
    - 有人来电询问价格是否会上涨百分之{n}
