// Keeps the reader's position in the history entry, to return to it after a link or a search.
//
// The browser remembers a position in pixels. That is wrong for a listing, where the height of the
// lines that are out of view is only an estimate, so a position here is relative to an element.
/* global attempt, byId */
/* exported savePosition, restorePosition */

/** @typedef {{id: string, top: number}} Position An element, and its distance from the top of the window. */

/** @param {Element} element */
function isBelowHeader(element) {
  return element.getBoundingClientRect().bottom > byId("site-search").getBoundingClientRect().bottom;
}

/** The first visible line of a listing, if the page has one. */
function firstVisibleLine() {
  // The group is found first, since measuring a line makes the browser lay out its whole group.
  const group = [...document.querySelectorAll(".listing > div")].find(isBelowHeader);
  return group && [...group.querySelectorAll("p")].find(isBelowHeader);
}

function savePosition() {
  if (byId("site-page").hidden) return;
  const anchor = firstVisibleLine() ?? byId("site-page");
  /** @type {Position} */
  const position = { id: anchor.id, top: anchor.getBoundingClientRect().top };
  attempt(() => history.replaceState({ ...history.state, position }, ""));
}

/**
 * Gives the groups round a line their real heights now. Later, that would move the line.
 * @param {Element} line
 */
function layOutAround(line) {
  const group = line.closest(".listing > div");
  for (const near of [group?.previousElementSibling, group, group?.nextElementSibling]) {
    if (near instanceof HTMLElement) near.style.contentVisibility = "visible";
  }
}

/** Scrolls to the saved position, or else to what the address points at. */
function restorePosition() {
  /** @type {Position | undefined} */
  const position = history.state?.position;
  const id = position?.id ?? attempt(() => decodeURIComponent(location.hash.slice(1)));
  const anchor = id && document.getElementById(id);
  if (!anchor) return;
  layOutAround(anchor);
  anchor.scrollIntoView();
  if (position) scrollBy(0, anchor.getBoundingClientRect().top - position.top);
}

addEventListener("DOMContentLoaded", () => {
  if (!document.querySelector(".listing")) return;
  history.scrollRestoration = "manual";
  addEventListener("scrollend", savePosition);
  addEventListener("click", savePosition, true);
  addEventListener("popstate", restorePosition);
  restorePosition();
});
