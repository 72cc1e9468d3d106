// Prints the figures of docs/web.md. Usage, after scripts/test-web: node tests/web/measure.mjs
import { statSync } from "node:fs";
import { address, idle, launch } from "./browser.mjs";

function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  console.log(`${what}: median ${sorted[times.length >> 1]} ms, slowest ${sorted.at(-1)} ms, of ${times.length}`);
}

/** In the page: gives the time after the first frame in which an element's content has changed. */
function defineChanged() {
  window.changed = (isDone) =>
    new Promise((resolve) => {
      const watch = new MutationObserver(() => {
        if (!isDone()) return;
        watch.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      watch.observe(document, { childList: true, subtree: true });
    });
  window.loaded = Promise.all(
    ["#pendulum-status p", "#comparison td"].map((mark) => window.changed(() => document.querySelector(mark))),
  );
}

console.log(`size: ${(statSync(new URL(address)).size / 1e6).toFixed(2)} MB`);
const browser = await launch();
const loads = [];
let page;
for (let k = 0; k < 7; ++k) {
  await page?.context().close();
  page = await (await browser.newContext({ viewport: { width: 1360, height: 860 } })).newPage();
  await page.addInitScript(defineChanged);
  await page.goto(address);
  loads.push(await page.evaluate(() => window.loaded));
}
report(
  "until the pendulum swings",
  loads.map(([first]) => first),
);
report(
  "until the run to 600 is drawn",
  loads.map(([, whole]) => whole),
);

await page.click("#show-equations");
await idle(page);
const redraws = await page.evaluate(async () => {
  const slider = document.querySelector("[aria-label='rho, slider']");
  const status = document.getElementById("equations-status");
  const times = [];
  for (let k = 1; k <= 40; ++k) {
    const start = performance.now();
    const marks = [/^Finding/, /^The run/].map((words) =>
      window.changed(() => words.test(status.textContent) && status.firstChild !== before),
    );
    const before = status.firstChild;
    slider.value = 28 + k / 10;
    slider.dispatchEvent(new Event("input"));
    times.push((await Promise.all(marks)).map((time) => time - start));
  }
  return times;
});
report(
  "from Lorenz's slider to its curves",
  redraws.map(([curves]) => curves),
);
report(
  "and to their horizon",
  redraws.map(([, horizon]) => horizon),
);
await browser.close();
