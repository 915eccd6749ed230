import { lookup } from "../../core/lists.ts";
import { causesOfRow, keyOf, type Listing, NEWEST_FIRST, ORDERS, OUTCOMES, patternOf } from "../listing.ts";
import { href } from "./address.ts";
import { packed, useAnswer } from "./answers.ts";
import { counted, naturally, percent, whole } from "./format.ts";
import { Card, Empty, Filter, Loaded, Notice, Pager, Reward, SearchBox, Table, type ViewProps } from "./parts.tsx";

export const isSearching = ({ searched }: Listing): boolean => searched < 1;

function Marked({ text, wanted }: { text: string; wanted?: string }) {
  const at = wanted ? text.search(patternOf(wanted)) : -1;
  if (!wanted || at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark>{text.slice(at, at + wanted.length)}</mark>
      {text.slice(at + wanted.length)}
    </>
  );
}

function Filters({ query }: ViewProps) {
  const { envs = [], facets = [], causes = [], versions = [] } = useAnswer("choices", { id: query.id }).answer ?? {};
  const filters: [label: string, name: string, values: string[]][] = [
    ["Outcome", "outcome", Object.keys(OUTCOMES)],
    ["Cause", "cause", causes],
    ["Environment", "env", envs.length > 1 ? envs : []],
    ...facets.map(({ name, values }): [string, string, string[]] => [name, `by.${name}`, values.toSorted(naturally)]),
    ["Reward version", "version", [...new Set(versions.map(({ version }) => version))]],
    ["Step", "step", []],
  ];
  return (
    <search class="filters">
      <SearchBox placeholder="Transcripts, reasons and task ids" query={query} />
      {filters.map(([label, name, values]) => (
        <Filter key={name} label={label} name={name} values={values} query={query} />
      ))}
      <Filter label="Order" name="order" none="oldest" values={[NEWEST_FIRST, ...Object.keys(ORDERS)]} query={query} />
    </search>
  );
}

function Sampled({ id = "" }: { id?: string }) {
  const all = useAnswer("glance", { id }).answer?.rollouts ?? 0;
  const held = lookup(packed?.rows ?? {}, id)?.length ?? 0;
  return held < all ? (
    <Notice>
      This file holds {whole(held)} of the run's {counted(all, "rollout")}. The scores are of all.
    </Notice>
  ) : null;
}

export function Rollouts({ query }: ViewProps) {
  const { id, q } = query;
  const asked = useAnswer("rollouts", query, { isPartial: isSearching });
  const isFiltered = Object.keys(query).some((key) => !["id", "page", "order"].includes(key));
  return (
    <>
      {packed && <Sampled id={id} />}
      <Filters query={query} />
      <Loaded asked={asked}>
        {({ total, page, rows, searched }) => {
          const hasSteps = rows.some(({ step }) => step !== undefined);
          const title = `${counted(total, "rollout")}${searched < 1 ? ` so far, with ${percent(searched)} searched` : ""}`;
          const columns = ["Task", "#Sample", ...(hasSteps ? ["#Step"] : []), "#Level", "#Reward", "Cause"];
          return (
            <Card title={title} aside={isFiltered && <a href={href("rollouts", { id })}>Clear the filters</a>}>
              {total === 0 ? (
                searched === 1 && <Empty>{isFiltered ? "No rollout matches." : "The run has no rollout yet."}</Empty>
              ) : (
                <Table columns={[...columns, q ? "Found" : "Last turn"]}>
                  {rows.map((row) => (
                    <tr key={`${row.sample} ${row.task.id}`}>
                      <th scope="row">
                        <a href={href("rollout", { ...query, page: undefined, ...keyOf(row) })} data-row>
                          {row.task.id}
                        </a>
                      </th>
                      <td class="number faint">{row.sample}</td>
                      {hasSteps && <td class="number faint">{row.step}</td>}
                      <td class="number faint">{row.task.level}</td>
                      <td class="number">
                        <Reward value={row.reward} />
                      </td>
                      <td class="clipped">{causesOfRow(row)[0] ?? (row.ending === "finished" ? "" : row.ending)}</td>
                      <td class="excerpt faint">
                        <Marked text={q ? row.excerpt : (row.error ?? row.excerpt)} wanted={q} />
                      </td>
                    </tr>
                  ))}
                </Table>
              )}
              <Pager page={page} total={total} />
            </Card>
          );
        }}
      </Loaded>
    </>
  );
}
