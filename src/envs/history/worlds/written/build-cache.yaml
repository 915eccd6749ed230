format: 1
kind: world
name: build-cache
writtenBy: a model
languages: [en, zh]
theme: software
summary: build runners whose jobs fill their disks with cache and artifacts
setting:
  en:
    This is the log of a build farm. Each runner has a queue of at most 25 jobs, and a disk of fixed size that holds its
    cache and its artifacts. Disk size, cache, artifacts and free space are in GB. A runner's free space is always its
    disk size less its cache and its artifacts. Jobs are all alike, and queued jobs take no disk space. No value goes
    below zero. A refused event changes nothing and is never carried out in part.
  zh: 这是一个构建集群的日志。每台执行机有一个最多容纳25个任务的队列，以及一块容量固定、存放缓存和产物的磁盘。磁盘容量、缓存、产物和剩余空间均以GB计。执行机的剩余空间始终等于磁盘容量减去缓存和产物。所有任务都相同，排队的任务不占磁盘空间。任何数值都不会低于零。被拒绝的事件不改变任何数值，也绝不会部分执行。
entities:
  runner:
    noun: [runner, runners, 执行机]
    names:
      en: Falcon, Otter, Lynx, Heron, Bison, Gecko, Panda, Dolphin, Raven, Walrus, Camel, Peacock
      zh: 猎鹰, 水獭, 猞猁, 苍鹭, 野牛, 壁虎, 熊猫, 海豚, 渡鸦, 海象, 骆驼, 孔雀
variables:
  disk:
    of: runner
    label:
      en: disk size
      zh: 磁盘容量
    start: [80, 160]
    constant: true
  queued:
    of: runner
    label:
      en: queued jobs
      zh: 排队任务数
    start: [2, 20]
  cache:
    of: runner
    label:
      en: cache
      zh: 缓存
    start: [5, 35]
  artifacts:
    of: runner
    label:
      en: artifacts
      zh: 产物
    start: [5, 45]
  free:
    of: runner
    label:
      en: free space
      zh: 剩余空间
    start: 0
derive: disk.forEach((total, i) => { free[i] = total - cache[i] - artifacts[i]; });
invariant: disk.every((total, i) => queued[i] >= 0 && queued[i] <= 25 && cache[i] >= 0 && artifacts[i] >= 0 && free[i]
  >= 0 && free[i] === total - cache[i] - artifacts[i])
events:
  - name: queue
    weight: 4
    fields:
      host:
        is: runner
        label:
          en: runner
          zh: 执行机
      qty:
        is: [1, 8]
        label:
          en: number added
          zh: 新增数量
    rule:
      en:
        The runner's queued jobs rise by the number added. Refused if it would then have more than 25 queued jobs; exactly
        25 is allowed.
      zh: 该执行机的排队任务数增加新增数量。若增加后排队任务数会超过25，则被拒绝；恰好25是允许的。
    allowed: queued[host] + qty <= 25
    apply: queued[host] += qty;
    say:
      en:
        - developers queued {qty|new job|new jobs} on {host}
        - the queue of {host} was given {qty|new job|new jobs}
        - a commit added {qty|new job|new jobs} to the queue of {host}
      zh:
        - 开发人员在{host}上新排入了{qty}个任务
        - "{host}的队列新增了{qty}个任务"
        - 一次提交向{host}的队列加入了{qty}个新任务
  - name: run
    weight: 4
    fields:
      host:
        is: runner
        label:
          en: runner
          zh: 执行机
      qty:
        is: [1, 6]
        label:
          en: number run
          zh: 运行数量
    rule:
      en:
        Takes the number run off the runner's queued jobs. Each job run adds 2 GB to its cache and 3 GB to its artifacts,
        and so uses 5 GB of free space. Refused if it has fewer queued jobs than the number run, or if its cache and
        artifacts together would then exceed its disk size. Emptying the queue and filling the disk exactly are both
        allowed.
      zh: 该执行机的排队任务数减少运行数量。每运行一个任务，缓存增加2 GB，产物增加3 GB，即占用5 GB剩余空间。若排队任务数少于运行数量，或运行后缓存与产物之和会超过磁盘容量，则被拒绝。恰好清空队列或恰好占满磁盘都是允许的。
    allowed: qty <= queued[host] && cache[host] + artifacts[host] + 5 * qty <= disk[host]
    apply: queued[host] -= qty; cache[host] += 2 * qty; artifacts[host] += 3 * qty;
    say:
      en:
        - "{host} ran {qty|queued job|queued jobs}"
        - a run of {qty|queued job|queued jobs} was logged on {host}
        - "{host} executed {qty|job|jobs} from its queue"
      zh:
        - "{host}运行了{qty}个排队任务"
        - "{host}上记录了一次运行，共{qty}个排队任务"
        - "{host}执行了自己队列中的{qty}个任务"
  - name: move
    weight: 2
    fields:
      src:
        is: runner
        label:
          en: source
          zh: 来源机
      dst:
        is: runner
        label:
          en: target
          zh: 目标机
      qty:
        is: [1, 6]
        label:
          en: number moved
          zh: 转移数量
    rule:
      en:
        Takes the number moved off the source's queued jobs and adds it to those of the target, a different runner. Neither
        disk changes. Refused if the source has fewer queued jobs than the number moved, or if the target would then
        have more than 25 queued jobs. Leaving the source with 0 or the target with exactly 25 is allowed.
      zh: 来源机的排队任务数减少转移数量，目标机（另一台执行机）的排队任务数增加同样的数量。两者的磁盘都不变。若来源机的排队任务数少于转移数量，或转移后目标机的排队任务数会超过25，则被拒绝。来源机恰好剩0个或目标机恰好达到25个都是允许的。
    allowed: src !== dst && qty <= queued[src] && queued[dst] + qty <= 25
    apply: queued[src] -= qty; queued[dst] += qty;
    say:
      en:
        - the scheduler moved {qty|queued job|queued jobs} from {src} to {dst}
        - "{src} handed {qty|queued job|queued jobs} over to {dst}"
        - "{dst} took {qty|job|jobs} into its queue from the queue of {src}"
      zh:
        - 调度器把{qty}个排队任务从{src}转移到了{dst}
        - "{src}把{qty}个排队任务转交给了{dst}"
        - "{dst}从{src}的队列中接收了{qty}个任务，放入自己的队列"
  - name: upload
    weight: 3
    fields:
      host:
        is: runner
        label:
          en: runner
          zh: 执行机
      qty:
        is: [1, 30]
        label:
          en: amount uploaded
          zh: 上传量
    rule:
      en: Takes the amount uploaded, in GB, off the runner's artifacts, which frees as much space. Refused if the amount
        uploaded is more than its artifacts; uploading all of them is allowed.
      zh: 该执行机的产物减少上传量（以GB计），剩余空间相应增加。若上传量大于其产物，则被拒绝；恰好全部上传是允许的。
    allowed: qty <= artifacts[host]
    apply: artifacts[host] -= qty;
    say:
      en:
        - "{host} uploaded {qty|gigabyte|gigabytes} of artifacts"
        - an upload took {qty|gigabyte|gigabytes} of artifacts off {host}
        - the release tool uploaded {qty|gigabyte|gigabytes} of artifacts from {host}
      zh:
        - "{host}上传了{qty} GB产物"
        - 一次上传从{host}移走了{qty} GB产物
        - 发布工具把{host}上的{qty} GB产物上传了出去
  - name: prune
    weight: 3
    fields:
      host:
        is: runner
        label:
          en: runner
          zh: 执行机
      qty:
        is: [1, 20]
        label:
          en: amount pruned
          zh: 清理量
    rule:
      en:
        Takes the amount pruned, in GB, off the runner's cache, which frees as much space. Refused if the amount pruned is
        more than its cache; pruning all of it is allowed.
      zh: 该执行机的缓存减少清理量（以GB计），剩余空间相应增加。若清理量大于其缓存，则被拒绝；恰好全部清理是允许的。
    allowed: qty <= cache[host]
    apply: cache[host] -= qty;
    say:
      en:
        - "{host} pruned {qty|gigabyte|gigabytes} of cache"
        - a prune removed {qty|gigabyte|gigabytes} from the cache of {host}
        - an operator pruned the cache of {host} by {qty|gigabyte|gigabytes}
      zh:
        - "{host}清理了{qty} GB缓存"
        - 一次清理从{host}的缓存中删除了{qty} GB
        - 运维人员把{host}的缓存清理掉了{qty} GB
voids:
  en:
    - "dry run only, nothing really happened: {event}"
    - "scheduler simulation, not a real event: {event}"
    - "draft maintenance plan, never carried out: {event}"
  zh:
    - 仅为空跑演练，实际并未发生：{event}
    - 调度器模拟，并非真实事件：{event}
    - 维护计划草稿，从未执行：{event}
noise:
  en:
    - a developer complained that builds on {runner} feel slow
    - someone grumbled about {n} flaky tests on {runner}
    - a newcomer asked how big the disk of {runner} is
    - there was talk of perhaps upgrading {runner} in {n} weeks
  zh:
    - 一位开发人员抱怨{runner}上的构建太慢
    - 有人抱怨{runner}上有{n}个不稳定的测试
    - 一位新同事询问{runner}的磁盘有多大
    - 有人聊到{n}周后也许会升级{runner}
