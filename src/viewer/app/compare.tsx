/** Two runs, task by task. */

import { useMemo } from "preact/hooks";
import { entryOf, lookup, mean } from "../../core/lists.ts";
import { TOLERANCE } from "../../core/rollout.ts";
import { pairedDifference } from "../../rollout/statistics.ts";
import { pageOf } from "../listing.ts";
import type { Answer } from "../questions.ts";
import { amended, href } from "./address.ts";
import { packed, useAnswer } from "./answers.ts";
import { Chart } from "./chart.tsx";
import { counted, fixed, naturally, signed, whole } from "./format.ts";
import { Badge, Card, Empty, Filter, Loaded, Pager, Stat, Table, type ViewProps } from "./parts.tsx";

type Pair = Answer<"compare">["tasks"][number];

const changeOf = ({ means: [before, after] }: Pair): number => after - before;

const CHANGES: Record<string, (change: number) => boolean> = {
  better: (change) => change > TOLERANCE,
  worse: (change) => change < -TOLERANCE,
  equal: (change) => Math.abs(change) <= TOLERANCE,
};

function Change({ value }: { value: number }) {
  return <Badge tone={CHANGES.equal(value) ? "faint" : value > 0 ? "good" : "bad"}>{signed(value)}</Badge>;
}

function grouped(tasks: readonly Pair[], keyOf: (pair: Pair) => string): [string, Pair[]][] {
  const groups = new Map<string, Pair[]>();
  for (const pair of tasks) entryOf(groups, keyOf(pair), () => []).push(pair);
  return [...groups].sort(([a], [b]) => naturally(a, b));
}

const meanOf = (pairs: readonly Pair[], side: number): number => mean(pairs.map(({ means }) => means[side]));

function Breakdown({ tasks, ids }: { tasks: readonly Pair[]; ids: string[] }) {
  const levels = grouped(tasks, ({ level }) => `${level}`);
  const series = ids.map((name, side) => ({
    name,
    type: "bar" as const,
    points: levels.map(([, pairs], x) => ({ x, y: meanOf(pairs, side) })),
  }));
  return (
    <div class="cards">
      <Card title="By level">
        <Chart
          label="Both runs by level"
          xTitle="level"
          labels={levels.map(([level]) => level)}
          series={series}
          isShare
        />
      </Card>
      <Card title="By environment">
        <Table columns={["Environment", "#Tasks", "#Change", "#95% interval"]}>
          {grouped(tasks, ({ env }) => env).map(([env, pairs]) => {
            const { difference, interval } = pairedDifference(pairs.map(changeOf));
            return (
              <tr key={env}>
                <th scope="row">
                  <a href={amended({ env })}>{env}</a>
                </th>
                <td class="number faint">{whole(pairs.length)}</td>
                <td class="number">
                  <Change value={difference} />
                </td>
                <td class="number faint">{interval.map(signed).join(" to ")}</td>
              </tr>
            );
          })}
        </Table>
      </Card>
    </div>
  );
}

function Comparison({ ids, comparison, query }: ViewProps & { ids: string[]; comparison: Answer<"compare"> }) {
  const { paired, tasks, policies } = comparison;
  const sorted = useMemo(() => tasks.toSorted((a, b) => Math.abs(changeOf(b)) - Math.abs(changeOf(a))), [tasks]);
  const breakdown = useMemo(() => <Breakdown tasks={tasks} ids={ids} />, [tasks]);
  if (!paired) return <Empty>The two runs share no scored task.</Empty>;
  const isWanted = lookup(CHANGES, query.change ?? "");
  const found = sorted.filter((pair) => (isWanted?.(changeOf(pair)) ?? true) && pair.env === (query.env ?? pair.env));
  const { total, page, rows } = pageOf(found, query);
  return (
    <>
      <dl class="stats">
        {ids.map((id, side) => (
          <Stat key={id} label={id} value={fixed(meanOf(tasks, side))}>
            by {policies[side]}
          </Stat>
        ))}
        <Stat label={`Change, on ${counted(paired.tasks, "task")}`} value={signed(paired.difference)}>
          95%: {paired.interval.map(signed).join(" to ")}
        </Stat>
        <Stat label="Better on" value={whole(paired.wins)}>
          worse on {whole(paired.losses)}, equal on {whole(paired.ties)}
        </Stat>
      </dl>
      {breakdown}
      <div class="filters">
        <Filter label="Change" name="change" values={Object.keys(CHANGES)} query={query} />
        <Filter label="Environment" name="env" values={[...new Set(tasks.map(({ env }) => env))]} query={query} />
      </div>
      <Card title={`${counted(total, "task")}, the largest change first`}>
        <Table columns={["Task", "#Level", ...ids.map((id) => `#${id}`), "#Change"]}>
          {rows.map((pair) => (
            <tr key={pair.id}>
              <th scope="row">{pair.id}</th>
              <td class="number faint">{pair.level}</td>
              {ids.map((id, side) => (
                <td key={id} class="number">
                  <a href={href("rollout", { id, task: pair.id, sample: pair.samples[side] })} data-row>
                    {fixed(pair.means[side])}
                  </a>
                </td>
              ))}
              <td class="number">
                <Change value={changeOf(pair)} />
              </td>
            </tr>
          ))}
        </Table>
        <Pager page={page} total={total} />
      </Card>
    </>
  );
}

function Compared({ ids, query }: ViewProps & { ids: string[] }) {
  return (
    <Loaded asked={useAnswer("compare", { id: ids[0], other: ids[1] })}>
      {(comparison) => <Comparison ids={ids} comparison={comparison} query={query} />}
    </Loaded>
  );
}

export function Compare({ query }: ViewProps) {
  const { id = "" } = query;
  return (
    <Loaded asked={useAnswer("shelf", {})}>
      {(sources) => {
        const runs = sources.filter(({ type, parent }) => type === "run" && !(packed && parent)).map((run) => run.id);
        // A file holds the comparisons with its first run.
        const others = runs.filter((other) => other !== id && (!packed || [id, other].includes(runs[0])));
        const against = query.against ?? (others.length === 1 ? others[0] : undefined);
        if (others.length === 0) return <Empty>There is no other run. Give the folders of two, to compare them.</Empty>;
        const ids = packed && id === runs[0] ? [id, against ?? ""] : [against ?? "", id];
        return (
          <>
            <div class="filters">
              <Filter label="Against" name="against" none="choose" values={others} query={{ ...query, against }} />
            </div>
            {against ? (
              <Compared key={against} ids={ids} query={query} />
            ) : (
              <Empty>Choose a run on the same tasks.</Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
