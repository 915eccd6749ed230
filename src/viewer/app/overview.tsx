/** A run's scores. */

import { lookup } from "../../core/lists.ts";
import type { Query } from "../listing.ts";
import type { Answer } from "../questions.ts";
import type { Score } from "../scores.ts";
import { amended, href } from "./address.ts";
import { useAnswer } from "./answers.ts";
import { Chart } from "./chart.tsx";
import { counted, fixed, naturally, percent, signed, sortedEntries, whole } from "./format.ts";
import {
  Card,
  Empty,
  Filter,
  intervalText,
  Loaded,
  Meter,
  Notice,
  Range,
  Stat,
  Table,
  type ViewProps,
} from "./parts.tsx";

interface PartProps {
  overview: Answer<"overview">;
  /** The address of the rollouts behind a figure. */
  list(filters: Query): string;
}

function Figures({ overview }: PartProps) {
  const { mean, scored, unscored, tasks, k, passAtK, flatGroups, truncated, tokens } = overview;
  return (
    <dl class="stats">
      <Stat label="Mean reward" value={fixed(mean)}>
        {mean !== null && `95%: ${intervalText(overview)}`}
      </Stat>
      <Stat label="Scored rollouts" value={whole(scored)}>
        on {counted(tasks, "task")}
      </Stat>
      <Stat label={`pass@${k}`} value={fixed(passAtK)}>
        any sample has the full reward
      </Stat>
      <Stat label="Flat groups" value={percent(flatGroups)}>
        {flatGroups === null ? "needs two samples a task" : "all rewards equal: no gradient"}
      </Stat>
      <Stat label="Cut short" value={whole(truncated)}>
        {whole(unscored)} unscored
      </Stat>
      {tokens.outputTokens > 0 && (
        <Stat label="Tokens written" value={whole(tokens.outputTokens)}>
          {whole(tokens.inputTokens)} read
        </Stat>
      )}
    </dl>
  );
}

function Warnings({ overview: { skipped, missing, errors }, list }: PartProps) {
  return (
    <>
      {skipped.count > 0 && (
        <Notice isError>
          {counted(skipped.count, "line")} could not be read, and no figure counts them.
          <ul>
            {skipped.first.map((fault) => (
              <li key={fault}>{fault}</li>
            ))}
          </ul>
        </Notice>
      )}
      {missing > 0 && <Notice>The run is not complete: it lacks {counted(missing, "rollout")}.</Notice>}
      {Object.keys(errors).length > 0 && (
        <Notice>
          Some rollouts are <a href={list({ outcome: "unscored" })}>unscored</a>, and no mean counts them.
          <ul>
            {Object.entries(errors)
              .slice(0, 5)
              .map(([error, count]) => (
                <li key={error}>
                  {whole(count)}: {error}
                </li>
              ))}
          </ul>
        </Notice>
      )}
    </>
  );
}

function Curves({ name, lines }: { name: string; lines: Record<string, Record<string, Score>> }) {
  const labels = [...new Set(Object.values(lines).flatMap(Object.keys))].sort(naturally);
  const series = sortedEntries(lines).map(([line, scores]) => ({
    name: line,
    type: "line" as const,
    points: sortedEntries(scores).map(([at, { mean, interval }]) => ({ x: labels.indexOf(at), y: mean, interval })),
  }));
  return <Chart label={`Mean reward by ${name}`} xTitle={name} labels={labels} series={series} isShare />;
}

function Scores({ name, scores, list }: { name: string; scores: Record<string, Score>; list: PartProps["list"] }) {
  return (
    <Table columns={[name[0].toUpperCase() + name.slice(1), "#Scored", "#Mean", "95% interval"]}>
      {sortedEntries(scores).map(([value, score]) => (
        <tr key={value}>
          <th scope="row">
            <a href={list({ [`by.${name}`]: value })}>{value}</a>
          </th>
          <td class="number faint">{whole(score.scored)}</td>
          <td class="number strong">{fixed(score.mean)}</td>
          <td class="plot">
            <Range score={score} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Environments({ overview: { envs, levels, grid }, list }: PartProps) {
  const shown = Object.keys(levels).length > 1 ? Object.keys(levels).sort(naturally) : [];
  return (
    <Card title="By environment" isWide>
      <Table columns={["Environment", "#Scored", "#Mean", "95% interval", ...shown.map((level) => `#Level ${level}`)]}>
        {sortedEntries(envs).map(([env, score]) => (
          <tr key={env}>
            <th scope="row">
              <a href={list({ env })} data-row>
                {env}
              </a>
            </th>
            <td class="number faint">{whole(score.scored)}</td>
            <td class="number strong">{fixed(score.mean)}</td>
            <td class="plot">
              <Range score={score} />
            </td>
            {shown.map((level) => {
              const cell = grid[env][level];
              return (
                <td key={level} class="heat">
                  {typeof cell?.mean === "number" && (
                    <a
                      href={list({ env, "by.level": level })}
                      style={{ "--heat": cell.mean }}
                      title={`95%: ${intervalText(cell)}`}
                    >
                      {cell.mean.toFixed(2)}
                    </a>
                  )}
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Causes({ overview: { causes, scored }, list, id }: PartProps & { id?: string }) {
  return (
    <Card title="Why rollouts fell short" isWide>
      <Table columns={["Cause", "Node", "#Rollouts", "Share", "The worst"]}>
        {causes.slice(0, 100).map(({ node, cause, count, example: { task, sample, reason } }) => (
          <tr key={`${node} ${cause}`}>
            <th scope="row" class="clipped" title={cause}>
              <a href={list({ cause })}>{cause}</a>
            </th>
            <td class="faint">{node}</td>
            <td class="number">{whole(count)}</td>
            <td class="share">
              <Meter value={count / scored} />
            </td>
            <td class="excerpt">
              <a href={href("rollout", { id, task, sample, cause })}>{reason ?? task}</a>
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function SideBySide({ id }: { id?: string }) {
  return useAnswer("variants", { id }).answer?.map(({ option, values, instances, means, gaps }) => {
    const labels = Object.keys(means).filter((env, _, { length }) => length > 2 || env !== "all");
    const series = values.map((name, column) => ({
      name,
      type: "bar" as const,
      points: labels.map((env, x) => ({ x, y: lookup(means, env)?.[column] })),
    }));
    const title = `Each ${option}, side by side`;
    const note = `On the same ${counted(instances, "instance")}, over all runs of this policy.`;
    return (
      <Card key={option} title={title} note={note} isWide>
        <Chart label={title} xTitle="" labels={labels} series={series} isShare />
        <p class="facts">
          {gaps.map(({ value, difference, interval }) => (
            <span key={value}>
              {value} less {values[0]}: <b>{signed(difference)}</b> (95%: {interval.map(signed).join(" to ")})
            </span>
          ))}
        </p>
      </Card>
    );
  });
}

function Histogram({ overview: { histogram } }: PartProps) {
  const labels = histogram.map((_, bin) => (bin / histogram.length).toFixed(1));
  // An empty bin gets no sliver, which would look like a few rollouts.
  const points = histogram.map((count, x) => ({ x, y: count || null }));
  const series = [{ name: "rollouts", type: "bar" as const, points }];
  return (
    <Card title="Rewards" note="How many rollouts got each reward.">
      <Chart label="Rollouts by reward" xTitle="reward, from" labels={labels} series={series} isCount />
    </Card>
  );
}

export function Overview({ query }: ViewProps) {
  const { id, env, version } = query;
  const asked = useAnswer("overview", { id, env, version });
  const { envs = [], versions = [] } = useAnswer("choices", { id }).answer ?? {};
  const list = (filters: Query): string => href("rollouts", { id, env, version, ...filters });
  return (
    <>
      <div class="heading">
        <h2>{asked.answer?.policy}</h2>
        <Filter
          label="Environment"
          name="env"
          values={envs.length > 1 ? envs : []}
          resets={{ version: undefined }}
          query={query}
        />
      </div>
      {versions.length > 0 && (
        <Notice>
          The reward changed during this run, and rewards of different versions are never averaged. These figures are of{" "}
          {version ? `version ${version}` : "each environment's latest version"}. Choose one:
          <p class="facts">
            {versions.map((each) => (
              <a key={`${each.env} ${each.version}`} href={amended(each)}>
                {each.env} {each.version}
              </a>
            ))}
          </p>
        </Notice>
      )}
      <Loaded asked={asked}>
        {(overview) => {
          const part = { overview, list };
          const hasLevels = Object.keys(overview.levels).length > 1;
          return (
            <>
              <Warnings {...part} />
              <Figures {...part} />
              {overview.scored === 0 ? (
                <Empty>No rollout is scored yet. This page follows the run as it is written.</Empty>
              ) : (
                <div class="cards">
                  {hasLevels && (
                    <Card title="By level" note="The mean reward as tasks grow longer or harder, with 95% intervals.">
                      <Curves name="level" lines={overview.lines} />
                    </Card>
                  )}
                  <Histogram {...part} />
                  <SideBySide id={id} />
                  <Environments {...part} />
                  {overview.causes.length > 0 && <Causes {...part} id={id} />}
                  {[...(hasLevels ? [{ name: "level", scores: overview.levels }] : []), ...overview.facets].map(
                    ({ name, scores }) => (
                      <Card key={name} title={name === "level" ? "All environments, by level" : `By ${name}`}>
                        {name !== "level" && Object.keys(scores).every((value) => /^\d+$/.test(value)) ? (
                          <Curves name={name} lines={{ "mean reward": scores }} />
                        ) : (
                          <Scores name={name} scores={scores} list={list} />
                        )}
                      </Card>
                    ),
                  )}
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
