// Calls the API. A refusal becomes an error with the service's own words, its `status` and its `problems`.
const PATIENCE_MS = 120_000;
// After this long, pressing a button again is taken as a new wish, and no longer as a repeat.
const REPEAT_MS = 600_000;

const failure = (message, details) => Object.assign(new Error(message), { problems: [], ...details });

export async function call(url, options) {
  const unanswered = () => {
    throw failure("The service cannot be reached.", { unanswered: true });
  };
  const response = await fetch(url, { method: "POST", signal: AbortSignal.timeout(PATIENCE_MS), ...options }).catch(unanswered);
  if (response.ok) return response.status === 204 ? {} : response.json().catch(unanswered);
  const { status } = response;
  const answer = await response.json().catch(() => ({}));
  if (status === 401) throw failure("This needs a sign-in with a token that may submit.", { status });
  // A proxy's error does not say whether the service got the request.
  throw failure(answer.detail ?? `The service answered ${status}.`, { status, problems: answer.errors ?? [], unanswered: status >= 500 && !answer.detail });
}

// The requests whose answers never came, with their keys. They outlast a reload where the browser allows storage.
let pending = [];

function remember(requests) {
  pending = requests.filter(({ at }) => Date.now() - at < REPEAT_MS).slice(-10);
  try {
    sessionStorage.setItem("pending", JSON.stringify(pending));
  } catch {
    // They are then kept only for as long as this page is.
  }
}

try {
  pending = JSON.parse(sessionStorage.getItem("pending")) ?? [];
} catch {
  // As above.
}

// Like `call`, but if the answer is lost, the same request has the same Idempotency-Key again, and so makes no more work.
export async function callOnce(url, options = {}) {
  const request = `${url} ${typeof options.body === "string" ? options.body : ""}`;
  const others = () => pending.filter((one) => one.request !== request);
  remember(pending);
  const key = pending.find((one) => one.request === request)?.key ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember([...others(), { request, key, at: Date.now() }]);
  try {
    const answer = await call(url, { ...options, headers: { ...options.headers, "Idempotency-Key": key } });
    remember(others());
    return answer;
  } catch (error) {
    // A service that failed may have stored the work first.
    if (error.status < 500) remember(others());
    throw error;
  }
}

export function signInLink() {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  return Object.assign(document.createElement("a"), { href: `/sign-in?${next}`, textContent: "Sign in" });
}
