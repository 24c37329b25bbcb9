// Requests to the panel's own server.

export class Failure extends Error {
  constructor({ code, message, hint, made_no_changes: madeNoChanges }) {
    super(PLAIN_WORDS[code] ?? message);
    Object.assign(this, { code, madeNoChanges, hint: code in PLAIN_WORDS ? null : hint });
  }
}

// The editor's own messages for these are written for an agent.
const PLAIN_WORDS = {
  editor_busy: "The editor is busy, so nothing was done. Try again once it is free.",
  playing: "The game is playing in the editor. Stop it first.",
};

/** The key comes in the address, and is taken out of it so that a screenshot or a bookmark does not hold it. */
export function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  sessionStorage.setItem("key", key);
  history.replaceState(null, "", location.pathname);
}

async function request(path, options) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(sessionStorage.getItem("key"))}` };
  let response, data;
  try {
    response = await fetch(`api/${path}`, { ...options, headers });
    data = await response.json();
  } catch {
    throw new Failure({ code: "no_panel", message: "The panel's program did not answer." });
  }
  if (data.error) throw new Failure(response.status === 401 ? { ...data.error, code: "no_key" } : data.error);
  return data;
}

export const get = (name, query = {}) => request(`${name}?${new URLSearchParams(query)}`);

export async function post(name, body) {
  try {
    return await request(name, { method: "POST", body: JSON.stringify(body) });
  } finally {
    if (name !== "preview") dispatchEvent(new Event("acted"));
  }
}
