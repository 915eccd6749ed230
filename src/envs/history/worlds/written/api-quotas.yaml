format: 1
kind: world
name: api-quotas
writtenBy: a model
languages: [en, zh]
theme: security
summary: client applications that spend tokens, collect strikes and rotate keys at a gateway
setting:
  en:
    This is the log of a gateway that serves client applications. Each client has tokens (0 to 100), strikes (0 to 9), a
    count of requests on its present key (0 to 200) and a count of requests served in all. Nothing changes merely
    because time passes. A refused event changes nothing and is never carried out in part.
  zh: 这是一个为客户端应用提供服务的网关的日志。每个客户端都有令牌数（0 至 100）、违规分（0 至 9）、当前密钥请求数（0 至 200）和累计已处理请求数。任何数值都不会仅因时间流逝而变化。被拒绝的事件不改变任何数值，也不会部分执行。
entities:
  client:
    noun: [client, clients, 客户端]
    names:
      en: Falcon, Heron, Otter, Badger, Lynx, Panda, Dolphin, Gecko, Walrus, Bison
      zh: 猎鹰, 苍鹭, 水獭, 狗獾, 猞猁, 熊猫, 海豚, 壁虎, 海象, 野牛
variables:
  tokens:
    of: client
    label:
      en: tokens
      zh: 令牌数
    start: [30, 100]
  strikes:
    of: client
    label:
      en: strikes
      zh: 违规分
    start: [0, 4]
  keyUse:
    of: client
    label:
      en: requests on the present key
      zh: 当前密钥请求数
    start: [0, 150]
  served:
    of: client
    label:
      en: requests served in all
      zh: 累计已处理请求数
    start: [150, 600]
invariant: tokens.every((t, i) => t >= 0 && t <= 100 && strikes[i] >= 0 && strikes[i] <= 9 && keyUse[i] >= 0 &&
  keyUse[i] <= 200 && served[i] >= keyUse[i])
events:
  - name: burst
    weight: 6
    fields:
      app:
        is: client
        label:
          en: client
          zh: 客户端
      qty:
        is: [1, 45]
        label:
          en: number of requests
          zh: 请求个数
    rule:
      en:
        Takes the number of requests off the client's tokens, and adds it both to its requests on the present key and to its
        requests served in all. Refused if the client has 5 strikes or more, if it has fewer tokens than the number of
        requests, or if its requests on the present key would go above 200 (exactly 200 is allowed).
      zh: 从该客户端的令牌数中减去请求个数，并把请求个数同时加到其当前密钥请求数和累计已处理请求数上。若其违规分达到或超过 5，或令牌数少于请求个数，或当前密钥请求数将超过 200（恰好 200 是允许的），则被拒绝。
    allowed: strikes[app] < 5 && qty <= tokens[app] && keyUse[app] + qty <= 200
    apply: tokens[app] -= qty; keyUse[app] += qty; served[app] += qty;
    say:
      en:
        - "{app} sent a burst of {qty|request|requests}"
        - a burst of {qty|request|requests} came in from {app}
        - "{app} hit the gateway with {qty|request|requests} in one burst"
      zh:
        - "{app}突发了{qty}个请求"
        - 来自{app}的一批突发请求到达，共{qty}个
        - "{app}一次向网关发出{qty}个请求"
  - name: refill
    weight: 3
    fields:
      app:
        is: client
        label:
          en: client
          zh: 客户端
      qty:
        is: [10, 60]
        label:
          en: refill amount
          zh: 补充量
    rule:
      en:
        Adds the refill amount to the client's tokens, up to 100 at most; the rest is lost. Never refused, whatever the
        client's strikes, even if it already has 100 tokens.
      zh: 把补充量加到该客户端的令牌数上，最多加到 100，多余部分作废。无论违规分是多少都不会被拒绝，即使令牌数已是 100。
    apply: tokens[app] = Math.min(100, tokens[app] + qty);
    say:
      en:
        - "{app} was sent a refill of {qty|token|tokens}"
        - the gateway issued a refill of {qty|token|tokens} to {app}
        - a top-up of {qty|token|tokens} arrived for {app}
      zh:
        - "{app}收到一次{qty}个令牌的补充"
        - 网关向{app}发放了{qty}个补充令牌
        - 给{app}补充的{qty}个令牌已送达
  - name: failures
    weight: 2
    fields:
      app:
        is: client
        label:
          en: client
          zh: 客户端
      qty:
        is: [1, 5]
        label:
          en: number of failed sign-ins
          zh: 登录失败次数
    rule:
      en:
        Adds the number of failed sign-ins to the client's strikes. Refused if its strikes would go above 9 (exactly 9 is
        allowed).
      zh: 把登录失败次数加到该客户端的违规分上。若违规分将超过 9（恰好 9 是允许的），则被拒绝。
    allowed: strikes[app] + qty <= 9
    apply: strikes[app] += qty;
    say:
      en:
        - "{app} had a run of {qty|failed sign-in|failed sign-ins}"
        - the gateway reported {qty|failed sign-in|failed sign-ins} by {app}
        - "{app} made {qty|failed sign-in attempt|failed sign-in attempts}"
      zh:
        - "{app}连续登录失败{qty}次"
        - 网关报告{app}有{qty}次登录失败
        - "{app}进行了{qty}次失败的登录尝试"
  - name: review
    weight: 3
    fields:
      app:
        is: client
        label:
          en: client
          zh: 客户端
      qty:
        is: [1, 4]
        label:
          en: number forgiven
          zh: 免除分数
    rule:
      en:
        Takes the number forgiven off the client's strikes. Refused if the client has fewer strikes than the number forgiven
        (reaching exactly 0 is allowed).
      zh: 从该客户端的违规分中减去免除分数。若违规分少于免除分数，则被拒绝（恰好减到 0 是允许的）。
    allowed: qty <= strikes[app]
    apply: strikes[app] -= qty;
    say:
      en:
        - a review forgave {app} {qty|strike|strikes}
        - on review, {qty|strike|strikes} came off the record of {app}
        - the security team reviewed {app} and forgave {qty|strike|strikes}
      zh:
        - 复核免除了{app}的{qty}分违规分
        - 经复核，{app}的记录中减去了{qty}分违规分
        - 安全团队复核了{app}，免除{qty}分违规分
  - name: rotate
    weight: 1
    fields:
      app:
        is: client
        label:
          en: client
          zh: 客户端
    rule:
      en:
        Sets the client's requests on the present key to 0, and changes nothing else. Refused if its requests on the present
        key are fewer than 50 (exactly 50 is allowed). Strikes do not prevent a rotation.
      zh: 把该客户端的当前密钥请求数置为 0，其他数值不变。若当前密钥请求数少于 50，则被拒绝（恰好 50 是允许的）。违规分不影响轮换。
    allowed: keyUse[app] >= 50
    apply: keyUse[app] = 0;
    say:
      en:
        - "{app} rotated its key"
        - the key of {app} was rotated
        - a key rotation was run for {app}
      zh: ["{app}轮换了密钥", "{app}的密钥被轮换", "为{app}执行了一次密钥轮换"]
voids:
  en:
    - "load-test plan only, never carried out: {event}"
    - "tabletop exercise, did not really happen: {event}"
    - "replay in staging, not a real event: {event}"
  zh:
    - 仅为压测计划，从未执行：{event}
    - 桌面演练，并未真实发生：{event}
    - 预发布环境中的回放，并非真实事件：{event}
noise:
  en:
    - word has it that a scanner looked at {client} from {n} addresses
    - the owner of {client} asked how the token limit works
    - someone wondered whether the limits for {client} might change in {n} weeks
    - there was gossip about a scanner report that mentions {client}
  zh:
    - 据说有扫描器从{n}个地址探查过{client}
    - "{client}的负责人询问令牌上限是怎么规定的"
    - 有人好奇{client}的限额会不会在{n}周后调整
    - 有人议论一份提到{client}的扫描报告
