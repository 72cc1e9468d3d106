import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  address,
  click,
  drop,
  enter,
  finals,
  idle,
  launch,
  linkTo,
  modelLink,
  modelText,
  near,
  open,
  read,
  saved,
} from "./browser.mjs";

const browser = await launch();
after(() => browser.close());
const mine = "k = 3; x' = k; x(0) = 0; t_end = 1";

async function visit(page, hash = "") {
  await page.goto("about:blank");
  await page.goto(address + hash);
  await idle(page);
}

test("the released links open", async (t) => {
  for (const { link, shows } of JSON.parse(read("tests/compat/page_links.json"))) {
    const page = await open(browser, t, link);
    const text = await page.innerText("main:not([hidden])");
    for (const words of shows) assert.ok(text.includes(words), `${words} is not in ${text}`);
  }
});

test("work survives a reload, and a link carries only its own view to another browser", async (t) => {
  const page = await open(browser, t, modelLink(mine));
  await enter(page, "k", "5");
  await click(page, "#show-lu");
  await enter(page, "#lu-A", "[42]");
  await page.reload();
  await idle(page);
  assert.equal(await page.inputValue("#lu-A"), "[42]");
  await click(page, "#show-equations");
  near((await finals(page)).x, 5, 1e-9);
  await page.click("#show-share");
  await page.waitForSelector("#share[open]");

  const other = await open(browser, t, linkTo({ version: 1, view: "lu" }));
  await other.click("#show-share");
  await other.fill("#their-link", (await page.inputValue("#link")).replace(/^.*#/, "file:///elsewhere.html#"));
  await other.click("#open-link");
  await other.waitForSelector("#summary td");
  near((await finals(other)).x, 5, 1e-9);
  assert.notEqual(await other.inputValue("#lu-A"), "[42]");
});

test("what a link or an example replaces can be had again", async (t) => {
  const page = await open(browser, t, modelLink(mine, { name: "mine" }));
  for (const replace of [
    () => visit(page, modelLink("y' = 1; y(0) = 0")),
    () => page.selectOption("#examples", "ball.ode"),
  ]) {
    await replace();
    const own = await page.evaluate(() => Object.values(localStorage).filter((json) => json.includes('"mine"')).length);
    assert.equal(own, 1);
    await page.click("#show-earlier");
    await page.click("#earlier-list li:has-text('mine') button");
    assert.equal(await modelText(page), mine);
    await page.evaluate(() => localStorage.clear());
  }
});

test("a damaged or too new link is refused, and the work stays", async (t) => {
  const page = await open(browser, t, modelLink(mine));
  const whole = modelLink("y' = 1; y(0) = 0");
  for (const [hash, reason] of [
    [whole.slice(0, -4), /damaged/],
    [whole.slice(0, 40) + (whole[40] === "A" ? "B" : "A") + whole.slice(41), /damaged/],
    ["#work=%%%", /damaged/],
    [modelLink(7), /damaged/],
    [linkTo({ version: 2, view: "sweep" }), /newer/],
  ]) {
    await visit(page, hash);
    assert.match(await page.textContent("#notices"), reason);
    assert.equal(await modelText(page), mine);
  }
});

test("damaged or too new storage is told of, and kept", async (t) => {
  const page = await open(browser, t, modelLink(mine));
  for (const [json, reason] of [
    ['{"version":1,"vi', /damaged/],
    ['{"version":2}', /newer/],
  ]) {
    await page.evaluate((text) => localStorage.setItem("pendula.work", text), json);
    await visit(page);
    assert.match(await page.textContent("#notices"), reason);
    await page.click("#show-earlier");
    assert.equal(String(await saved(page, "#earlier-list li:first-child button")), json);
  }
});

test("without storage it works, and says so", async (t) => {
  const page = await open(browser, t, modelLink(mine));
  await page.evaluate(
    () =>
      (Storage.prototype.setItem = () => {
        throw new DOMException("", "QuotaExceededError");
      }),
  );
  await enter(page, "k", "4");
  near((await finals(page)).x, 4, 1e-9);
  assert.match(await page.textContent("#notices"), /cannot keep your work/);
});

test("users' text stays text", async (t) => {
  const markup = "<img src=x><b>bold";
  const page = await open(browser, t, modelLink(`${mine} # ${markup}`, { name: markup }));
  await drop(page, `${markup}.csv`, `t,x,${markup}\n0,0,1\n1,2,1\n2,4.1,1\n`);
  await page.check("#fit-free [value=k]");
  await click(page, "#start-fit");
  await enter(page, "#equations-step", markup);
  for (const place of ["#tables", "#fit-result", "#mistake", "#editor"])
    assert.ok((await page.textContent(place)).includes(markup), place);
  await page.selectOption("#examples", "ball.ode");
  await page.click("#show-earlier");
  assert.ok((await page.textContent("#earlier-list")).includes(markup));
  assert.equal(await page.locator("img[src=x], b").count(), 0);
});

test("every view fits a phone, and the libraries' notices are there", async (t) => {
  const page = await open(browser, t, "", { viewport: { width: 320, height: 640 } });
  for (const view of ["pendulum", "equations", "lu"]) {
    await click(page, `#show-${view}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, view);
  }
  const notices = await page.textContent("#licences");
  for (const name of Object.keys(JSON.parse(read("bindings/web/package.json")).dependencies))
    assert.ok(notices.includes(`== ${name} ==`), name);
});

test("each of two tabs keeps its own work, however often they take turns", async (t) => {
  const first = await open(browser, t, linkTo({ version: 1, view: "lu", lu: { A: "1", b: "1" } }));
  const second = await first.context().newPage();
  await visit(second, modelLink(mine));
  await click(first, "#show-lu");
  await second.reload();
  await idle(second);
  assert.equal(await modelText(second), mine);
  await click(second, "#show-lu");
  for (let k = 0; k < 34; ++k) await [first, second][k % 2].fill("#lu-b", String(k + 2));
  await second.close();
  await first.fill("#lu-b", "0");
  await first.click("#show-earlier");
  assert.equal(await first.locator("#earlier-list li", { hasText: "model" }).count(), 1);
});
