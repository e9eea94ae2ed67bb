// Uses the generated site from disk, as a reader would. BROWSERS=chromium runs only that browser.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { launchers } from "./browsers.js";
import { FAULTY_LINE, generateSite } from "./fixture.js";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };
const PATIENCE_MS = 10_000;

const folder = generateSite();
const site = `${pathToFileURL(folder)}/site/`;
after(() => rmSync(folder, { recursive: true }));

let page;

/** Asserts that a function of the page comes to give `expected`. It may be loading meanwhile. */
async function eventually(expected, read, ...args) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return assert.deepEqual(await page.evaluate(read, ...args), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until the page has been drawn a few times, which lets scrolling and layout finish. */
const settle = () =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
  });

async function open(address, viewport = DESKTOP) {
  await page.setViewport(viewport);
  await page.goto(site + address);
  await settle();
}

const isAt = (address) =>
  eventually(address, () => document.readyState === "complete" && decodeURI(location.href.split("/site/")[1]));
const back = () => page.evaluate(() => void setTimeout(() => history.back()));
const hasFocus = (selector) => eventually(true, (it) => document.activeElement.matches(it), selector);
const isShown = (selector, shown = true) =>
  eventually(shown, (it) => document.querySelector(it).checkVisibility(), selector);

// These run in the page.
const topLine = () => {
  const below = document.querySelector("header").getBoundingClientRect().bottom;
  return document.elementFromPoint(innerWidth - 80, below + 20).closest("p")?.id;
};
const firstResult = () => document.querySelector("#site-results a code")?.textContent;
const isTargetInView = () => {
  const { top } = document.querySelector(":target").getBoundingClientRect();
  return top >= document.querySelector("header").getBoundingClientRect().bottom && top < innerHeight;
};

async function scrollToLine(number) {
  // The first round brings the neighbouring lines into view, which changes their heights.
  for (let round = 0; round < 2; round++) {
    await page.$eval(`#L${number}`, (line) => line.scrollIntoView());
    await settle();
  }
  await eventually(`L${number}`, topLine);
}

async function search(query) {
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await eventually(true, (it) => document.querySelector("#site-results h1")?.textContent.endsWith(`“${it}”`), query);
}

function positionTests() {
  for (const [viewport, line] of [[DESKTOP, 793], [DESKTOP, 1281], [PHONE, 793]]) {
    test(`going back returns to line ${line} at ${viewport.width} px`, async () => {
      await open("source-long.html", viewport);
      await scrollToLine(line);
      await page.click(`#L${line + 2} code a`);
      await isAt("instructions.html#allocate_registers");
      await back();
      await isAt("source-long.html");
      await settle();
      await eventually(`L${line}`, topLine);
    });
  }

  test("a jump within a listing, a search and a reload all keep the line", async () => {
    await open("source-long.html#L257");
    await eventually(true, isTargetInView);
    await scrollToLine(793);
    await page.click('#site-sidebar a[href="#L1594"]');
    await eventually(true, isTargetInView);
    await back();
    await eventually("L793", topLine);
    await search("vector");
    await page.keyboard.press("Escape");
    await eventually("L793", topLine);
    await page.reload();
    await settle();
    await eventually("L793", topLine);
  });
}

function drawerTests() {
  test("a tap beside the drawer closes it and reaches nothing beneath", async () => {
    await open("index.html", PHONE);
    const { y } = await page.$eval(".cards a", (card) => card.getBoundingClientRect().toJSON());
    assert.ok(await page.evaluate((y) => Boolean(document.elementFromPoint(350, y).closest("a")), y + 20));
    await page.click("#site-menu");
    await isShown("#site-sidebar");
    await page.mouse.click(350, y + 20);
    await isShown("#site-sidebar", false);
    await settle();
    await isAt("index.html");
    await page.mouse.click(350, y + 20);
    await isAt("language.html");
  });

  test("Escape closes the drawer, and a link in it leads to its section", async () => {
    await open("instructions.html", PHONE);
    await page.click("#site-menu");
    await page.focus("#site-sidebar a");
    await page.keyboard.press("Escape");
    await isShown("#site-sidebar", false);
    await hasFocus("#site-menu");
    await page.keyboard.press("Enter");
    await page.click('#site-sidebar a[href="#float"]');
    await isShown("#site-sidebar", false);
    await eventually(true, isTargetInView);
  });

  test("no page is wider than the window", async () => {
    const pages = readdirSync(`${folder}/site`).filter((name) => name.endsWith(".html"));
    const overflow = () => [document.documentElement, document.querySelector(".tabs")].map((it) => it.scrollWidth - it.clientWidth);
    for (const name of pages) {
      await open(name, PHONE);
      assert.deepEqual(await page.evaluate(overflow), [0, 0], name);
    }
  });
}

function searchTests() {
  test("the best result comes first", async () => {
    await open("index.html");
    for (const [query, best] of [
      ["error[expired-pointer]", "expired-pointer"],
      ["a.asm:5:9: error[type-mismatch]: `iinc` needs `integer`", "type-mismatch"],
      ["istore %1 42", "istore"],
      ['print (text %1 local "add") local', "print"],
      [".mark: again", ".mark:"],
      ["array", "vector"],
      ["arrays", "vector"],
      ["array length", "vlen"],
      ["substring", "textsub"],
      ["spawn", "process"],
      ["how to spawn", "process"],
      ["loop", "jump"],
      ["iota", "iota"],
      ["vpsuh", "vpush"],
      ["lsdir", "std::os::lsdir/1"],
      ["count_17", "count_17/0"],
      ["Żółw", "żółw/0"],
    ]) {
      const paste = (input, value) => Object.assign(input, { value }).dispatchEvent(new Event("input"));
      await page.$eval("#site-search input", paste, query);
      await eventually(true, (it) => document.querySelector("#site-results h1")?.textContent.includes(it), query);
      assert.equal(await page.evaluate(firstResult), best, query);
    }
  });

  test("abandoned searches leave nothing in the history", async () => {
    await open("index.html");
    await page.click('.tabs a[href="rules.html"]');
    await isAt("rules.html");
    await search("one");
    await page.keyboard.press("Escape");
    await search("x");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("y");
    await isAt("rules.html?search=y");
    await page.click('#site-sidebar a[href="#lints"]');
    await isAt("rules.html#lints");
    await eventually(true, isTargetInView);
    await back();
    await isAt("rules.html");
    await back();
    await isAt("index.html");
  });

  test("going back from a result shows the results, and then the page where it was", async () => {
    await open("rules.html");
    await page.evaluate(() => scrollTo(0, 2000));
    await search("vpush");
    await page.keyboard.press("Enter");
    await isAt("instructions.html#vpush");
    await back();
    await eventually("vpush", firstResult);
    await back();
    await isAt("rules.html");
    await eventually(2000, () => Math.round(scrollY));
  });

  test("a shared search opens with its results, and a user's markup stays text", async () => {
    await open("index.html?search=%3Cimg");
    await eventually("żółw/0", firstResult);
    await page.click("#site-results a");
    await isAt("file-計算.html#fn.żółw/0");
    await eventually(true, isTargetInView);
    await eventually(0, () => document.images.length);
  });
}

function keyboardTests() {
  test("the first Tab offers to skip to the content", async () => {
    await open("instructions.html");
    await page.keyboard.press("Tab");
    await hasFocus("#site-skip");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
    await hasFocus("main a");
  });

  test("the focus never hides behind the header", async () => {
    await open("instructions.html");
    const [hidden, next] = await page.$$("#vpush figure a");
    await next.focus();
    await hidden.evaluate((link) => scrollBy(0, link.getBoundingClientRect().top - 10));
    await page.keyboard.down("Shift");
    await page.keyboard.press("Tab");
    await page.keyboard.up("Shift");
    const isClear = (link) =>
      link === document.activeElement && link.getBoundingClientRect().top >= document.querySelector("header").offsetHeight;
    await eventually(true, isClear, hidden);
  });

  test("focusing the header does not scroll the page", async () => {
    await open("rules.html");
    await page.evaluate(() => scrollTo(0, 2000));
    await page.keyboard.press("/");
    await page.keyboard.press("Tab");
    await hasFocus("#site-theme");
    await settle();
    await eventually(2000, () => Math.round(scrollY));
  });

  test("the theme lasts through a reload", async () => {
    await open("index.html");
    const background = () => getComputedStyle(document.body).backgroundColor;
    const first = await page.evaluate(background);
    await page.click("#site-theme");
    await page.reload();
    assert.notEqual(await page.evaluate(background), first);
  });
}

function linkTests() {
  test("a file's count of errors leads to the first one", async () => {
    await open("file-faulty.html");
    await page.click(".caveat a");
    await isAt(`source-faulty.html#L${FAULTY_LINE}`);
    await settle();
    await eventually(true, isTargetInView);
  });

  test("an entry leads to its legend and its types, and a type to `any`", async () => {
    await open("instructions.html#vpush");
    await page.click("#vpush th a");
    await isAt("instructions.html#guide-use");
    await back();
    await isAt("instructions.html#vpush");
    await page.click("#vpush td a");
    await isAt("by-type.html#vector");
    await page.click('#vector a[href="#any"]');
    await isAt("by-type.html#any");
  });
}

for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(launchers)) {
  describe(name, () => {
    let browser;
    let errors;
    before(async () => (browser = await launchers[name]()));
    after(() => browser.close());
    beforeEach(async () => {
      errors = [];
      page = await browser.newPage();
      page.on("pageerror", (error) => errors.push(error.message));
    });
    afterEach(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });

    positionTests();
    drawerTests();
    searchTests();
    keyboardTests();
    linkTests();
  });
}
