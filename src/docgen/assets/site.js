// The theme, the contents drawer and search. Every page can be read without this.
"use strict";

const MOST_RESULTS = 100;
const STEM_LENGTH = 6;
const SHORTEST_SLIP = 4;
const root = document.documentElement;

// Browsers may refuse storage and history to a page that is opened from a folder.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

// Before the first paint, so that the other theme does not flash.
root.dataset.theme = attempt(() => localStorage.getItem("viua-theme")) ?? "";

function setUpTheme() {
  document.getElementById("site-theme").addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
    attempt(() => localStorage.setItem("viua-theme", root.dataset.theme));
  });
}

function setUpNavigation() {
  const menu = document.getElementById("site-menu");
  const sidebar = document.getElementById("site-sidebar");
  const markPlace = () => {
    sidebar.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const link = location.hash && [...sidebar.children].find((a) => a.href.endsWith(location.hash));
    if (!link) return;
    link.setAttribute("aria-current", "location");
    const top = link.offsetTop - sidebar.scrollTop;
    if (top < 0 || top > sidebar.clientHeight - link.offsetHeight) {
      sidebar.scrollTop = link.offsetTop - sidebar.clientHeight / 3;
    }
  };
  document.addEventListener("click", (event) => {
    const opens = menu.contains(event.target) && menu.getAttribute("aria-expanded") !== "true";
    menu.setAttribute("aria-expanded", opens);
    if (opens) markPlace();
  });
  addEventListener("hashchange", markPlace);
  markPlace();
  const page = location.pathname.split("/").pop() || "index.html";
  for (const tab of document.querySelectorAll(".tabs a")) {
    if (tab.getAttribute("href") === page) tab.setAttribute("aria-current", "page");
  }
}

// Whether the words are equal once each has lost at most one letter.
function isSlip(typed, name) {
  if (typed.length < SHORTEST_SLIP || Math.abs(typed.length - name.length) > 1) return false;
  const variants = (word) => [word, ...word.split("").map((_, at) => word.slice(0, at) + word.slice(at + 1))];
  const meant = variants(name);
  return variants(typed).some((variant) => meant.includes(variant));
}

// Lower is better, and -1 is no match.
function rank([name, kind, , summary, more], query) {
  const lower = name.toLowerCase();
  const bare = lower.replace(/^.*::|\/\d*$/g, "");
  const text = `${lower} ${kind} ${summary} ${more}`.toLowerCase();
  const words = query.split(/\s+/);
  return [
    lower === query || bare === query,
    lower.startsWith(query) || bare.startsWith(query),
    words.every((word) => lower.includes(word)),
    words.every((word) => text.includes(word)),
    // Mnemonics abbreviate, so `concatenate` should find `textconcat`.
    words.every((word) => lower.includes(word.slice(0, STEM_LENGTH))),
    isSlip(query, bare),
  ].indexOf(true);
}

// Names and comments come from users' files, so they only ever become text nodes.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function resultsFor(query) {
  const found = window.searchIndex
    .map((item) => ({ item, rank: rank(item, query.toLowerCase()) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.item[0].length - b.item[0].length);
  const links = found.slice(0, MOST_RESULTS).map(({ item: [name, kind, href, summary] }) => {
    const prose = summary.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
    const link = element("a", element("code", name), element("small", kind), element("span", ...prose));
    return Object.assign(link, { href });
  });
  const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
  const shown = found.length > links.length ? [element("p", `These are the best ${links.length}.`)] : [];
  return [element("h1", `${count} for “${query}”`), ...links, ...shown];
}

function setUpSearch() {
  const form = document.getElementById("site-search");
  const input = form.elements.search;
  const results = document.getElementById("site-results");
  const main = document.querySelector("main");
  let index;
  // Unknown on a page that was opened at its search.
  let readingAt;
  const loadIndex = () =>
    (index ??= new Promise((onload) => {
      document.head.append(Object.assign(element("script"), { src: "search-index.js", onload }));
    }));

  async function show() {
    if (input.value.trim()) await loadIndex();
    const query = input.value.trim();
    if (!query && results.hidden) return;
    results.replaceChildren(...(query ? resultsFor(query) : []));
    results.hidden = !query;
    main.hidden = Boolean(query);
    scrollTo(0, query ? 0 : (readingAt ?? 0));
    if (!query && readingAt === undefined) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }

  // The address holds the query, so that a search can be shared and come back to.
  function search(query) {
    if (results.hidden) readingAt = scrollY;
    input.value = query;
    const url = new URL(location.href);
    const method = url.searchParams.has("search") || !query ? "replaceState" : "pushState";
    url.search = query ? new URLSearchParams({ search: query }) : "";
    attempt(() => history[method](null, "", url));
    return show();
  }

  function showAddress() {
    input.value = new URLSearchParams(location.search).get("search") ?? "";
    show();
  }

  input.addEventListener("focus", loadIndex);
  input.addEventListener("input", () => search(input.value));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await show();
    results.querySelector("a")?.click();
  });
  document.getElementById("site-sidebar").addEventListener("click", () => input.value && search(""));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      search("");
      input.blur();
    } else if (step && !results.hidden) {
      const stops = [input, ...results.querySelectorAll("a")];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
      event.preventDefault();
    } else if (["/", "s"].includes(event.key) && document.activeElement !== input) {
      input.focus();
      input.select();
      event.preventDefault();
    }
  });
  addEventListener("popstate", showAddress);
  showAddress();
}

addEventListener("DOMContentLoaded", () => {
  setUpTheme();
  setUpNavigation();
  setUpSearch();
});
