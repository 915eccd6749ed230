import { hintsIn } from "./gestures.ts";
import type { Layout } from "./inside/reader.ts";
import { type Subject, type Survey, withPage } from "./probe.ts";
import { Search } from "./search.ts";
import type { VIEWPORTS } from "./twins.ts";

export type ViewName = keyof typeof VIEWPORTS;

export interface View extends Layout {
  /** Some control is live in this view. */
  responds: boolean;
  /** A PNG, taken after the start control was pressed. There is none if the page hangs or crashes in this view. */
  screenshot?: Buffer;
}

export type Views = Record<ViewName, View>;

const BROKEN: View = { responds: false, overflow: 0, covered: 0, stacked: 0, hasCanvas: false, hasEmptyCanvas: false };

function view(page: Subject, { opening, controls }: Survey, name: ViewName): Promise<View> {
  return withPage(
    page,
    name,
    async (twins) => {
      const { acted } = twins;
      const search = new Search(twins, hintsIn(page.html), { stopsAtFirst: true });
      if (name !== "desktop") await search.run();
      const responds = name === "desktop" ? controls.some(({ verdict }) => verdict === "live") : search.live.length > 0;
      await acted.reach([...opening, { do: "wait", ms: 300 }]);
      await acted.tab.evaluate("isolated", "scrollTo({ left: 0, top: 0, behavior: 'instant' })");
      return { ...(await acted.ask("layout")), responds, screenshot: await acted.tab.screenshot() };
    },
    () => BROKEN,
  );
}

export async function viewPage(page: Subject, survey: Survey): Promise<Views> {
  const [desktop, tablet, phone] = await Promise.all([
    view(page, survey, "desktop"),
    view(page, survey, "tablet"),
    view(page, survey, "phone"),
  ]);
  return { desktop, tablet, phone };
}
