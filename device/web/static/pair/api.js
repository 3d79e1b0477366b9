// The routes of docs/api.md.

export const API = "/api/v1";
const PATIENCE_MS = 10_000;

/** A failure whose message is fit to show. */
export class Refusal extends Error {}

export async function ask(method, path, body) {
  const request = { method, signal: AbortSignal.timeout(PATIENCE_MS) };
  if (body) Object.assign(request, { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  const response = await fetch(API + path, request).catch(() => {
    throw new Refusal("The referee did not answer. Check that it is switched on, and on the same network.");
  });
  if (response.status === 401) location.reload(); // Unpaired, this same address is the pairing page.
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(answer.error ?? `The referee could not do that (${response.status}).`);
  return answer;
}

export const get = (path) => ask("GET", path);
export const post = (path, body = {}) => ask("POST", path, body);
export const put = (path, body) => ask("PUT", path, body);
