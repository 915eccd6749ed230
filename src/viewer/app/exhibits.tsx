/** Draws what an environment shows of a rollout, by the type of each exhibit. */

import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { Exhibit, Mark } from "../../core/exhibit.ts";
import { entryOf, lookup } from "../../core/lists.ts";
import { Chart } from "./chart.tsx";
import { whole } from "./format.ts";
import { LivePage } from "./live-page.tsx";
import { Badge, Card, Empty, Table, Text } from "./parts.tsx";

type Props<Type extends Exhibit["type"]> = { exhibit: Extract<Exhibit, { type: Type }> };

const ROWS_AT_A_TIME = 500;
/** A shorter table needs no filter. */
const FEW_ROWS = 12;

function Rows({ exhibit: { columns, rows } }: Props<"table">) {
  const [only, setOnly] = useState<string>();
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const marks = new Map<string, Mark & { count: number }>();
  for (const { mark } of rows) if (mark) entryOf(marks, mark.label, () => ({ ...mark, count: 0 })).count++;
  const shown = rows.filter(({ mark }) => only === undefined || mark?.label === only);
  if (rows.length === 0) return <Empty>None.</Empty>;
  return (
    <div class="exhibit">
      {rows.length > FEW_ROWS && marks.size > 0 && (
        <p class="marks">
          {[...marks.values()].map(({ label, tone, count }) => (
            <button
              key={label}
              type="button"
              class={`badge ${tone}`}
              aria-pressed={only === label}
              onClick={() => setOnly(only === label ? undefined : label)}
            >
              {whole(count)} {label}
            </button>
          ))}
        </p>
      )}
      <Table columns={marks.size > 0 ? [...columns, ""] : columns}>
        {shown.slice(0, most).map(({ cells, mark }, at) => (
          <tr key={at} class={mark && `marked ${mark.tone}`}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
            {marks.size > 0 && <td class="number">{mark && <Badge tone={mark.tone}>{mark.label}</Badge>}</td>}
          </tr>
        ))}
      </Table>
      {shown.length > most && (
        <button type="button" class="more" onClick={() => setMost(4 * most)}>
          Show more of the {whole(shown.length)} rows
        </button>
      )}
    </div>
  );
}

const MOST_BARS = 40;

function Plot({ exhibit: { title, xTitle, yTitle, labels, series } }: Props<"chart">) {
  const type = labels.length * series.length > MOST_BARS ? "line" : "bar";
  const drawn = series.map(({ name, values }) => ({ name, type, points: values.map((y, x) => ({ x, y })) }) as const);
  return <Chart label={title} xTitle={xTitle} yTitle={yTitle} labels={labels} series={drawn} />;
}

function Picture({ exhibit: { title, source, width, height, boxes } }: Props<"picture">) {
  const [hidden, setHidden] = useState<string[]>([]);
  const marks = [...new Map(boxes.map(({ label, tone }) => [label, tone]))];
  const share = (part: number, all: number): string => `${(100 * part) / all}%`;
  const toggle = (label: string): void =>
    setHidden(hidden.includes(label) ? hidden.filter((other) => other !== label) : [...hidden, label]);
  return (
    <>
      <div class="picture" style={{ aspectRatio: `${width} / ${height}` }}>
        <img src={source} alt={title} />
        {boxes.map(
          (box, at) =>
            !hidden.includes(box.label) && (
              <div
                key={at}
                class={`box ${box.tone}`}
                title={box.label}
                style={{
                  left: share(box.left, width),
                  top: share(box.top, height),
                  width: share(box.width, width),
                  height: share(box.height, height),
                }}
              >
                <span>{box.label}</span>
              </div>
            ),
        )}
      </div>
      <p class="marks">
        {marks.map(([label, tone]) => (
          <button
            key={label}
            type="button"
            class={`badge ${tone}`}
            aria-pressed={!hidden.includes(label)}
            onClick={() => toggle(label)}
          >
            {label}
          </button>
        ))}
      </p>
    </>
  );
}

function File({ file: { path, text, mark } }: { file: Props<"files">["exhibit"]["files"][number] }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="file" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{path}</code> {mark && <Badge tone={mark.tone}>{mark.label}</Badge>}
      </summary>
      {isOpen && <Text text={text} isCode />}
    </details>
  );
}

function Files({ exhibit: { files } }: Props<"files">) {
  return files.length === 0 ? <Empty>None.</Empty> : files.map((file, at) => <File key={at} file={file} />);
}

const DRAWN: { [Type in Exhibit["type"]]: ComponentType<Props<Type>> } = {
  table: Rows,
  chart: Plot,
  picture: Picture,
  page: ({ exhibit }) => <LivePage {...exhibit} />,
  files: Files,
};

/** These show the reply itself, so they go above the transcript. The others go below the reward. */
export const isLook = ({ type }: Exhibit): boolean => type === "picture" || type === "page";

export function Exhibits({ exhibits }: { exhibits: readonly Exhibit[] }) {
  return exhibits.map((exhibit, at) => {
    const Drawn = lookup<unknown>(DRAWN, exhibit.type) as ComponentType<{ exhibit: Exhibit }> | undefined;
    return (
      <Card key={at} title={exhibit.title} note={exhibit.note}>
        {Drawn ? <Drawn exhibit={exhibit} /> : <Empty>There is no exhibit of the type "{exhibit.type}".</Empty>}
      </Card>
    );
  });
}
