// Starts the browsers that are installed on this machine. The site needs no network, so they get none.
import { execFileSync } from "node:child_process";

import puppeteer from "puppeteer-core";

const find = (program) => execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();

export const launchers = {
  chromium: () =>
    puppeteer.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium"),
      pipe: true,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--no-first-run",
        "--no-proxy-server",
        // Going back must work when the browser has to load the page again.
        "--disable-features=BackForwardCache",
        // Chromium refuses to start its sandbox as root.
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    }),
  firefox: () =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? find("firefox-esr"),
      extraPrefsFirefox: {
        "browser.sessionhistory.max_total_viewers": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
      },
    }),
};
