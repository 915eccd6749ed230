import { type ComponentType, render } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { lookup } from "../../core/lists.ts";
import { type Address, href, useAddress } from "./address.ts";
import { Pulse, packed, useAnswer, usePulse } from "./answers.ts";
import { Audit } from "./audit.tsx";
import { Compare } from "./compare.tsx";
import { sentence } from "./format.ts";
import { Home } from "./home.tsx";
import { followKeys, KEYS } from "./keys.ts";
import { Overview } from "./overview.tsx";
import { type Children, Notice, type ViewProps } from "./parts.tsx";
import { Play, Tasks } from "./play.tsx";
import { RolloutView } from "./rollout.tsx";
import { Rollouts } from "./rollouts.tsx";
import { Training } from "./training.tsx";
import { Versions } from "./versions.tsx";

const VIEWS: Record<string, ComponentType<ViewProps>> = {
  "": Home,
  run: Overview,
  rollouts: Rollouts,
  rollout: RolloutView,
  compare: Compare,
  versions: Versions,
  tasks: Tasks,
  play: Play,
  training: Training,
  audit: Audit,
};

/** A run's tabs, each with its views. */
const TABS = {
  Scores: ["run"],
  Rollouts: ["rollouts", "rollout"],
  Compare: ["compare"],
  Reward: ["versions"],
  ...(!packed && { Play: ["tasks", "play"] }),
};

const THEME = "gymsmith-theme";

function setTheme(choose: () => string | null): void {
  // A browser may refuse its storage to a file.
  try {
    const theme = choose();
    if (!theme) return;
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(THEME, theme);
  } catch {}
}

function otherTheme(): string {
  const { theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light" } =
    document.documentElement.dataset;
  return theme === "dark" ? "light" : "dark";
}

function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button type="button" data-key="?" onClick={() => dialog.current?.showModal()}>
        Keys
      </button>
      <dialog ref={dialog} aria-label="Keys">
        <h2>Keys</h2>
        <dl>
          {Object.entries(KEYS).map(([keys, meaning]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </dialog>
    </>
  );
}

function Bar({ view, query: { id } }: Address) {
  const source = useAnswer("shelf", {}).answer?.find((each) => each.id === id);
  const parent = source?.parent;
  return (
    <header class="bar">
      <nav class="trail" aria-label="Place">
        <a class="brand" href={href("")} data-key="h">
          gymsmith
        </a>
        {parent && <a href={href("training", { id: parent })}>{parent}</a>}
        {id !== undefined && <h1>{parent ? id.split("/").at(-1) : id}</h1>}
      </nav>
      {source?.type === "run" && (
        <nav class="tabs" aria-label="Views of the run">
          {Object.entries(TABS).map(([name, views], at) => (
            <a key={name} href={href(views[0], { id })} data-key={at + 1} aria-current={views.includes(view) && "page"}>
              {name}
            </a>
          ))}
        </nav>
      )}
      <div class="tools">
        <Help />
        <button type="button" data-key="t" onClick={() => setTheme(otherTheme)}>
          Theme
        </button>
      </div>
    </header>
  );
}

/** What an environment or a file gives may be in no shape to draw. */
function Guarded({ children }: Children) {
  const [error] = useErrorBoundary();
  return error ? <Notice isError>This cannot be drawn: {sentence(`${error}`)}</Notice> : children;
}

function App() {
  const address = useAddress();
  const pulse = usePulse();
  const main = useRef<HTMLElement>(null);
  const { view, query } = address;
  const place = JSON.stringify([view, query.id, query.task, query.sample]);
  useEffect(() => {
    document.title = [query.task, query.id, "gymsmith"].filter(Boolean).join(" · ");
    main.current?.focus({ preventScroll: true });
  }, [place]);
  useEffect(() => void scrollTo(0, 0), [place, query.page]);
  if (pulse === undefined) return null;
  const View = lookup(VIEWS, view);
  return (
    <Pulse.Provider value={pulse}>
      <Bar {...address} />
      <main ref={main} tabIndex={-1}>
        {pulse === null && <Notice isError>The server has stopped. This page goes on when it is started again.</Notice>}
        <Guarded key={place}>
          {View ? <View query={query} /> : <Notice isError>There is no view at this address.</Notice>}
        </Guarded>
      </main>
    </Pulse.Provider>
  );
}

setTheme(() => localStorage.getItem(THEME));
followKeys();
render(<App />, document.body.appendChild(document.createElement("div")));
