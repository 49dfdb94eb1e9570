const MOST_SHOWN = 200;
const thoughts = document.getElementById("thoughts");
const connection = document.getElementById("connection");
let after = 0;

// The token comes in the link's fragment, which a browser never sends to a server.
async function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  if (given.has("token")) localStorage.setItem("token", given.get("token"));
  if (given.has("code")) {
    const response = await fetch("launch", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ code: given.get("code") }),
    });
    if (response.ok) localStorage.setItem("token", await response.json());
  }
}

function show(thought) {
  const item = document.getElementById("thought").content.cloneNode(true);
  item.querySelector("time").textContent = thought.time.slice(11, 19);
  item.querySelector(".text").textContent = thought.text;
  item.querySelector(".outcome").textContent = `${thought.outcome} · orrin why ${thought.decision}`;
  thoughts.prepend(item);
  thoughts.children[MOST_SHOWN]?.remove();
  document.getElementById("empty").hidden = true;
  after = thought.decision;
}

// EventSource cannot send a header, so the stream is read by hand.
async function follow() {
  const response = await fetch(`api/thoughts?after=${after}`, {
    headers: { Authorization: `Bearer ${localStorage.getItem("token")}` },
  });
  if (response.status === 401) return "Run orrin open to sign in.";
  connection.textContent = "Live";
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) show(JSON.parse(line.slice(6)));
  }
}

addEventListener("hashchange", takeToken);
await takeToken();
for (;;) {
  connection.textContent = (await follow().catch(() => null)) ?? "Reconnecting…";
  await new Promise((resolve) => setTimeout(resolve, 2000));
}
