/** Everything in this folder is sent to the browser as text, so each function uses nothing from outside itself. */

/** Shows a slide, with each formula scaled to its box. */
export async function show(markup: string): Promise<void> {
  document.body.innerHTML = markup;
  // Not `decode`, which waits for a frame.
  const settled = (image: HTMLImageElement): Promise<unknown> =>
    new Promise((done) => Object.assign(image, { onload: done, onerror: done }));
  await Promise.all([...document.images].filter(({ complete }) => !complete).map(settled));
  const formulas = [...document.querySelectorAll<HTMLElement>(".formula")];
  const scales = formulas.map(({ parentElement: box, offsetWidth, offsetHeight }) =>
    Math.min((box?.offsetWidth ?? 0) / (offsetWidth || 1), (box?.offsetHeight ?? 0) / (offsetHeight || 1)),
  );
  for (const [index, formula] of formulas.entries()) formula.style.scale = `${scales[index]}`;
}
