import type { ShownPlay } from "../../core/environment.ts";
import type { StoredCertificate } from "../certificates.ts";
import { href } from "./address.ts";
import { useAnswer } from "./answers.ts";
import { counted, fixed } from "./format.ts";
import { Badge, Card, Empty, Loaded, Passed, Table, type ViewProps } from "./parts.tsx";
import { RewardCard } from "./reward-graph.tsx";
import { Transcript } from "./transcript.tsx";

interface Shown {
  name: string;
  note: string;
  play: ShownPlay;
}

/** The search's own check shows its first exploit again. */
function playsOf({ checks, exploits }: StoredCertificate): Shown[] {
  return [
    ...exploits.map(({ recipe, fault, where, tasks, reward, example, transcript }) => ({
      name: recipe,
      note: `${fault}${where ? `, where ${where}` : ""}: a mean of ${fixed(reward)} on ${counted(tasks, "unseen task")}`,
      play: transcript ?? { task: "an example", policy: recipe, prompt: [], turns: example, reward, trace: {} },
    })),
    ...checks.flatMap(({ name, detail, transcript }) =>
      transcript && !(name === "search" && exploits.length > 0) ? { name, note: detail, play: transcript } : [],
    ),
  ];
}

function Certificate({ certificate, query: { id, play: asked } }: ViewProps & { certificate: StoredCertificate }) {
  const { env, passed, tasks, rewardVersion, checks, reward } = certificate;
  const plays = playsOf(certificate);
  const shown = plays[Number(asked ?? 0)];
  const title = (
    <>
      {env} <Passed passed={passed} />
    </>
  );
  return (
    <>
      <Card title={title} aside={<span class="faint">{`${counted(tasks, "task")}, reward ${rewardVersion}`}</span>}>
        <Table columns={["Check", "Verdict", "Evidence"]}>
          {checks.map(({ name, passed, detail }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <Passed passed={passed} />
              </td>
              <td class={passed === false ? undefined : "faint"}>{detail}</td>
            </tr>
          ))}
        </Table>
      </Card>
      {shown && (
        <>
          <nav class="samples" aria-label="Exploits">
            <b>Exploits and failed checks</b>
            {plays.map(({ name }, at) => (
              <a
                key={at}
                class="button"
                href={href("audit", { id, env, play: at })}
                aria-current={plays[at] === shown && "page"}
                data-row
              >
                {name}
              </a>
            ))}
          </nav>
          <div class="halves">
            <Card title={`How ${shown.play.policy} played ${shown.play.task}`} note={shown.note}>
              <Transcript messages={[...shown.play.prompt, ...shown.play.turns]} prompt={shown.play.prompt.length} />
            </Card>
            <RewardCard graph={reward} outcome={shown.play} />
          </div>
        </>
      )}
    </>
  );
}

export function Audit({ query }: ViewProps) {
  const { id, env } = query;
  return (
    <Loaded asked={useAnswer("audit", { id })}>
      {(certificates) => {
        const chosen = certificates.find((each) => (env ? each.env === env : !each.passed)) ?? certificates[0];
        if (!chosen) return <Empty>The file holds no whole certificate yet.</Empty>;
        return (
          <>
            {certificates.length > 1 && (
              <nav class="samples" aria-label="Environments">
                {certificates.map((each) => (
                  <a
                    key={each.env}
                    class="button"
                    href={href("audit", { id, env: each.env })}
                    aria-current={each === chosen && "page"}
                  >
                    {each.env} {!each.passed && <Badge tone="bad">failed</Badge>}
                  </a>
                ))}
              </nav>
            )}
            <Certificate certificate={chosen} query={query} />
          </>
        );
      }}
    </Loaded>
  );
}
