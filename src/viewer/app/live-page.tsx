import { useEffect, useRef, useState } from "preact/hooks";
import { confined } from "./confined.ts";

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
  return (
    <>
      <div class="live" ref={holder} style={{ aspectRatio: `${WIDTH} / ${HEIGHT}` }}>
        <iframe
          key={start}
          title={title}
          sandbox="allow-scripts allow-forms"
          srcdoc={confined(html)}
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
