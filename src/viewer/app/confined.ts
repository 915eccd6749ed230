/** Makes a model's page fit to run in a frame with no origin. */

/** The frame also inherits the app's policy. This one takes the server away, and puts all new markup through `prepare`. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' 'trusted-types-eval' data: blob:; " +
  "style-src 'unsafe-inline' data:; img-src data: blob:; font-src data: blob:; media-src data: blob:; " +
  "connect-src data: blob:; require-trusted-types-for 'script'; trusted-types default";

/**
 * Runs in the frame before the page, so it can use nothing from outside itself. No content policy covers WebRTC, so
 * that is taken away, with each way to a fresh window that would have it: an inner frame, or a "javascript:" address.
 */
function prepare(): void {
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "XSLTProcessor"])
    Reflect.deleteProperty(window, name);

  // Taken now, since the page may replace any method.
  const take = (owner: object, name: string): ((self: unknown, ...args: unknown[]) => unknown) =>
    Function.prototype.call.bind(Reflect.get(owner, name));
  const [lower, includes] = ["toLowerCase", "includes"].map((name) => take(String.prototype, name));
  const [remove, attach] = ["remove", "attachShadow"].map((name) => take(Element.prototype, name));
  const [observe, Observer] = [take(MutationObserver.prototype, "observe"), MutationObserver];
  const [inDocument, inShadow] = [Document, DocumentFragment].map(({ prototype }) => take(prototype, "querySelector"));
  function watch(root: unknown, find: typeof inDocument): unknown {
    const clear = (): void => {
      while (find(root, "iframe, frame")) remove(find(root, "iframe, frame"));
    };
    observe(new Observer(clear), root, { childList: true, subtree: true });
    return root;
  }
  watch(document, inDocument);
  Element.prototype.attachShadow = function (options) {
    return watch(attach(this, { ...options, clonable: false }), inShadow) as ShadowRoot;
  };
  Reflect.get(window, "trustedTypes")?.createPolicy("default", {
    // A shadow root that markup declares cannot be watched. The comment keeps two writes from spelling one.
    createHTML: (html: string, _: string, sink: string) =>
      includes(lower(html), "shadowrootmode") ? null : includes(sink, " write") ? `${html}<!---->` : html,
    createScript: (code: string, _: string, sink: string) => (sink === "Location href" ? `${code}\n;void 0` : code),
    createScriptURL: (url: string) => url,
  });

  // A link to a part of the page would lead to the viewer's address, and a form would be sent.
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest?.("a[href]")?.getAttribute("href");
    if (!link || event.defaultPrevented || link.startsWith("javascript:")) return;
    event.preventDefault();
    if (link.startsWith("#")) location.hash = link;
  });
  addEventListener("submit", (event) => event.preventDefault());
}

export function confined(html: string): string {
  // An invisible joiner spoils these words as markup, and keeps them as text and as names in a script.
  const spoilt = html.replace(/shadowrootmode|preconnect|dns-prefetch/gi, "$&\u200d");
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>(${prepare})()</script>${spoilt}`;
}
