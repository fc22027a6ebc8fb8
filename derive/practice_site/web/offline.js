// The page's side of service-worker.js. A republished site takes over when no student is typing.

import { element } from "./dom.js";
import { hasUnsaved } from "./storage.js";

/** @type {Site} */
const { edition } = JSON.parse(element(document, "#site").textContent ?? "");
const workers = /** @type {ServiceWorkerContainer | undefined} */ (navigator.serviceWorker);
let isUntouched = true;
let isOutdated = false;

for (const touch of ["keydown", "pointerdown", "input"]) {
  addEventListener(touch, () => (isUntouched = false), { capture: true, once: true });
}
addEventListener("hashchange", reloadIfOutdated);
workers?.addEventListener("message", noteOutdated);
workers?.addEventListener("controllerchange", askIfOutdated);
askIfOutdated();

/** Call it once the checker is loaded and idle, or the browser would download that twice at once. */
export function keepForOffline() {
  // A browser that refuses merely downloads the site again on the next visit.
  workers?.register("service-worker.js", { updateViaCache: "none" }).catch(() => {});
}

export function reloadIfOutdated() {
  if (isOutdated && !hasUnsaved()) location.reload();
}

function askIfOutdated() {
  workers?.controller?.postMessage(edition);
}

function noteOutdated() {
  isOutdated = true;
  if (isUntouched) reloadIfOutdated();
}
