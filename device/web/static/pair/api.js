// The routes of docs/api.md.

export const API = "/api/v1";
const PATIENCE_MS = 10_000;
const NO_ANSWER = "The referee did not answer. Check that it is switched on, and on the same network.";

/** A failure whose message is fit to show. `status` is HTTP's, or 0 if there was no answer. */
export class Refusal extends Error {
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

/** Fires "done" after each request that changed something. */
export const requests = new EventTarget();

async function send(path, request) {
  function unanswered() {
    throw request.signal?.reason?.name === "AbortError" ? new Refusal("That is cancelled.") : new Refusal(NO_ANSWER, 0);
  }
  const response = await fetch(API + path, request).catch(unanswered);
  if (response.status === 401) location.reload(); // To an unpaired browser, this same address is the pairing page.
  const answer = await response.json().catch(response.ok ? unanswered : () => ({})); // It may be cut off part way.
  if (!response.ok) throw new Refusal(answer.error ?? `The referee could not do that (${response.status}).`, response.status);
  if (request.method !== "GET") requests.dispatchEvent(new Event("done"));
  return answer;
}

const asJson = (body) => body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };

export const ask = (method, path, body) => send(path, { method, signal: AbortSignal.timeout(PATIENCE_MS), ...asJson(body) });

/** These two have no time limit, since a check-up, an erasure or an upload can take minutes. */
export const askPatiently = (method, path, body) => send(path, { method, ...asJson(body) });
export const upload = (method, path, file, type, signal) => send(path, { method, signal, headers: { "Content-Type": type }, body: file });

export const get = (path) => ask("GET", path);
export const post = (path, body = {}) => ask("POST", path, body);
export const put = (path, body) => ask("PUT", path, body);
