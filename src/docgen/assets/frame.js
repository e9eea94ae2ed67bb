// What surrounds each page: the theme, the tabs, the contents and the skip link.
// The scripts of this folder are joined into site.js. Every page can be read without them.
/* exported attempt, byId */
"use strict";

/**
 * Browsers may refuse storage and history to a page that is opened from a folder.
 * @template T
 * @param {() => T} action
 * @returns {T | null} null if the action threw
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/**
 * An element that every page has.
 * @param {string} id
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

function setUpTheme() {
  const settings = document.documentElement.dataset;
  byId("site-theme").addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (settings.theme || preferred) === "dark" ? "light" : "dark";
    settings.theme = theme;
    attempt(() => localStorage.setItem("viua-theme", theme));
  });
}

function markCurrentTab() {
  const page = location.pathname.split("/").pop() || "index.html";
  for (const tab of document.querySelectorAll(".tabs a")) {
    if (tab.getAttribute("href") === page) tab.setAttribute("aria-current", "page");
  }
}

function markCurrentSection() {
  const sidebar = byId("site-sidebar");
  sidebar.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = location.hash && [...sidebar.querySelectorAll("a")].find((a) => a.hash === location.hash);
  if (!link) return;
  link.setAttribute("aria-current", "location");
  const top = link.offsetTop - sidebar.scrollTop;
  if (top < 0 || top > sidebar.clientHeight - link.offsetHeight) {
    sidebar.scrollTop = link.offsetTop - sidebar.clientHeight / 3;
  }
}

/** On a narrow screen the contents are a drawer that covers the page. */
function setUpDrawer() {
  const menu = byId("site-menu");
  const isOpen = () => menu.getAttribute("aria-expanded") === "true";

  /** @param {boolean} open */
  function setOpen(open) {
    menu.setAttribute("aria-expanded", String(open));
    // Neither a tap nor the Tab key may reach the dimmed page.
    byId("site-content").inert = open;
    if (open) markCurrentSection();
  }

  // In the capture phase, so that the page is live again before a link in the drawer is followed.
  addEventListener("click", (event) => setOpen(event.composedPath().includes(menu) && !isOpen()), true);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !isOpen()) return;
      setOpen(false);
      menu.focus();
      event.stopPropagation();
    },
    true,
  );
  byId("site-search").addEventListener("input", () => setOpen(false));
  // A wider window has no button, and shows the contents beside the page.
  addEventListener("resize", () => menu.offsetParent || setOpen(false));
}

/** Moves the focus without a navigation, which would add a step to the history. */
function setUpSkipLink() {
  byId("site-skip").addEventListener("click", (event) => {
    event.preventDefault();
    byId("site-content").focus();
  });
}

// Before the first paint, so that the other theme does not flash.
document.documentElement.dataset.theme = attempt(() => localStorage.getItem("viua-theme")) ?? "";

addEventListener("hashchange", markCurrentSection);
addEventListener("DOMContentLoaded", () => {
  setUpTheme();
  setUpDrawer();
  setUpSkipLink();
  markCurrentTab();
  markCurrentSection();
});
