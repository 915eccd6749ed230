import type { ComponentChildren } from "preact";
import type { SourceType } from "../shelf.ts";
import { href } from "./address.ts";
import { type Asked, useAnswer } from "./answers.ts";
import { counted, fixed, sentence, whole } from "./format.ts";
import { Badge, Card, Empty, Loaded, Passed, Range, Table } from "./parts.tsx";

interface RowProps<T> {
  view: string;
  id: string;
  asked: Asked<T>;
  children(answer: T): ComponentChildren;
}

function Row<T>({ view, id, asked: { answer, error }, children }: RowProps<T>) {
  return (
    <tr>
      <th scope="row">
        <a href={href(view, { id })} data-row>
          {id}
        </a>
      </th>
      {answer === undefined ? (
        <td colSpan={5} class="faint" aria-busy={!error}>
          {error && <Badge tone="bad">broken</Badge>} {error ? sentence(error) : "Reading…"}
        </td>
      ) : (
        children(answer)
      )}
    </tr>
  );
}

function envsText(envs: readonly string[]): string {
  if (envs.length < 2) return envs.join("");
  return `${envs.length} of ${[...new Set(envs.map((env) => env.split("/")[0]))].join(", ")}`;
}

export function RunRow({ id }: { id: string }) {
  return (
    <Row view="run" id={id} asked={useAnswer("glance", { id })}>
      {(glance) => (
        <>
          <td>{glance.policy}</td>
          <td class="faint">{envsText(glance.envs)}</td>
          <td class="number">{whole(glance.rollouts)}</td>
          <td class="number strong">{fixed(glance.mean)}</td>
          <td class="plot">
            <Range score={glance} />
          </td>
        </>
      )}
    </Row>
  );
}

function TrainingRow({ id }: { id: string }) {
  return (
    <Row view="training" id={id} asked={useAnswer("training", { id })}>
      {({ recipe, steps }) => (
        <>
          <td>{recipe.model}</td>
          <td class="faint">{[...new Set(steps.map(({ stage }) => stage))].join(", ")}</td>
          <td class="number">{whole(steps.length)}</td>
          <td class="number strong">{fixed(steps.findLast(({ heldOut }) => typeof heldOut === "number")?.heldOut)}</td>
        </>
      )}
    </Row>
  );
}

function AuditRow({ id }: { id: string }) {
  return (
    <Row view="audit" id={id} asked={useAnswer("audit", { id })}>
      {(certificates) => (
        <>
          <td class="faint">{envsText(certificates.map(({ env }) => env))}</td>
          <td>
            <Passed passed={certificates.length === 0 ? null : certificates.every(({ passed }) => passed)} />
          </td>
        </>
      )}
    </Row>
  );
}

/** A task file is not read until it is opened. */
function TasksRow({ id }: { id: string }) {
  return (
    <Row view="tasks" id={id} asked={{ answer: true, isWaiting: false }}>
      {() => null}
    </Row>
  );
}

export const RUN_COLUMNS = ["Run", "Policy", "Environments", "#Rollouts", "#Mean", "95% interval, on 0 to 1"];

const SECTIONS: { type: SourceType; title: string; columns: string[]; Item: typeof RunRow }[] = [
  { type: "run", title: "Runs", columns: RUN_COLUMNS, Item: RunRow },
  {
    type: "training",
    title: "Training",
    columns: ["Run", "Model", "Stages", "#Steps", "#Held out"],
    Item: TrainingRow,
  },
  { type: "audit", title: "Audits", columns: ["Certificate", "Environments", "Verdict"], Item: AuditRow },
  { type: "tasks", title: "Tasks to play", columns: ["File"], Item: TasksRow },
];

export function Home() {
  return (
    <Loaded asked={useAnswer("shelf", {})}>
      {(sources) =>
        sources.length === 0 ? (
          <Empty>
            There is no run here yet. One appears as soon as it starts:{" "}
            <code>gymsmith run tasks.jsonl --policy reference --out runs/first</code>
          </Empty>
        ) : (
          <div class="cards home">
            {SECTIONS.map(({ type, title, columns, Item }) => {
              const own = sources.filter((source) => source.type === type && !source.parent);
              const count = <span class="faint">{counted(own.length, type === "run" ? "run" : "item")}</span>;
              return (
                own.length > 0 && (
                  <Card key={type} title={title} aside={type === "run" && count} isWide={type === "run"}>
                    <Table columns={columns}>
                      {own.map(({ id }) => (
                        <Item key={id} id={id} />
                      ))}
                    </Table>
                  </Card>
                )
              );
            })}
          </div>
        )
      }
    </Loaded>
  );
}
