import assert from "node:assert/strict";
import { after, test } from "node:test";
import { readdirSync } from "node:fs";
import {
  cells,
  click,
  drop,
  enter,
  finals,
  idle,
  launch,
  modelLink,
  modelText,
  near,
  open,
  painted,
  read,
  records,
  root,
  saved,
  sky,
} from "./browser.mjs";

const browser = await launch();
after(() => browser.close());
const examples = "homework/tools/run/examples/";
const decay = "k = 1\nx' = -k*x\nx(0) = 1\nt_end = 1";

test("every example runs, is typeset, and meets its reference if it has one", async (t) => {
  const page = await open(browser, t, modelLink(decay));
  const references = { "lorenz.ode": ["lorenz", 10], "robertson.ode": ["robertson", 40] };
  for (const name of readdirSync(new URL(examples, root)).filter((file) => file.endsWith(".ode"))) {
    await page.selectOption("#examples", name);
    await idle(page);
    assert.equal(await page.textContent("#mistake"), "", name);
    assert.match(await page.textContent("#equations-status"), /^The run reached/, name);
    assert.equal(await page.locator("#formulas .temml-error").count(), 0, name);
    assert.match(await page.innerHTML("#formulas"), /<math|too large/, name);
    if (!references[name]) continue;
    const [file, end] = references[name];
    await enter(page, "t_end", String(end));
    const { t: _, ...expected } = records(read(`tests/data/reference/${file}.csv`)).find((row) => row.t === end);
    const found = await finals(page);
    for (const [column, value] of Object.entries(expected)) near(found[column] / value, 1, 1e-7);
  }
});

test("a mistake is marked at its place until it is mended", async (t) => {
  const page = await open(browser, t, modelLink(decay));
  await page.locator(".cm-content").fill("θ(0) = 1\nθ' = -2*θ + oops");
  await page.waitForSelector("#mistake .error");
  assert.match(await page.textContent("#mistake"), /^Line 2, column 13: .*oops/);
  assert.equal(await page.textContent(".cm-lintRange-error"), "oops");
  await page.locator(".cm-content").fill("θ(0) = 1\nθ' = -2*θ; t_end = 1");
  await page.waitForSelector("#summary td:text-is('θ')");
  near((await finals(page)).θ, Math.exp(-2), 1e-9);
  assert.equal(await page.locator(".cm-lintRange-error, #mistake .error").count(), 0);
});

test("a slider works by keyboard, and writes its value into the model", async (t) => {
  const page = await open(browser, t, modelLink(decay));
  await page.getByRole("slider", { name: "k, slider" }).press("End");
  await idle(page);
  near((await finals(page)).x, Math.exp(-2), 1e-9);
  assert.equal(await modelText(page), decay.replace("k = 1", "k = 2"));
  assert.equal(String(await saved(page, "#equations-model")), await modelText(page));
});

test("after a slider, the horizon is that of the new run", async (t) => {
  // The pendulum is all but balanced, so its fall is lost in rounding; from 0.8 rad it only swings.
  const page = await open(browser, t, modelLink("x'' = -sin(x); x(0) = pi - 1e-15; x'(0) = 0; t_end = 60"));
  assert.match(await page.textContent("#equations-status"), /its horizon/);
  await page.getByRole("slider", { name: "x(0), slider" }).fill("0.8");
  await idle(page);
  assert.match(await page.textContent("#equations-status"), /throughout/);
  assert.doesNotMatch(await page.textContent("#summary"), /horizon/);
});

test("a grid's size moves in whole steps, and headings with commas are quoted", async (t) => {
  const grid = "N = 2\nq[i,1]' = i for i = 1:N\nq[i,1](0) = 0 for i = 1:N\nt_end = 1";
  const page = await open(browser, t, modelLink(grid, { spacing: "1" }));
  await page.getByRole("slider", { name: "N, slider" }).press("ArrowRight");
  await idle(page);
  assert.equal(String(await saved(page, "#equations-csv")), 't,"q[1,1]","q[2,1]","q[3,1]"\n0,0,0,0\n1,1,2,3\n');
});

test("a failure is told, and no table is saved of it", async (t) => {
  const page = await open(browser, t, modelLink("y' = y^2; y(0) = 1; t_end = 2"));
  assert.match(await page.textContent("#equations-status .error"), /failed.*t = (1|0\.9999)/);
  await click(page, "#equations-csv");
  assert.match(await page.textContent("#notices"), /No table was saved/);
});

test("a boundary value problem is solved first", async (t) => {
  const page = await open(browser, t, modelLink("y'' = -k^2*y; y(0) = 0; y'(0) = 1; y(1) = 0; guess k = 3"));
  assert.match(await page.textContent("#equations-status"), /solved k = 3\.14159265/);
});

test("an endless run can be stopped, or replaced by an edit", async (t) => {
  const page = await open(browser, t, modelLink("x'' = -x; x(0) = 1; x'(0) = 0; t_end = 1"));
  const end = page.getByRole("textbox", { name: "t_end" });
  const runForEver = async (time) => {
    await end.fill(time);
    await end.blur();
    await page.waitForSelector("#equations-results.stale");
  };
  await runForEver("1e8");
  await click(page, "#stop");
  assert.equal(await page.textContent("#mistake"), "Stopped.");
  await enter(page, "t_end", "pi/3");
  near((await finals(page)).x, 0.5, 1e-9);
  await runForEver("2e8");
  await enter(page, "t_end", "pi");
  near((await finals(page)).x, -1, 1e-9);
});

test("two variables get their rest points, and a click or Enter starts an orbit there", async (t) => {
  const text = "x' = x*(3 - x - 2*y); y' = y*(2 - x - y); x(0) = 0.1; y(0) = 0.2";
  const page = await open(browser, t, modelLink(text));
  await click(page, "#plane [title='Zoom out']");
  await click(page, "#plane [title='Zoom out']");
  const points = (await cells(page, "#rest-points")).map((row) => row.join("|"));
  const expected = [
    "0|0|unstable node|3, 2",
    "0|2|stable node|-1, -2",
    "1|1|saddle|0.4142, -2.414",
    "3|0|stable node|-1, -3",
  ];
  assert.deepEqual(points, expected);

  await click(page, "#plane [title='Show all']");
  assert.equal((await painted(page, "#plane", sky)).count, 0);
  await click(page, "#plane canvas", { position: { x: 300, y: 100 } });
  const place = await page.$eval("#plane canvas", (canvas) => [
    ...canvas.getContext("2d").getImageData(300, 100, 1, 1).data,
  ]);
  assert.deepEqual(place.slice(0, 3), sky);
  await click(page, "#clear-orbits");
  assert.equal((await painted(page, "#plane", sky)).count, 0);
  await page.locator("#plane canvas").press("Enter");
  await idle(page);
  assert.ok((await painted(page, "#plane", sky)).count > 20);
});

test("a tail that underflows is no rest point, but a flat root is one", async (t) => {
  const page = await open(browser, t, modelLink("x' = exp(-x); y' = -y; x(0) = 1000; y(0) = 1"));
  assert.match(await page.textContent("#rest-points"), /No rest point/);
  const other = await open(browser, t, modelLink("x'' = -sin(x); x(0) = 0; x'(0) = 1.99"));
  const points = (await cells(other, "#rest-points")).map(([x, , kind]) => `${x} ${kind}`);
  assert.deepEqual(points, ["-3.14159 saddle", "0 undecided centre", "3.14159 saddle"]);
});

test("a dropped table serves data, however it was saved", async (t) => {
  const page = await open(browser, t, modelLink('data "in/v.csv"\nx\' = interp1(s, v, t); x(0) = 0; t_end = 2'));
  assert.match(await page.textContent("#mistake"), /Line 1.*drop that file/);
  const tables = [
    (v) => `s,v\n0,0\n2,${v}.5\n`,
    (v) => `\ufeffs;v\r\n0;0\r\n2;${v},5\r\n`,
    (v) => Buffer.from(`\ufeffs\tv (m/s)\r\n0\t0\r\n2\t${v}.5\r\n`, "utf16le"),
    (v) => `Speeds\n"s","v"\n0,\u22120\n2,\u00a0${v}.5\n\n`,
  ];
  for (const [v, table] of tables.entries()) {
    await drop(page, "v.csv", table(v));
    assert.equal(await page.textContent("#mistake"), "");
    near((await finals(page)).x, v + 0.5, 1e-9);
  }
  await drop(page, "v.csv", "s\tv\n0\t0\n2\t1,500\n");
  assert.match(await page.textContent("#mistake"), /1,500.*decimal mark/);
  await page.selectOption("#tables select", ",");
  await idle(page);
  near((await finals(page)).x, 1.5, 1e-9);
});

test("a dropped table is fitted, to NIST's certified values", async (t) => {
  const page = await open(browser, t, modelLink(read("tests/data/models/misra1a.ode")));
  await drop(page, "misra1a.csv", read("tests/data/models/misra1a.csv"));
  for (const name of ["b1", "b2"]) await page.check(`#fit-free [value=${name}]`);
  await click(page, "#start-fit");
  const [b1, b2] = await cells(page, "#fit-result");
  near(b1[1], 2.3894212918e2, 1e-4);
  near(b1[2], 2.7070075241, 1e-3);
  near(b2[1], 5.5015643181e-4, 1e-10);
  assert.match(await modelText(page), /b1 = 238\.942/);
});
