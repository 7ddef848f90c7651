import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findProgram } from "../../canary/host.ts";
import { serve } from "./support.ts";

const PATIENCE = { timeout: 60_000 };
let browser = null;

/** Starts one browser for all the tests of a file. Each test gets a page with storage of its own. */
export function shareBrowser() {
  beforeAll(async () => {
    const executablePath = findProgram("chromium", process.env.PATH);
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser.close());
}

export const named = (within, role, name) => within.getByRole(role, { name, exact: true });
export const eventually = (read) => expect.poll(read, PATIENCE);

/** Waits until the element's text holds each of these, as a string or a pattern. */
export async function shows(locator, ...texts) {
  for (const text of texts) await eventually(() => locator.innerText()).toMatch(text);
}

/** Opens a page. Its test fails on any script error, and on any request that leaves its own server. */
export async function browse(url, place = "", options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  page.setDefaultTimeout(PATIENCE.timeout);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url.replace(/\/\?.*/, "")) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${url}#/${place}`);

  const dialog = page.getByRole("dialog");
  const press = (name, within = page) => named(within, "button", name).click();
  const fill = async (within, fields) => {
    for (const [label, value] of Object.entries(fields)) {
      const field = within.getByLabel(label, { exact: true });
      const isSelect = await field.evaluate(({ tagName }) => tagName === "SELECT");
      await (isSelect ? field.selectOption(value) : field.fill(value));
    }
  };
  return {
    ...{ page, url, dialog, press, fill },
    main: page.getByRole("main"),
    notice: page.getByRole("status"),
    go: (hash) => page.evaluate((to) => Object.assign(location, { hash: to }) && null, `#/${hash}`),
    region: (name) => named(page, "region", name),
    article: (name) => named(page, "article", name),
    /** Presses a button that opens a dialog, fills that in, and sends it. */
    async submit(name, fields = {}, within = page) {
      await press(name, within);
      await fill(dialog, fields);
      await dialog.locator("[type=submit]").click();
      await dialog.waitFor({ state: "detached" });
    },
    async comment(path, line, text) {
      await named(page, "button", `Comment on ${line} of ${path}`).last().click();
      await named(page, "textbox", `Your comment on ${line} of ${path}`).last().fill(text);
    },
  };
}

export async function visit(site, place = "", options = {}) {
  return browse(await serve(site), place, options);
}

export const optionsOf = (select) => select.locator("option:not([value=''])").allInnerTexts();
