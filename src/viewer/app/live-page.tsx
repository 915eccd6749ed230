/** A model's page, in a frame with no origin. It inherits the app's content policy, and this one takes the server away. */

import { useEffect, useRef, useState } from "preact/hooks";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data: blob:; style-src 'unsafe-inline' data:; " +
  "img-src data: blob:; font-src data: blob:; media-src data: blob:; connect-src data: blob:";

/** Runs in the frame before the page, so it can use nothing from outside itself. */
function prepare(): void {
  // No content policy covers these. An inner frame would bring them back.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);
  new MutationObserver(() => {
    for (const frame of document.querySelectorAll("iframe, frame")) frame.remove();
  }).observe(document, { childList: true, subtree: true });

  // A link to a part of the page would lead to the viewer's address, and a form would be sent.
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest?.("a[href]")?.getAttribute("href");
    if (link === undefined || event.defaultPrevented) return;
    event.preventDefault();
    if (link?.startsWith("#")) location.hash = link;
  });
  addEventListener("submit", (event) => event.preventDefault());
}

/** A small desktop window, which is scaled to fit. */
const [WIDTH, HEIGHT] = [900, 680];

export function LivePage({ title, html }: { title: string; html: string }) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(WIDTH);
  const [start, setStart] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(holder.current as Element);
    return () => observer.disconnect();
  }, []);
  const head = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>(${prepare})()</script>`;
  return (
    <>
      <div class="live" ref={holder} style={{ aspectRatio: `${WIDTH} / ${HEIGHT}` }}>
        <iframe
          key={start}
          title={title}
          sandbox="allow-scripts allow-forms"
          srcdoc={head + html}
          style={{ "--scale": width / WIDTH, "--width": `${WIDTH}px`, "--height": `${HEIGHT}px` }}
        />
      </div>
      <p class="marks">
        <button type="button" onClick={() => setStart(start + 1)}>
          Start again
        </button>
        <button type="button" onClick={() => holder.current?.requestFullscreen()}>
          Full screen
        </button>
      </p>
    </>
  );
}
