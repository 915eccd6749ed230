import { PAGE_SIZE, type RolloutKey } from "../listing.ts";
import type { Answer } from "../questions.ts";
import { amended, href } from "./address.ts";
import { packed, useAnswer } from "./answers.ts";
import { Exhibits, isLook } from "./exhibits.tsx";
import { counted, fixed, sentence, whole } from "./format.ts";
import { Badge, Card, Loaded, Notice, Step, toneOf, type ViewProps } from "./parts.tsx";
import { RewardCard } from "./reward-graph.tsx";
import { isSearching } from "./rollouts.tsx";
import { Transcript } from "./transcript.tsx";

/** Its neighbours in the list that it was opened from. */
function Neighbours({ query }: ViewProps) {
  const { place, total = 0 } = useAnswer("rollouts", query, { isPartial: isSearching }).answer ?? {};
  const to = (key?: RolloutKey) => key && amended({ ...key });
  const page = place && Math.floor(place.position / PAGE_SIZE) + 1;
  return (
    <nav class="pager" aria-label="Rollouts">
      <a href={href("rollouts", { ...query, task: undefined, sample: undefined, page })} data-key="u">
        {place ? `${whole(place.position + 1)} of ${whole(total)}` : "The list"}
      </a>
      <Step to={to(place?.previous)} shortcut="p">
        Previous
      </Step>
      <Step to={to(place?.next)} shortcut="n">
        Next
      </Step>
    </nav>
  );
}

function Stored({ query, shown: { rollout, prompt, tools, graph } }: ViewProps & { shown: Answer<"rollout"> }) {
  const asked = useAnswer("exhibits", query, { once: true });
  return (
    <div class="beside">
      <div>
        <Exhibits exhibits={asked.answer?.filter(isLook) ?? []} />
        <Card title="Transcript">
          <Transcript messages={rollout.messages} prompt={prompt} tools={tools} isBrief />
        </Card>
      </div>
      <div>
        <RewardCard graph={graph} outcome={rollout} />
        {asked.error ? (
          <Notice>Only the transcript and the reward are shown: {sentence(asked.error)}</Notice>
        ) : (
          <Loaded asked={asked}>{(all) => <Exhibits exhibits={all.filter((each) => !isLook(each))} />}</Loaded>
        )}
      </div>
    </div>
  );
}

export function RolloutView({ query }: ViewProps) {
  const key = { id: query.id, task: query.task, sample: query.sample };
  return (
    <Loaded asked={useAnswer("rollout", key)}>
      {(shown) => {
        const { rollout, task, samples } = shown;
        const { policy, ending, step, usage } = rollout;
        const facts = {
          level: task.level,
          ...task.tags,
          step,
          policy,
          "tokens written": usage.outputTokens || undefined,
        };
        return (
          <>
            <div class="heading">
              <div>
                <h2>
                  {task.id} {ending !== "finished" && <Badge tone="changed">{ending}</Badge>}
                </h2>
                <p class="facts">
                  <b>{task.env}</b>
                  {Object.entries(facts).map(
                    ([name, value]) =>
                      value !== undefined && (
                        <span key={name}>
                          {name} <b>{value}</b>
                        </span>
                      ),
                  )}
                  {!packed && <a href={href("play", { id: key.id, task: task.id })}>Play it yourself</a>}
                </p>
              </div>
              <Neighbours query={query} />
            </div>
            {samples.length > 1 && (
              <nav class="samples" aria-label="Samples of this task">
                <span class="faint">{counted(samples.length, "sample")}</span>
                {samples.slice(0, 64).map(({ sample, reward }) => (
                  <a
                    key={sample}
                    class={`badge ${toneOf(reward)}`}
                    href={amended({ sample })}
                    title={`sample ${sample}`}
                    aria-current={sample === rollout.sample && "page"}
                  >
                    {fixed(reward)}
                  </a>
                ))}
              </nav>
            )}
            <Stored key={rollout.status} query={key} shown={shown} />
          </>
        );
      }}
    </Loaded>
  );
}
