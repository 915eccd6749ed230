/** The editor's page. It holds nothing of the user's: `inside/panel.ts` fills it in. */

const STYLE = `
:root{color-scheme:light dark;
--ground:light-dark(#eef0f5,#101218);--paper:light-dark(#fff,#1a1d26);--well:light-dark(#f4f5f9,#12141b);
--ink:light-dark(#1b1e2b,#e8eaf2);--soft:light-dark(#5a6075,#a0a6ba);--rule:light-dark(#d9dce6,#323748);
--accent:light-dark(#4f46e5,#a5b0ff);--on-accent:light-dark(#fff,#14162b);
--good:light-dark(#116634,#7ee2a4);--bad:light-dark(#b3261e,#ffa49c)}
*{box-sizing:border-box}
[hidden]{display:none!important}
body{margin:0;height:100dvh;display:grid;grid-template:auto minmax(0,1fr)/minmax(0,1fr) 360px;background:var(--ground);
color:var(--ink);font:14px/1.45 system-ui,sans-serif}
header{grid-column:1/-1;display:flex;gap:12px;align-items:center;padding:10px 16px;background:var(--paper);
border-bottom:1px solid var(--rule)}
h1{margin:0;font-size:15px}
h1,#model,#glimpse{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}
#model{flex:1;color:var(--soft)}
h2,label[for]{display:block;margin:0 0 6px;font-size:12px;font-weight:600;letter-spacing:.04em;text-transform:uppercase;color:var(--soft)}
code,pre{font:12px/1.5 ui-monospace,Menlo,Consolas,monospace}
:focus-visible,#modes label:has(:focus-visible){outline:2px solid var(--accent);outline-offset:2px}
button{font:inherit;font-weight:600;padding:7px 14px;border:1px solid var(--rule);border-radius:8px;background:var(--paper);color:inherit;cursor:pointer}
button:hover:enabled{border-color:var(--accent)}
button:disabled{opacity:.45;cursor:default}
#apply{flex:1;background:var(--accent);border-color:var(--accent);color:var(--on-accent)}
#modes{display:flex;padding:3px;border-radius:9px;background:var(--ground);white-space:nowrap}
#modes label{padding:5px 12px;border-radius:7px;color:var(--soft);font-weight:600;cursor:pointer}
#modes label:has(:checked){background:var(--paper);color:var(--accent);box-shadow:0 1px 2px #0003}
#modes input{position:absolute;opacity:0;pointer-events:none}
.slide #modes,.slide #wider,.slide .tree{display:none}
main{padding:16px}
iframe{display:block;width:100%;height:100%;border:1px solid var(--rule);border-radius:10px;background:#fff;color-scheme:light}
aside{display:flex;flex-direction:column;gap:20px;padding:16px;overflow:auto;background:var(--paper);border-left:1px solid var(--rule)}
#selection{display:flex;gap:8px;align-items:center;min-height:58px;padding:8px 8px 8px 12px;border:1px solid var(--rule);border-radius:10px;background:var(--well)}
#selection>div{flex:1;min-width:0}
#selector{color:var(--accent);font-weight:600;overflow-wrap:anywhere}
.empty #selector,#glimpse,.hint{color:var(--soft)}
.hint{margin:6px 0 0;font-size:12px}
kbd{padding:0 4px;border:1px solid var(--rule);border-radius:4px;font:inherit}
textarea{display:block;width:100%;padding:10px 12px;border:1px solid var(--rule);border-radius:10px;background:var(--well);color:inherit;font:inherit;resize:vertical}
.row{display:flex;gap:8px;margin-top:10px}
#status:not(:empty){margin-top:12px;padding:10px 12px;border-radius:10px;color:var(--accent);background:color-mix(in srgb,currentColor 10%,transparent);overflow-wrap:anywhere}
#status.good{color:var(--good)}
#status.bad{color:var(--bad)}
#status p{margin:4px 0 0;color:var(--ink);font-size:13px}
@media (prefers-reduced-motion:no-preference){.busy{animation:pulse .9s infinite alternate}}
@keyframes pulse{to{opacity:.55}}
ol{margin:0;padding:0;list-style:none}
ol:empty::after{content:"Each edit is saved at once, and can be undone.";color:var(--soft)}
li{padding:8px 0;border-top:1px solid var(--rule)}
summary{cursor:pointer;overflow-wrap:anywhere}
summary code{margin-left:8px;color:var(--soft)}
pre{margin:8px 0 0;max-height:260px;overflow:auto;border-radius:8px;background:var(--well);white-space:pre-wrap;overflow-wrap:anywhere}
pre span{display:block;padding:2px 8px}
.place{color:var(--soft)}
.added{color:var(--good)}
.removed{color:var(--bad)}
.added,.removed{background:color-mix(in srgb,currentColor 9%,transparent)}
@media (max-width:800px){
body{grid-template:auto minmax(0,1fr) minmax(0,1fr)/minmax(0,1fr)}
main{padding:8px}
h1{flex:1}
#model{display:none}
aside{gap:14px;border-left:0;border-top:1px solid var(--rule)}}`;

export const SHELL = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gymsmith</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<header>
  <h1 id="name">gymsmith</h1>
  <span id="model"></span>
  <div id="modes" role="radiogroup" aria-label="What a click in the page does">
    <label><input type="radio" name="mode" id="picking" checked autocomplete="off">Select</label>
    <label><input type="radio" name="mode" autocomplete="off">Try it</label>
  </div>
  <button id="undo" disabled>Undo</button>
</header>
<main id="stage"></main>
<aside>
  <section>
    <h2>Selected</h2>
    <div id="selection" class="empty">
      <div aria-live="polite"><code id="selector">Nothing yet</code><div id="glimpse"></div></div>
      <button id="wider" disabled>Parent</button>
    </div>
    <p class="hint">Click an element, or <kbd>Tab</kbd> into the frame: <kbd>↓</kbd> <kbd>↑</kbd> move,
      <span class="tree"><kbd>←</kbd> goes to the parent,</span> <kbd>Enter</kbd> chooses.</p>
  </section>
  <form id="form">
    <label for="say">What should change?</label>
    <textarea id="say" rows="3" placeholder="Make it larger, and say it more simply"></textarea>
    <div class="row"><button id="apply" disabled>Apply</button><button id="cancel" type="button" hidden>Cancel</button></div>
    <div id="status" role="status"></div>
  </form>
  <section><h2>Edits</h2><ol id="history"></ol></section>
</aside>
<script src="panel.js"></script>
</html>`;
