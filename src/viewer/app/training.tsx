import { entryOf, lookup, mean, sum } from "../../core/lists.ts";
import type { Answer } from "../questions.ts";
import type { TrainingStep } from "../training.ts";
import { useAnswer } from "./answers.ts";
import { Chart, type ChartProps, type Series } from "./chart.tsx";
import { counted, fixed, percent, whole } from "./format.ts";
import { RUN_COLUMNS, RunRow } from "./home.tsx";
import { Card, Empty, Filter, Loaded, Meter, Notice, Stat, Table, type ViewProps } from "./parts.tsx";
import { Histories } from "./versions.tsx";

type Figure = (step: TrainingStep) => number | null | undefined;
type Keyed = "rewardByType" | "heldOutByType" | "levels" | "causes";

const namesIn = (steps: readonly TrainingStep[], key: Keyed): string[] => [
  ...new Set(steps.flatMap((step) => Object.keys(step[key] ?? {}))),
];

/** The steps at which a reward's version is another than before. */
function changesOf(steps: readonly TrainingStep[]): number[] {
  const standing = new Map<string, string>();
  return steps.flatMap(({ step, rewardVersions = {} }) => {
    const isChanged = Object.entries(rewardVersions).some(([env, now]) => (standing.get(env) ?? now) !== now);
    for (const [env, version] of Object.entries(rewardVersions)) standing.set(env, version);
    return isChanged ? [step] : [];
  });
}

/** A line is broken at each of `breaks`. */
function line(steps: readonly TrainingStep[], name: string, figure: Figure, breaks: readonly number[] = []): Series[] {
  const parts = new Map<number, Series["points"]>();
  for (const each of steps) {
    const part = breaks.filter((at) => at <= each.step).length;
    if (typeof figure(each) === "number") entryOf(parts, part, () => []).push({ x: each.step, y: figure(each) });
  }
  return [...parts.values()].map((points) => ({ name, type: "line", points }));
}

const MOST_CAUSES = 7;

/** Each cause's share of a step's failures. */
function causeShares(steps: readonly TrainingStep[]): Series[] {
  const countOf = ({ causes = {} }: TrainingStep, names: string[]): number =>
    sum(names.map((name) => lookup(causes, name) ?? 0));
  const totals = namesIn(steps, "causes").map((name) => ({
    name,
    total: sum(steps.map((step) => countOf(step, [name]))),
  }));
  const names = totals.sort((a, b) => b.total - a.total).map(({ name }) => name);
  const failed = steps.filter((step) => countOf(step, names) > 0);
  const bands = [...names.slice(0, MOST_CAUSES).map((name) => [name]), names.slice(MOST_CAUSES)];
  return bands
    .filter(({ length }) => length > 0)
    .map((band) => ({
      name: band.length === 1 ? band[0] : "all others",
      type: "area",
      points: failed.map((step) => ({ x: step.step, y: countOf(step, band) / countOf(step, names) })),
    }));
}

/** Each point becomes the mean of the `width` up to it. */
function smoothed(series: Series, width: number): Series {
  const values = series.points.map(({ y }) => y ?? 0);
  const points = series.points.map(({ x }, at) => ({ x, y: mean(values.slice(Math.max(0, at + 1 - width), at + 1)) }));
  return { ...series, points };
}

type Plot = Pick<ChartProps, "series" | "isShare" | "isCount"> & { title: string; note: string; isExact?: boolean };

function plotsOf(steps: readonly TrainingStep[], changes: readonly number[]): Plot[] {
  const byName = (key: Keyed, breaks?: readonly number[], fewest = 2): Series[] => {
    const names = namesIn(steps, key);
    if (names.length < fewest) return [];
    return names.flatMap((name) => line(steps, name, (step) => lookup(step[key] ?? {}, name), breaks));
  };
  const stages = steps.filter(({ stage }, at) => stage !== steps[at - 1]?.stage).map(({ step }) => step);
  const of = (name: string, figure: Figure) => line(steps, name, figure, stages);
  const untrained = { step: 0, stage: "", heldOut: steps[0].heldOutBefore };
  return [
    {
      title: "Reward",
      note: `The mean of each step.${changes.length > 0 ? " Values across a new reward cannot be compared." : ""}`,
      isShare: true,
      series: [
        ...line(steps, "reward", ({ reward }) => reward, changes),
        ...line(steps, "after a critique", ({ retryReward }) => retryReward, changes),
        ...byName("rewardByType", changes),
      ],
    },
    {
      title: "Held-out score",
      note: "On tasks that are never trained on.",
      isExact: true,
      isShare: true,
      series: [...line([untrained, ...steps], "held out", ({ heldOut }) => heldOut), ...byName("heldOutByType")],
    },
    {
      title: "Flat groups",
      note: "Their share, and the spread of rewards within groups.",
      isShare: true,
      series: [...of("flat groups", ({ flatGroups }) => flatGroups), ...of("spread", ({ spread }) => spread)],
    },
    {
      title: "Level",
      note: "Where the curriculum stands.",
      isCount: true,
      isExact: true,
      series: byName("levels", stages, 1),
    },
    {
      title: "Critic gain",
      note: "What the critic is paid for a critique.",
      series: of("gain", ({ critic }) => critic?.gain),
    },
    {
      title: "Causes of failure",
      note: "Their shares of each step's failures.",
      isShare: true,
      series: causeShares(steps),
    },
    { title: "Loss", note: "Each stage has its own.", series: of("loss", ({ loss }) => loss) },
    {
      title: "Entropy and KL",
      note: "The KL is to the stage's first weights.",
      series: [...of("entropy", ({ entropy }) => entropy), ...of("KL", ({ kl }) => kl)],
    },
    { title: "Length", note: "Tokens written in a rollout.", series: of("tokens", ({ length }) => length) },
  ];
}

function Drift({ drift: { stage, thirds, causes, moved, described } }: { drift: Answer<"drift">[number] }) {
  const { earlyToLate, byChance } = moved;
  const note =
    earlyToLate === null || byChance === null
      ? "A third of the stage has no failure."
      : `The causes moved by ${earlyToLate.toFixed(2)} from early to late. Chance gives up to ${byChance.toFixed(2)}, so ` +
        `this is ${earlyToLate > byChance ? "" : "no "}evidence of drift.`;
  const dots = thirds.map(({ name }) => ({
    name,
    type: "dots" as const,
    points: (described?.points ?? [])
      .filter(({ third }) => third === name)
      .map(({ x, y, description }) => ({ x, y, note: description })),
  }));
  return (
    <>
      <Card title={`Drift in ${stage}`} note={note}>
        <Table columns={["Cause", ...thirds.map(({ firstStep, lastStep }) => `Steps ${firstStep}–${lastStep}`)]}>
          {causes.slice(0, 12).map(({ cause, shares }) => (
            <tr key={cause}>
              <th scope="row">{cause}</th>
              {shares.map((share, third) => (
                <td key={third} class="nowrap">
                  <Meter value={share ?? 0} /> {percent(share)}
                </td>
              ))}
            </tr>
          ))}
        </Table>
      </Card>
      {described && (
        <Card title={`Failures in ${stage}`} note={`Model-labelled by ${described.describer}. Like ones lie together.`}>
          <Chart label="Descriptions of failures" xTitle="" series={dots} />
          {described.typical.map((text, at) => text && <p key={at}>{`Typical ${thirds[at]?.name}: ${text}`}</p>)}
        </Card>
      )}
    </>
  );
}

function Curves({ training: { recipe, steps }, query }: ViewProps & { training: Answer<"training"> }) {
  const { id } = query;
  const width = Math.max(1, Number.parseInt(query.smooth ?? "", 10) || 1);
  const drifts = useAnswer("drift", { id });
  const kept = useAnswer("shelf", {}).answer?.filter(({ parent }) => parent === id) ?? [];
  if (steps.length === 0) return <Empty>No step has been taken yet. This page follows the run as it is written.</Empty>;
  const last = steps[steps.length - 1];
  const latest = (figure: Figure) => steps.map(figure).findLast((value) => typeof value === "number");
  const changes = changesOf(steps);
  const marks = [
    ...steps
      .filter(({ stage }, at) => at > 0 && stage !== steps[at - 1].stage)
      .map(({ step, stage }) => ({ x: step, text: stage })),
    ...changes.map((x) => ({ x, text: "new reward" })),
  ];
  const unscored = sum(steps.map((step) => step.unscored ?? 0));
  return (
    <>
      {unscored > 0 && (
        <Notice>
          {counted(unscored, "rollout")} went unscored, and no figure counts them. The latest cause:{" "}
          {steps.findLast(({ fault }) => fault)?.fault}
        </Notice>
      )}
      <div class="heading">
        <h2>Training {recipe.model}</h2>
        <Filter
          label="Mean of"
          name="smooth"
          none="1 step"
          values={["5 steps", "20 steps", "100 steps"]}
          query={query}
        />
      </div>
      <dl class="stats">
        <Stat label="Held-out score" value={fixed(latest(({ heldOut }) => heldOut))}>
          {typeof steps[0].heldOutBefore === "number" && `${fixed(steps[0].heldOutBefore)} before training`}
        </Stat>
        <Stat label="Reward" value={fixed(latest(({ reward }) => reward))}>
          of the latest step
        </Stat>
        <Stat label="Flat groups" value={percent(latest(({ flatGroups }) => flatGroups))}>
          of the latest step
        </Stat>
        <Stat label="Steps" value={whole(last.step)}>
          the latest in {last.stage}
        </Stat>
      </dl>
      <div class="cards small">
        {plotsOf(steps, changes).map(
          ({ title, note, isExact, series, ...plot }) =>
            series.length > 0 && (
              <Card key={title} title={title} note={note}>
                <Chart
                  {...plot}
                  series={series.map((each) => smoothed(each, isExact ? 1 : width))}
                  label={`${title} by step`}
                  xTitle="step"
                  xRange={[0, last.step]}
                  marks={marks}
                />
              </Card>
            ),
        )}
      </div>
      <Loaded asked={drifts}>
        {(stages) => (
          <div class="cards">
            {stages.map((drift) => drift.causes.length > 0 && <Drift key={drift.stage} drift={drift} />)}
          </div>
        )}
      </Loaded>
      {kept.length > 0 && (
        <Card title="Rollouts that were kept">
          <Table columns={RUN_COLUMNS}>
            {kept.map((run) => (
              <RunRow key={run.id} id={run.id} />
            ))}
          </Table>
        </Card>
      )}
      {kept.map((run) => (
        <Histories key={run.id} id={run.id} />
      ))}
      <Card>
        <details>
          <summary>The recipe</summary>
          <div class="text code">{JSON.stringify(recipe, null, 2)}</div>
        </details>
      </Card>
    </>
  );
}

export function Training({ query }: ViewProps) {
  return (
    <Loaded asked={useAnswer("training", { id: query.id })}>
      {(training) => <Curves training={training} query={query} />}
    </Loaded>
  );
}
