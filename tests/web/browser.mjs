// The built page in headless Chromium, opened from the disk, and what a user does with it.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";

export const root = new URL("../../", import.meta.url);
export const address = new URL("build/web/pendula.html", root).href;
export const read = (path) => readFileSync(new URL(path, root), "utf8");

export function launch() {
  const { chromium } = createRequire(new URL("bindings/web/", root))("playwright-core");
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

export const linkTo = (work) => `#work=${gzipSync(JSON.stringify(work)).toString("base64url")}`;
export const modelLink = (text, more = {}) => linkTo({ version: 1, view: "equations", equations: { text, ...more } });

export async function idle(page) {
  await page.waitForFunction(() => document.body.ariaBusy === "false", null, { polling: 20 });
}

/** With storage of its own. The test fails if the page throws, or asks for anything but itself. */
export async function open(browser, test, hash = "", options = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const complaints = [];
  context.on("weberror", (error) => complaints.push(String(error.error())));
  context.on(
    "request",
    (request) => /^(blob|data):|pendula\.html/.test(request.url()) || complaints.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(complaints, []);
  });
  const page = await context.newPage();
  await page.goto(address + hash);
  await idle(page);
  return page;
}

export async function enter(page, field, text) {
  const input = field.startsWith("#") ? page.locator(field) : page.getByRole("textbox", { name: field, exact: true });
  await input.fill(text);
  await input.blur();
  await idle(page);
}

export async function click(page, selector, options) {
  await page.click(selector, options);
  await idle(page);
}

export async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      document.getElementById("tables").replaceChildren();
      return transfer;
    },
    [name, [...Buffer.from(bytes)]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.waitForSelector("#tables li, #notices p");
  await idle(page);
}

export async function saved(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await download.path());
}

/** The rows of a CSV text, each by its headings. */
export function records(text) {
  const [headings, ...rows] = String(text)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(row.map((cell, j) => [headings[j], Number(cell)])));
}

/** The texts of the table cells inside an element, by rows. */
export function cells(page, selector) {
  return page.$$eval(`${selector} tr:has(td)`, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
}

export const finals = async (page) => Object.fromEntries(await cells(page, "#summary"));
export const modelText = (page) => page.$$eval(".cm-line", (lines) => lines.map((line) => line.textContent).join("\n"));

export function near(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Where a figure has a colour, as the count of those pixels and their mean place on the canvas. */
export function painted(page, figure, colour) {
  return page.$eval(
    `${figure} canvas`,
    (canvas, colour) => {
      const legendHeight = 24;
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let [count, x, y] = [0, 0, 0];
      for (let k = legendHeight * width; k < data.length / 4; ++k) {
        if (colour.every((part, j) => Math.abs(data[4 * k + j] - part) < 12))
          [count, x, y] = [count + 1, x + (k % width), y + Math.floor(k / width)];
      }
      return { count, x: x / count, y: y / count };
    },
    colour,
  );
}
export const [blue, sky, grey] = [
  [0x00, 0x72, 0xb2],
  [0x56, 0xb4, 0xe9],
  [0xb9, 0xbe, 0xc6],
];
