/** Everything in this folder is sent to the browser as text, so each function uses nothing from outside itself. */

/** Shows a slide, with each formula scaled to its box. */
export async function show(markup: string): Promise<void> {
  document.body.innerHTML = markup;
  // Fonts start to load only once layout needs them.
  if (document.body.offsetHeight > 0 && document.fonts.status === "loading") await document.fonts.ready;
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  const formulas = [...document.querySelectorAll<HTMLElement>(".formula")];
  const scales = formulas.map(({ parentElement: box, offsetWidth, offsetHeight }) =>
    Math.min((box?.offsetWidth ?? 0) / (offsetWidth || 1), (box?.offsetHeight ?? 0) / (offsetHeight || 1)),
  );
  for (const [index, formula] of formulas.entries()) formula.style.scale = `${scales[index]}`;
}
