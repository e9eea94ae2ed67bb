// The search box and its results, which take the place of the page.
//
// An open search is one entry in the history, with its query in the address, so that it can be
// shared and come back to. Closing the search removes that entry.
/* global attempt, byId, findItems, restorePosition, savePosition */

/** @typedef {{searchIndex: Item[], searchKeywords: Map<string, string[]>}} Index What search-index.js defines. */

const MOST_RESULTS = 100;

/**
 * Names and comments come from users' files, so they only ever become text nodes.
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @type {Promise<Index> | undefined} */
let loadedIndex;

function loadIndex() {
  return (loadedIndex ??= new Promise((resolve) => {
    const onload = () => resolve(/** @type {Window & typeof globalThis & Index} */ (window));
    document.head.append(Object.assign(element("script"), { src: "search-index.js", onload }));
  }));
}

/**
 * @param {string} query
 * @param {Index} index
 */
function renderResults(query, index) {
  const found = findItems(query, index.searchIndex, index.searchKeywords);
  const links = found.slice(0, MOST_RESULTS).map(([name, kind, href, summary]) => {
    const prose = summary.split("`").map((part, at) => (at % 2 ? element("code", part) : part));
    const link = element("a", element("code", name), element("small", kind), element("span", ...prose));
    return Object.assign(link, { href });
  });
  const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
  const cut = found.length > links.length ? [element("p", `These are the best ${links.length}.`)] : [];
  return [element("h1", `${count} for “${query}”`), ...links, ...cut];
}

function queryInAddress() {
  return new URLSearchParams(location.search).get("search") ?? "";
}

/**
 * Makes the history agree with a query, which is empty to close the search.
 * @param {string} query
 */
async function recordQuery(query) {
  if (query === queryInAddress()) return;
  const url = new URL(location.href);
  url.search = query && String(new URLSearchParams({ search: query }));
  if (!queryInAddress()) {
    savePosition();
    attempt(() => history.pushState({ ...history.state, searchedFrom: url.hash }, "", url));
  } else if (!query && history.state?.searchedFrom === url.hash) {
    // The entry before this one is the same page without the search.
    history.back();
    // The browser scrolls only after the event, which would undo whatever we did during it.
    await new Promise((resolve) => addEventListener("popstate", () => setTimeout(resolve), { once: true }));
  } else {
    attempt(() => history.replaceState(history.state, "", url));
  }
}

function setUpSearch() {
  const form = byId("site-search");
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const results = byId("site-results");
  /** Going back takes time, so changes to the history wait for each other. */
  let recorded = Promise.resolve();
  let changesPending = 0;

  async function show() {
    const index = input.value.trim() ? await loadIndex() : undefined;
    const query = input.value.trim();
    if (!query && results.hidden) return;
    results.replaceChildren(...(query && index ? renderResults(query, index) : []));
    results.hidden = !query;
    byId("site-page").hidden = Boolean(query);
    scrollTo(0, 0);
    if (!query) restorePosition();
  }

  function update() {
    changesPending += 1;
    recorded = recorded.then(async () => {
      await recordQuery(input.value.trim());
      changesPending -= 1;
    });
    return recorded.then(show);
  }

  function close() {
    input.value = "";
    return update();
  }

  function showAddress() {
    // Otherwise the move is our own, and the user may have typed since.
    if (changesPending > 0) return;
    input.value = queryInAddress();
    show();
  }

  input.addEventListener("focus", loadIndex);
  input.addEventListener("input", update);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await update();
    results.querySelector("a")?.click();
  });
  byId("site-sidebar").addEventListener("click", async (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || results.hidden || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await close();
    link.click();
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      input.blur();
      close();
    } else if (step && !results.hidden) {
      const stops = [input, ...results.querySelectorAll("a")];
      stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
      event.preventDefault();
    } else if (["/", "s"].includes(event.key) && document.activeElement !== input) {
      input.focus({ preventScroll: true });
      input.select();
      event.preventDefault();
    }
  });
  addEventListener("popstate", showAddress);
  showAddress();
}

addEventListener("DOMContentLoaded", setUpSearch);
