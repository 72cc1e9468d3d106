import assert from "node:assert/strict";
import { after, test } from "node:test";
import { cells, click, enter, launch, linkTo, open } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());
const system = (A, b, pivoting = true) => linkTo({ version: 1, view: "lu", lu: { A, b, pivoting } });
const matrix = async (page, name) =>
  (await cells(page, `[aria-label="${name}"]`)).map((row) => row.join(" ")).join("; ");
const flags = async (page) => (await cells(page, "#flags")).map(([routine, iflag]) => `${routine} ${iflag}`).join(", ");

test("it steps through an elimination that was done by hand", async (t) => {
  const page = await open(browser, t, system("2 1 1\n4 2 0\n-2 7 2", "7 8 18"));
  await click(page, "#step-on");
  assert.equal(await matrix(page, "after"), "4 2 0; 0.5 0 1; -0.5 8 2");
  assert.match(await page.textContent("#step"), /Swap rows 1 and 2.*row 3 − \(-0.5\) × row 1/);
  await page.keyboard.press("Enter");
  assert.equal(await matrix(page, "after"), "4 2 0; -0.5 8 2; 0.5 0 1");
  assert.equal(await matrix(page, "p"), "2 3 3");
  assert.equal(await matrix(page, "c"), "8; 22; 3");
  assert.equal(await matrix(page, "x"), "1; 2; 3");
  await click(page, "#lu-pivoting");
  assert.equal(await flags(page), "LUfac 3");
});

test("each flag shows, and x only without one", async (t) => {
  const page = await open(browser, t, system("1", "1"));
  for (const [A, b, expected] of [
    ["[1 2; 2 4]", "1; 1", "LUfac 0, Lsolve 0, Usolve 3"],
    ["0 1\n0 1 # the same again", "1 1", "LUfac 0, Lsolve 0, Usolve 2"],
    ["1 2 3; 4 5 6", "1 2", "LUfac 1"],
    ["1 2; 3 4", "1 2 3", "LUfac 0, Lsolve 1"],
    ["1 NaN; 3 4", "1 2", "LUfac -1"],
  ]) {
    await enter(page, "#lu-A", A);
    await enter(page, "#lu-b", b);
    assert.equal(await flags(page), expected);
    assert.equal(await matrix(page, "x"), "");
  }
  await enter(page, "#lu-A", "1 2\n3");
  assert.match(await page.textContent("#lu-mistake"), /line 2/);
});

test("a wrong x never comes bare", async (t) => {
  const singular = await open(browser, t, system("0 1 -4\n2 -3 2\n5 -8 7", "8 1 1"));
  assert.match(await singular.textContent("#flags"), /singular/);
  const unswapped = await open(browser, t, system("1e-20 1; 1 1", "1 2", false));
  assert.equal(await matrix(unswapped, "x"), "0; 1");
  assert.match(await unswapped.textContent("#flags"), /residual is large/);
});

test("it reads what a spreadsheet or a console has printed, and asks where a comma may be either", async (t) => {
  const page = await open(browser, t, system("1", "1"));
  for (const [A, b, x] of [
    ["0,5\t0\n0\t2,5", "1,5\n7,5", "3; 3"],
    ["A =\n\n   1.0e+03 *\n\n    2.0000         0\n         0    4.0000\n", "2000 2000", "1; 0.5"],
    ["2,0;0,4", "1; 1", "0.5; 0.25"],
    ["2,0\n0,4", "1, 1", "0.5; 0.25"],
  ]) {
    await enter(page, "#lu-A", A);
    await enter(page, "#lu-b", b);
    assert.equal(await matrix(page, "x"), x, A);
  }
  await enter(page, "#lu-A", "2\t0\n0\t4");
  await enter(page, "#lu-b", "1,5\n2,5");
  assert.match(await page.textContent("#lu-mistake"), /decimal comma, or two numbers/);
});
