/** A task, played by hand. The turns stand in the address, so Back takes one back. */

import { useEffect, useRef } from "preact/hooks";
import { tryJson } from "../../core/json.ts";
import type { AssistantMessage } from "../../core/messages.ts";
import { amended, go, href } from "./address.ts";
import { useAnswer } from "./answers.ts";
import { Composer } from "./composer.tsx";
import { Exhibits } from "./exhibits.tsx";
import { counted } from "./format.ts";
import { Card, Empty, Filter, Loaded, Pager, SearchBox, Step, Table, type ViewProps } from "./parts.tsx";
import { RewardCard } from "./reward-graph.tsx";
import { Transcript } from "./transcript.tsx";

export function Tasks({ query }: ViewProps) {
  const asked = useAnswer("tasks", query);
  return (
    <>
      <search class="filters">
        <SearchBox placeholder="Task ids" query={query} />
        <Filter label="Environment" name="env" values={asked.answer?.envs ?? []} query={query} />
      </search>
      <Loaded asked={asked}>
        {({ total, page, rows }) => (
          <Card title={counted(total, "task")} note="Choose one to play it by hand. Nothing is stored.">
            {total === 0 ? (
              <Empty>No task matches.</Empty>
            ) : (
              <Table columns={["Task", "Environment", "#Level", "Tags"]}>
                {rows.map(({ id, env, level, tags = {} }) => (
                  <tr key={id}>
                    <th scope="row">
                      <a href={href("play", { id: query.id, task: id })} data-row>
                        {id}
                      </a>
                    </th>
                    <td class="nowrap">{env}</td>
                    <td class="number faint">{level}</td>
                    <td class="excerpt faint">{Object.values(tags).join(", ")}</td>
                  </tr>
                ))}
              </Table>
            )}
            <Pager page={page} total={total} />
          </Card>
        )}
      </Loaded>
    </>
  );
}

export function Play({ query: { id, task, turns: text, end } }: ViewProps) {
  const asked = useAnswer("play", { id, task, turns: text, end }, { once: true });
  const given = tryJson(text ?? "");
  const turns: AssistantMessage[] = Array.isArray(given) ? given : [];
  const after = (taken: AssistantMessage[]): string =>
    amended({ turns: taken.length > 0 ? JSON.stringify(taken) : undefined, end: undefined });
  const bottom = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (turns.length > 0) bottom.current?.scrollIntoView({ block: "nearest" });
  }, [asked.answer]);
  return (
    <>
      <div class="heading">
        <h2>Playing {task}</h2>
        <nav class="pager" aria-label="Episode">
          <a href={href("tasks", { id })} data-key="u">
            All tasks
          </a>
          <Step to={(turns.length > 0 || end !== undefined) && after(end ? turns : turns.slice(0, -1))} shortcut="p">
            Take back
          </Step>
          <Step to={turns.length > 0 && after([])} shortcut="r">
            Start again
          </Step>
        </nav>
      </div>
      <Loaded asked={asked}>
        {({ messages, prompt, tools, ended }) => (
          <div class="beside playing">
            <div>
              <Card title="Transcript">
                <Transcript messages={messages} prompt={prompt} />
              </Card>
              <div ref={bottom} />
            </div>
            <div>
              {ended ? (
                <>
                  <RewardCard graph={ended.graph} outcome={ended.rollout} />
                  <Exhibits exhibits={ended.exhibits ?? []} />
                </>
              ) : (
                <Composer
                  tools={tools}
                  turn={turns.length}
                  isBusy={asked.isWaiting}
                  onTurn={(turn) => go(after([...turns, turn]))}
                  onEnd={() => go(amended({ end: 1 }))}
                />
              )}
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
