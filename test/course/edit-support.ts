export const ADD = '<button id="add" class="big" onclick="add()">Add</button>';

export const PAGE = `<!doctype html>
<html lang="en">
<head>
<style>
:root { --accent: #2455c3; --unused: pink; }
footer { color: slategray; }
body { font: 18px sans-serif; margin: 40px; }
.big { color: var(--accent); }
@media (max-width: 500px) {
  .big:hover { font-size: 30px; }
}
</style>
</head>
<body>
<h1>Counting</h1>
<div id="tools">
${ADD}
</div>
<p id="out">None yet</p>
<ul>
<li>Same</li>
<li>Same</li>
</ul>
<div id="cards"></div>
<p>A paragraph that keeps the elements above it apart from the one below it, so that neither is near the other.</p>
<footer>Far away</footer>
<script>
let count = 0;
function add() {
  document.getElementById("out").textContent = "Counted " + ++count;
}
function deal(word) {
  document.getElementById("cards").innerHTML += '<span class="card">' + word + "</span> ";
}
["Ace", "King"].forEach(deal);
function unrelated() { return 42; }
</script>
</body>
</html>
`;

export const diffOf = (old, ...added) =>
  ["```diff", "@@", `-${old}`, ...added.map((line) => `+${line}`), "```"].join("\n");

/** Gives `replies` in turn. One may be a function. */
export function scripted(...replies) {
  const requests = [];
  return {
    name: "scripted",
    requests,
    /** What it was last told, in request `index`. */
    told: (index = 0) => requests[index].messages.at(-1).content,
    async complete(request) {
      const reply = replies[requests.push(request) - 1];
      const content = typeof reply === "function" ? await reply(request) : reply;
      return { role: "assistant", content, usage: { inputTokens: 100, outputTokens: 10 } };
    },
  };
}
