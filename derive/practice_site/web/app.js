// The way to each view. The address `#2/7` is problem 2, variant 7.

import { Checker } from "./checker.js";
import { element, find, messageOf, paragraph } from "./dom.js";
import { offerAllTyping, showEarlierTyping, showProgress } from "./home.js";
import { keepForOffline, reloadIfOutdated } from "./offline.js";
import { startAnswer, startHints } from "./part.js";
import { allTyping, carryOver, currentVariant, noteOpened } from "./saved.js";
import { hasUnsaved, storageEvents } from "./storage.js";
import { startWorking } from "./working.js";

/** @type {Site} */
const site = JSON.parse(element(document, "#site").textContent ?? "");
const home = element(document, "#home");
const earlier = element(document, "#earlier");
const view = element(document, "#problem");
const siteTitle = document.title;
/** The open problem's answers and working. */
let live = /** @type {Live[]} */ ([]);
let hasFailedToLoad = false;

const checker = Object.keys(site.runtime).length ? new Checker(site, showStatus) : null;
document.body.classList.toggle("no-checker", !checker);
element(document, "#not-started").hidden = true;
element(document, "#retry").onclick = () => {
  reloadIfOutdated();
  checker?.load();
};
if (!checker) keepForOffline();
offerAllTyping(site);
storageEvents.addEventListener("refused", () => {
  element(document, "#not-kept").hidden = false;
});
addEventListener("beforeunload", (event) => {
  if (hasUnsaved() && allTyping(site).length) event.preventDefault();
});

await carryOver(site);
storageEvents.addEventListener("change", refresh);
// A changed answer may change the mark of a later part that follows from it.
view.onchange = view.onsubmit = () => {
  for (const each of live) each.check();
};
// Opening the open page again would give Back a step that leads nowhere.
element(document, "nav").onclick = (event) => {
  if (/** @type {Element} */ (event.target).closest("[aria-current]")) event.preventDefault();
};
window.onhashchange = async () => {
  await route();
  scrollTo(0, 0);
  const shown = [home, earlier, view].find((section) => !section.hidden);
  shown?.querySelector("h2")?.focus({ preventScroll: true });
};
route();

/** A republished site may have moved the problem that this step of the history showed. */
function followMovedProblem() {
  const [number, asked] = location.hash.slice(1).split("/").map(Number);
  const numbers = history.state?.numbers;
  const named = site.problems.find((each) => each.number === number);
  if (named?.variants[asked - 1]?.numbers === numbers) return;
  for (const problem of site.problems) {
    const index = problem.variants.findIndex((each) => each.numbers === numbers);
    if (index >= 0) return history.replaceState(null, "", `#${problem.number}/${index + 1}`);
  }
}

async function route() {
  followMovedProblem();
  const address = location.hash;
  const [number, asked] = address.slice(1).split("/").map(Number);
  const problem = site.problems.find((each) => each.number === number);
  const shown = problem ? view : address === "#earlier" ? earlier : home;
  showTab(problem ? `#${number}` : shown === earlier ? address : "#");
  if (problem) {
    const position = problem.variants[asked - 1] ? asked : currentVariant(problem);
    // So that Back returns to this variant, and not to whichever was open last.
    const exact = `#${number}/${position}`;
    history.replaceState({ numbers: problem.variants[position - 1].numbers }, "", exact);
    const variant = await fetchVariant(problem.variants[position - 1].name).catch(messageOf);
    if (location.hash !== exact) return; // the student has moved on
    if (typeof variant === "string") {
      const cause = `This problem could not be loaded: ${variant}. Reload when you are online.`;
      view.replaceChildren(paragraph(cause));
      live = [];
    } else showProblem(problem, position, variant);
  } else {
    document.title = siteTitle;
    live = [];
  }
  for (const section of [home, earlier, view]) section.hidden = section !== shown;
  showEarlierTyping(earlier, site);
  refresh();
}

/**
 * @param {string} name
 * @returns {Promise<Variant>}
 */
async function fetchVariant(name) {
  const response = await fetch(`problems/${name}.json`);
  if (!response.ok) throw Error(`the server answered ${response.status}`);
  return response.json();
}

/** @param {string} address */
function showTab(address) {
  const tabs = element(document, "nav");
  for (const link of tabs.querySelectorAll("a")) {
    link.ariaCurrent = link.getAttribute("href") === address ? "page" : null;
    if (link.ariaCurrent)
      tabs.scrollLeft = link.offsetLeft - (tabs.clientWidth - link.offsetWidth) / 2;
  }
}

function refresh() {
  for (const each of live) each.refresh();
  if (!home.hidden) showProgress(home, site, Boolean(checker));
  if (view.hidden) showEarlierTyping(earlier, site);
}

/**
 * @param {Listing} problem
 * @param {number} position
 * @param {Variant} variant
 */
function showProblem(problem, position, { html, hints, key }) {
  const variant = problem.variants[position - 1];
  view.innerHTML = html;
  document.title = `Problem ${problem.number} · ${siteTitle}`;
  const heading = element(view, "h2").textContent;
  noteOpened(variant, problem.variants.length > 1 ? `${heading}, variant ${position}` : heading);

  live = [];
  for (const [label, steps] of Object.entries(hints)) {
    const part = element(view, `#part-${label}`);
    const form = part.querySelector("form");
    const mark =
      checker &&
      ((/** @type {Record<string, Filled>} */ answers) =>
        checker.ask({ task: "answer", key, label, answers }));
    if (form) live.push(startAnswer(form, variant, label, mark));
    startHints(part, steps, `${variant.name} hints ${variant.parts[label]}`);
  }
  const panel = view.querySelector("aside");
  const markWork =
    checker && ((/** @type {string} */ work) => checker.ask({ task: "work", key, work }));
  if (panel) live.push(startWorking(panel, variant.name, markWork, key));
  for (const each of live) each.check();
  checker?.prepare(key);
}

/** @param {import("./checker.js").Status} status */
function showStatus(status) {
  const line = element(document, "#status");
  if (status.state === "loading") find(line, "progress", HTMLProgressElement).value = status.share;
  if (line.dataset.state === status.state) return;
  line.dataset.state = status.state;
  if (status.state === "ready") checker?.idle().then(keepForOffline);
  element(line, "[role=status]").textContent =
    status.state === "unavailable"
      ? `The checker could not be loaded: ${status.reason}. The problems and solutions still work.`
      : { loading: "Loading the checker…", ready: "✓ Checker ready" }[status.state];
  // A restart after a check that ran too long must not run that check again.
  if (hasFailedToLoad) queueMicrotask(() => live.map((each) => each.retry()));
  hasFailedToLoad = status.state === "unavailable";
}
