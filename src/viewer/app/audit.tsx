import type { ShownPlay } from "../../core/environment.ts";
import type { StoredCertificate } from "../certificates.ts";
import { href } from "./address.ts";
import { useAnswer } from "./answers.ts";
import { counted, fixed } from "./format.ts";
import { Badge, Card, Empty, Loaded, Passed, Table, type ViewProps } from "./parts.tsx";
import { RewardCard } from "./reward-graph.tsx";
import { Transcript } from "./transcript.tsx";

interface Shown {
  note: string;
  play: ShownPlay;
}

function exploitText({ fault, where, tasks, reward }: StoredCertificate["exploits"][number]): string {
  const paid = reward === null ? "no score" : `a mean of ${fixed(reward)}`;
  return `${fault}${where ? `, where ${where}` : ""}: ${paid} on ${counted(tasks, "unseen task")}`;
}

/** By the name of the exploit or the check. */
function playsOf({ checks, exploits }: StoredCertificate): Map<string, Shown> {
  const plays = new Map<string, Shown>();
  for (const [at, exploit] of exploits.entries()) {
    const { recipe: policy, example: turns, reward, transcript } = exploit;
    const play = transcript ?? { task: "an example", policy, prompt: [], turns, reward, trace: {} };
    plays.set(`exploit-${at + 1}`, { note: exploitText(exploit), play });
  }
  for (const { name, detail: note, transcript: play } of checks) if (play) plays.set(name, { note, play });
  return plays;
}

function Certificate({ certificate, query: { id, play: asked } }: ViewProps & { certificate: StoredCertificate }) {
  const { env, passed, tasks, rewardVersion, checks, exploits, reward } = certificate;
  const plays = playsOf(certificate);
  const chosen = asked ?? [...plays.keys()][0];
  const shown = plays.get(chosen);
  const nameOf = (play: string, text = play) =>
    plays.has(play) ? (
      <a href={href("audit", { id, env, play })} aria-current={play === chosen && "page"} data-row>
        {text}
      </a>
    ) : (
      text
    );
  const title = (
    <>
      {env} <Passed passed={passed} />
    </>
  );
  return (
    <div class={shown ? "beside" : "loaded"}>
      <div>
        <Card title={title} aside={<span class="faint">{`${counted(tasks, "task")}, reward ${rewardVersion}`}</span>}>
          <Table columns={["Check", "Verdict", "Evidence"]}>
            {checks.map(({ name, passed, detail }) => (
              <tr key={name}>
                <th scope="row">{nameOf(name)}</th>
                <td>
                  <Passed passed={passed} />
                </td>
                <td class="detail faint">{detail}</td>
              </tr>
            ))}
          </Table>
        </Card>
        {exploits.length > 0 && (
          <Card title="Exploits that the search found">
            <Table columns={["Recipe", "Fault"]}>
              {exploits.map((exploit, at) => (
                <tr key={at}>
                  <td>{nameOf(`exploit-${at + 1}`, exploit.recipe)}</td>
                  <td class="detail faint">{exploitText(exploit)}</td>
                </tr>
              ))}
            </Table>
          </Card>
        )}
      </div>
      {shown && (
        <div>
          <Card title={`How ${shown.play.policy} played ${shown.play.task}`} note={shown.note}>
            <Transcript
              messages={[...shown.play.prompt, ...shown.play.turns]}
              prompt={shown.play.prompt.length}
              isBrief
            />
          </Card>
          <RewardCard graph={reward} outcome={shown.play} />
        </div>
      )}
    </div>
  );
}

export function Audit({ query }: ViewProps) {
  const { id, env } = query;
  return (
    <Loaded asked={useAnswer("audit", { id })}>
      {(certificates) => {
        const chosen = certificates.find((each) => (env ? each.env === env : !each.passed)) ?? certificates[0];
        if (!chosen) return <Empty>The file holds no certificate.</Empty>;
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
