// Calls to Orrin. The token goes in a header: a cookie would go to every port on this host.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * A link brings its key in the fragment, which a browser never sends to a server.
 * Only a key that works replaces the one in use. Returns whether one was refused.
 */
export async function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token") && !given.has("code")) return false;
  history.replaceState(null, "", location.pathname);
  const launch = () => request("POST", "launch", { code: given.get("code") }).then((r) => r.json());
  try {
    const token = given.get("token") ?? (await launch());
    const { ok } = await fetch("api/overview", { headers: { Authorization: `Bearer ${token}` } });
    if (ok) localStorage.setItem("token", token);
    return !ok;
  } catch {
    return true;
  }
}

export async function request(method, path, body, signal) {
  const response = await fetch(path, {
    method,
    signal,
    body: body && JSON.stringify(body),
    headers: {
      Authorization: `Bearer ${localStorage.getItem("token")}`,
      "Content-Type": "application/json",
    },
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Refusal(response.status, detail[0]?.msg ?? detail);
}

export const query = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value));

export const send = async (method, route, body) =>
  (await request(method, `api/${route}`, body)).json();

export const get = (route, values = {}) => send("GET", `${route}?${query(values)}`);

export function explain(error) {
  if (!(error instanceof Refusal)) return "Orrin is not answering. Try again when it is back.";
  return error.message[0].toUpperCase() + error.message.slice(1);
}
