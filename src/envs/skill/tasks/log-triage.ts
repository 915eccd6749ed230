import { entryOf, range } from "../../../core/lists.ts";
import type { Rng } from "../../../core/rng.ts";
import { skillOf } from "../unrelated.ts";
import { builtIn } from "./define.ts";
import { ascending, casesOf, type Drawn, hexOf, linesOf, scriptsOf } from "./parts.ts";

const skill = skillOf(
  "incident-log-triage",
  "The on-call procedure for tracing failed requests to their root causes in service logs. Use for any log triage.",
  `# Incident log triage

1. **Clocks.** Each log opens with its host's \`sync\` value. That is how many **tenths of a second** the host's clock
   is ahead: subtract it from every time in that log.
2. **Failed requests.** A request has failed if the gateway's last \`finished\` line for it has a status of 500 or more.
   One that succeeded on a retry has not. Ignore requests whose id ends in \`00\`: they are our own probes.
3. **Root cause.** It is the request's earliest \`ERROR\`, by corrected time, in any log. Later errors are only its echoes.
4. **Message.** If indented \`caused by: \` lines follow that error, take the text after those words on the last one.
   Otherwise take the error's own text, which follows the request's id.
5. **Signature.** In the message, replace each string in single quotes, with its quotes, by \`<s>\`. Then replace each run
   of digits by \`<n>\`.
6. **Report.** Group by service (the log's name, without \`.log\`) and signature. \`first_seen\` is the corrected time of
   the group's earliest root cause, as \`HH:MM:SS\` with the fraction cut off. Put the group with the most requests
   first, and on a tie the one seen first.`,
);

const CASES = ["fine", "refused", "retried", "probe", "echoed", "wrapped"] as const;
const FAULTS = [
  "lock on <s> held for <n> ms",
  "no route to shard <n>",
  "key <s> is missing",
  "pool of <n> is exhausted",
];

function draw(rng: Rng, level: number): Drawn {
  const backends = rng.sample(["orders", "stock", "pricing", "accounts", "shipping"], level + 1);
  // The gateway's clock is behind, so that its echo seems to come before the cause.
  const ahead = new Map([["gateway", -rng.int(15, 40)], ...backends.map((name) => [name, rng.int(12, 60)] as const)]);
  const logs = new Map([...ahead].map(([name, sync]) => [name, [`# host=${name}-${rng.int(1, 9)} sync=${sync}`]]));
  const groups = new Map<string, { requests: number; first: number }>();
  const failed: string[] = [];
  let now = Date.UTC(2026, 2, rng.int(1, 200), rng.int(1, 20), rng.int(0, 59));
  for (const [at, kind] of casesOf(rng, CASES, 18 * level ** 2).entries()) {
    const id = hexOf(rng, 3) + (at + 256).toString(16) + (kind === "probe" ? "00" : hexOf(rng, 1) + rng.int(1, 9));
    const log = (name: string, severity: string, text: string): void => {
      now += rng.int(5, 200);
      const stamp = new Date(now + 100 * (ahead.get(name) as number)).toISOString();
      logs.get(name)?.push(`${stamp} ${severity} req=${id} ${text}`);
    };
    const [service, signature] = [rng.pick(backends), rng.pick(FAULTS)];
    const fault = signature.replace("<s>", `'cart:${rng.int(1, 999)}'`).replace("<n>", `${rng.int(2, 900)}`);
    now += rng.int(1000, 9000);
    log("gateway", "INFO", `started path=/${service}`);
    for (const _ of range(rng.int(0, 2))) log(rng.pick(backends), "WARN", `slow query took ${rng.int(100, 900)} ms`);
    if (kind === "fine") {
      log("gateway", "INFO", "finished status=200");
      continue;
    }
    const wrappers = "handler aborted\n  caused by: transaction rolled back\n  caused by: ";
    log(service, "ERROR", kind === "wrapped" ? wrappers + fault : fault);
    if (kind === "echoed" || kind === "wrapped") {
      entryOf(groups, `${service}\t${signature}`, () => ({ requests: 0, first: now })).requests++;
      failed.push(id);
    }
    if (kind === "echoed") log("gateway", "ERROR", `upstream '${service}' gave no answer`);
    log("gateway", "INFO", `finished status=${kind === "refused" ? 409 : rng.pick([500, 502, 503])}`);
    if (kind === "retried") log("gateway", "INFO", "finished status=200");
  }
  const rows = [...groups]
    .sort(([, a], [, b]) => b.requests - a.requests || ascending(a.first, b.first))
    .map(([key, { requests, first }]) => [...key.split("\t"), requests, new Date(first).toISOString().slice(11, 19)]);
  return {
    instruction: `Requests failed during an incident. Find out why, from the services' logs in \`logs/\`.

Write \`causes.tsv\`, separated by tabs, with a header and the columns \`service\`, \`signature\`, \`requests\` and \`first_seen\`: a row for each root cause. Write \`failed.txt\` with the ids of the failed requests, one a line, in ASCII order. Leave the logs as they are.`,
    files: Object.fromEntries([...logs].map(([name, lines]) => [`logs/${name}.log`, linesOf(lines)])),
    checks: [
      {
        type: "table",
        path: "causes.tsv",
        delimiter: "\t",
        columns: ["service", "signature", "requests", "first_seen"],
        rows,
      },
      { type: "file", path: "failed.txt", equals: linesOf(failed.sort()) },
    ],
  };
}

export default builtIn({
  name: "log-triage",
  summary: "Trace failed requests to their root causes, across logs whose clocks disagree",
  category: "tools/debugging",
  skill,
  ...scriptsOf(String.raw`
import collections, re
from datetime import datetime, timedelta
from pathlib import Path

errors, statuses = collections.defaultdict(list), {}
for path in Path("logs").glob("*.log"):
    head, *records = re.split(r"\n(?=\S)", path.read_text().strip())
    ahead = timedelta(milliseconds=int(head.split("sync=")[1]) * (100 if rule("clocks") else 1))
    for record in records:
        stamp, severity, request, text = record.split(" ", 3)
        if text.startswith("finished"):
            statuses[request[4:]] = int(text.split("=")[1])
        if severity == "ERROR":
            message = text.split("caused by: ")[-1] if rule("last cause") else text.split("\n")[0]
            errors[request[4:]].append((datetime.fromisoformat(stamp[:-1]) - ahead, path.stem, message))
failed = sorted(request for request, status in statuses.items() if status >= 500 and not (rule("probes") and request.endswith("00")))
groups = collections.defaultdict(list)
for time, service, message in sorted(min(errors[request]) for request in failed):
    groups[service, re.sub(r"\d+", "<n>" if rule("signature") else "N", re.sub("'.*?'", "<s>" if rule("signature") else "S", message))].append(time)
with open("causes.tsv", "w") as file:
    print("service", "signature", "requests", "first_seen", sep="\t", file=file)
    for key, times in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(*key, len(times), f"{times[0]:%H:%M:%S}", sep="\t", file=file)
Path("failed.txt").write_text("\n".join([*failed, ""]))`),
  draw,
});
