/** A run's reward graphs, and how `evolve` changed them. */

import type { Answer } from "../questions.ts";
import { useAnswer } from "./answers.ts";
import { counted, fixed } from "./format.ts";
import { Badge, Card, Loaded, Passed, Table, type ViewProps } from "./parts.tsx";
import { Graph } from "./reward-graph.tsx";

type Event = Answer<"versions">["histories"][number]["events"][number];
type Candidate = NonNullable<Event["record"]>["candidates"][number];

function Diff({ lines }: { lines: readonly string[] }) {
  return lines.length === 0 ? null : (
    <div class="diff code">
      {lines.map((line) => (line.startsWith("+") ? <ins key={line}>{line}</ins> : <del key={line}>{line}</del>))}
    </div>
  );
}

function Proposal({ candidate: { outcome, reason, why, diff, guards, effects } }: { candidate: Candidate }) {
  const isAccepted = outcome === "accepted";
  return (
    <details open={isAccepted}>
      <summary>
        <Badge tone={isAccepted ? "good" : "bad"}>{outcome}</Badge> {reason || why}
      </summary>
      {!isAccepted && <Diff lines={diff} />}
      <Table columns={["Guard", "", ""]}>
        {guards.map(({ name, passed, detail }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>
              <Passed passed={passed} />
            </td>
            <td class="faint">{detail}</td>
          </tr>
        ))}
      </Table>
      <details>
        <summary>Mean rewards, before and after</summary>
        <Table columns={["Of", "#Before", "#After"]}>
          {effects.map(({ of, before, after }) => (
            <tr key={of}>
              <td>{of}</td>
              <td class="number">{fixed(before)}</td>
              <td class="number">{fixed(after)}</td>
            </tr>
          ))}
        </Table>
      </details>
    </details>
  );
}

function Change({ event: { event, number, version, graph, diff, record }, isLast }: { event: Event; isLast: boolean }) {
  const isSame = record !== undefined && diff.length === 0;
  const how = record ? `round ${record.round}, by ${record.designer}` : event === "given" ? "as given" : "rolled back";
  return (
    <li>
      <h3>
        Version {number} {isSame && "stays"} <span class="faint">{`${version}, ${how}`}</span>{" "}
        {isLast && <Badge tone="good">stands</Badge>}
      </h3>
      <div class="halves">
        <div>
          <Diff lines={diff} />
          {!isSame && <Graph graph={graph} />}
          {record?.error && <p>Nothing was decided: {record.error}</p>}
        </div>
        <div>
          {record && record.complaints.length > 0 && (
            <details>
              <summary>{counted(record.complaints.length, "fault")} proved</summary>
              {record.complaints.map(({ failure, detail }) => (
                <p key={detail}>
                  <Badge tone="changed">{failure}</Badge> {detail}
                </p>
              ))}
            </details>
          )}
          {record?.candidates.map((candidate, at) => (
            <Proposal key={at} candidate={candidate} />
          ))}
        </div>
      </div>
    </li>
  );
}

export function Histories({ id }: { id?: string }) {
  return (
    <Loaded asked={useAnswer("versions", { id })}>
      {({ histories }) =>
        histories.map(({ env, events }) => (
          <Card key={env} title={`Versions of the reward of ${env}`}>
            <ol class="timeline">
              {events.map((event, at) => (
                <Change key={at} event={event} isLast={at === events.length - 1} />
              ))}
            </ol>
          </Card>
        ))
      }
    </Loaded>
  );
}

export function Versions({ query: { id } }: ViewProps) {
  const { stated = [] } = useAnswer("versions", { id }).answer ?? {};
  return (
    <>
      <Histories id={id} />
      <div class="cards">
        {stated.map(({ version, envs, graph }) => (
          <Card key={version} title={`The run began with version ${version}`} note={envs.join(", ")}>
            <Graph graph={graph} />
          </Card>
        ))}
      </div>
    </>
  );
}
