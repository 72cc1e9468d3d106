import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  blue,
  cells,
  click,
  enter,
  grey,
  idle,
  launch,
  linkTo,
  near,
  open,
  painted,
  read,
  records,
  saved,
} from "./browser.mjs";

const browser = await launch();
after(() => browser.close());
const reference = (name) => records(read(`tests/data/reference/double_pendulum_${name}.csv`));
const withWork = (pendulum) => linkTo({ version: 1, view: "pendulum", pendulum });

async function rows(page) {
  await enter(page, "#pendulum-spacing", "1");
  return records(await saved(page, "#pendulum-csv"));
}

test("it opens on the assignment, which is true until its horizon and grey after it", async (t) => {
  const page = await open(browser, t);
  const [[, horizon, drift]] = await cells(page, "#comparison");
  assert.ok(horizon > 20 && horizon < 45, horizon);
  assert.ok(drift < 1e-11, drift);
  const found = await rows(page);
  assert.equal(found.length, 601);
  for (const { t, theta1, theta2 } of reference("default").filter((row) => row.t <= horizon)) {
    near(found[t].theta1, theta1, t <= 5 ? 1e-11 : 1e-3);
    near(found[t].theta2, theta2, t <= 5 ? 1e-11 : 1e-3);
  }
  // The rods start in line, so the masses move at 4 and 6 m/s, at 2 and 3 m from the pivot.
  near(found[600].energy, (16 + 36) / 2 - 5 * 9.80665 * Math.cos(1), 1e-9);
  for (const figure of ["#trajectory", "#phase"]) {
    assert.ok((await painted(page, figure, blue)).count > 10, figure);
    assert.ok((await painted(page, figure, grey)).count > 100, figure);
  }
  await page.locator("#clock").fill("100");
  assert.equal((await painted(page, "#swing", blue)).count, 0);
});

test("it swings by itself, and the clock moves the pendulum to where it is then", async (t) => {
  const page = await open(browser, t, withWork({ settings: { t_end: "10" } }), { reducedMotion: "no-preference" });
  await page.waitForFunction(() => document.getElementById("clock").value > 0.2);
  await page.click("#play");
  const placeAt = async (time) => {
    await page.locator("#clock").fill(time);
    return (await painted(page, "#swing", blue)).x;
  };
  // Both angles are 1 at the start, and negative at t = 2.
  assert.ok((await placeAt("0")) > (await placeAt("2")) + 50);
});

test("exact entry gives the chaotic reference orbit, and the saved model has the values", async (t) => {
  const page = await open(browser, t, withWork({ settings: { t_end: "5" } }));
  const values = { "l₁ (m)": "1", "θ₁ (rad)": "2", "θ₂ (rad)": "5/2", "ω₁ (rad/s)": "0", "ω₂ (rad/s)": "0" };
  for (const [field, text] of Object.entries(values)) await enter(page, field, text);
  near((await rows(page))[5].theta1, reference("chaotic")[5].theta1, 1e-9);
  assert.match(String(await saved(page, "#pendulum-model")), /theta2\(0\) = 5\/2/);
  assert.equal(String((await saved(page, "#phase [title='Save PNG']")).subarray(1, 4)), "PNG");

  await enter(page, "m₁ (kg)", "-1");
  assert.match(await page.textContent("#pendulum-status .error"), /above 0/);
  await click(page, "#pendulum-reset");
  assert.equal(await page.getByRole("textbox", { name: "m₁ (kg)" }).inputValue(), "1");
});

test("methods are compared, and RK4 takes the reference's steps", async (t) => {
  const page = await open(browser, t, withWork({ settings: { t_end: "5" }, methods: ["rk4"], step: "0.001" }));
  near((await rows(page))[5].theta2, reference("default_rk4")[1].theta2, 1e-11);
  await page.getByLabel("Explicit Euler").check();
  await idle(page);
  const [rk4, euler] = await cells(page, "#comparison");
  assert.deepEqual([rk4[1], rk4[3], euler[3]], ["5", "5,000", "5,000"]);
  assert.ok(euler[1] < 2 && euler[2] > 1e-2 && rk4[2] < 1e-6, String([rk4, euler]));
});
