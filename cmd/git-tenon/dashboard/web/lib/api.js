// Talking to the server.

// The sign-in redirect brings the key that the API wants beside the cookie.
if (location.hash.startsWith("#key=")) {
  localStorage.setItem("key", location.hash.slice("#key=".length));
  history.replaceState(null, "", "#/");
}

/** Refusal is the engine's no, with the way on. */
export class Refusal extends Error {
  /** @param {Fault} fault @param {Blocker[]} blockers */
  constructor(fault, blockers = []) {
    super(fault.message);
    this.code = fault.code;
    this.hint = fault.hint;
    this.blockers = blockers;
  }
}

/** @param {string} path @param {RequestInit} init */
async function call(path, init) {
  const headers = { "X-Tenon-Key": localStorage.getItem("key") ?? "", "Content-Type": "application/json" };
  const answer = await fetch(`/api/${path}`, { ...init, headers }).then((response) => response.json()).catch(() => {
    throw new Refusal({ code: "offline", message: "The dashboard has stopped", hint: "git tenon dashboard" });
  });
  if (answer?.error?.code) throw new Refusal(answer.error, answer.blockers);
  return answer;
}

/** @param {string} path @param {Record<string, string | number>} params @param {AbortSignal} [signal] @returns {Promise<any>} */
export function get(path, params = {}, signal) {
  const query = new URLSearchParams(Object.entries(params).map(([name, value]) => [name, String(value)]));
  return call(`${path}?${query}`, { signal });
}

/** @param {string} path @param {object} body @returns {Promise<any>} */
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

/** Anything but a refusal is a bug in the page, and is thrown on. @param {unknown} error */
export function refusalOf(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
