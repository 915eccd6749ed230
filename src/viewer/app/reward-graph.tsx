import type { ComponentChildren } from "preact";
import { lookup, sum } from "../../core/lists.ts";
import type { Note, RewardGraph, RewardNode, Trace } from "../../core/reward.ts";
import { fixed, percent, sentence, short } from "./format.ts";
import { Badge, Card, Meter, Notice, Reward, toneOf } from "./parts.tsx";

interface Scored {
  reward: number | null;
  trace: Trace;
  notes?: Record<string, Note>;
  error?: string;
  rewardVersion?: string;
}

/** Each child, with the part that it plays. */
function edgesOf(node: RewardNode): [child: string, role: string][] {
  if (node.type === "product") return node.factors.map((child) => [child, "×"]);
  if (node.type === "mean") {
    const total = sum(Object.values(node.weights));
    return Object.entries(node.weights).map(([child, weight]) => [
      child,
      weight > 0 ? percent(weight / total) : "unpaid",
    ]);
  }
  if (!("when" in node)) return [];
  const condition: [string, string] = [node.when, `if ≥ ${node.atLeast ?? 1}`];
  return node.type === "gate" ? [condition, [node.open, "then"]] : [condition, [node.yes, "then"], [node.no, "else"]];
}

function Why({ note: { cause, reason, answer } }: { note: Note }) {
  return (
    <p class="why">
      {cause && <Badge tone="bad">{cause}</Badge>} {reason}{" "}
      {answer !== undefined && (
        <span class="faint">
          Read as <code>{answer}</code>
        </span>
      )}
    </p>
  );
}

function Value({ value }: { value: Trace[string] | undefined }) {
  if (typeof value !== "number") return <span class="value faint">not evaluated</span>;
  return (
    <span class="value">
      <Meter value={value} tone={toneOf(value)} /> {fixed(value)}
    </span>
  );
}

/** As a tree. A node with several parents is opened once. */
export function Graph({ graph, outcome }: { graph: RewardGraph; outcome?: Scored }) {
  const opened = new Set<string>();
  function branch(name: string, role?: string, isWithinSkipped = false): ComponentChildren {
    const node = lookup(graph.nodes, name);
    // One that is folded away must not take the place of one that shows.
    const key = JSON.stringify([name, isWithinSkipped]);
    const isAgain = opened.has(key);
    opened.add(key);
    const note = lookup(outcome?.notes ?? {}, name);
    const edges = node && !isAgain ? edgesOf(node) : [];
    const leaf = node && "measure" in node && !isAgain ? node : undefined;
    const isSkipped = outcome !== undefined && typeof lookup(outcome.trace, name) !== "number";
    const children = edges.length > 0 && <ul>{edges.map((edge) => branch(...edge, isSkipped))}</ul>;
    return (
      <li key={`${role} ${name}`}>
        <div class="node">
          {role && <span class="role">{role}</span>}
          <b>{name}</b>
          <span class="faint">
            {isAgain ? "as above" : node?.type} {leaf?.measure !== name && leaf?.measure}
          </span>
          {outcome && <Value value={lookup(outcome.trace, name)} />}
        </div>
        {note && !isAgain && Object.keys(note).length > 0 && <Why note={note} />}
        {leaf?.params && !outcome && <p class="why code">{JSON.stringify(leaf.params)}</p>}
        {isSkipped && !isWithinSkipped && children ? (
          <details class="faint">
            <summary>Its nodes</summary>
            {children}
          </details>
        ) : (
          children
        )}
      </li>
    );
  }
  return <ul class="graph">{branch(graph.root)}</ul>;
}

export function RewardCard({ graph, outcome }: { graph?: RewardGraph; outcome: Scored }) {
  const { reward, trace, notes = {}, error, rewardVersion } = outcome;
  const isApart = ([name]: [string, unknown]): boolean => !lookup(graph?.nodes ?? {}, name);
  const figures = Object.entries(trace).filter(isApart);
  const title = (
    <>
      Reward <Reward value={reward} />
    </>
  );
  return (
    <Card title={title} aside={rewardVersion && <span class="faint">version {rewardVersion}</span>}>
      {error && <Notice>No mean counts this rollout: {sentence(error)}</Notice>}
      {reward !== null && graph && <Graph graph={graph} outcome={outcome} />}
      {Object.entries(notes)
        .filter(isApart)
        .map(([name, note]) => (
          <Why key={name} note={note} />
        ))}
      {figures.length > 0 && (
        <p class="facts figures">
          {figures.map(([name, value]) => (
            <span key={name}>
              {name} <b>{[value].flat().map(short).join("; ")}</b>
            </span>
          ))}
        </p>
      )}
    </Card>
  );
}
