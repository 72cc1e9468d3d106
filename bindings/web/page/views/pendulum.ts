// The assignment: the example double_pendulum to t = 600, by one method or several.
import { bind, checkboxes, element, message, notes, rounded, table } from "../dom";
import { Engine } from "../engine";
import { saveFile, saveTrajectory } from "../files";
import type { Choices, Curve, Method, Model } from "../jobs";
import { colour } from "../parts/canvas";
import { Plot } from "../parts/plot";
import { beyondHorizon, curveOf, horizonIndex, timeAxis, verdict } from "../parts/runs";
import { Sliders } from "../parts/sliders";
import { swing, type Painted } from "../parts/swing";
import { save, setAside, work } from "../storage";
import { newWork } from "../work";

const titles: Record<string, string> = {
  g: "g (m/s²)",
  l1: "l₁ (m)",
  l2: "l₂ (m)",
  m1: "m₁ (kg)",
  m2: "m₂ (kg)",
  "theta1(0)": "θ₁ (rad)",
  "theta2(0)": "θ₂ (rad)",
  "theta1'(0)": "ω₁ (rad/s)",
  "theta2'(0)": "ω₂ (rad/s)",
  t_end: "end (s)",
};
/** So many seconds are shown at once, while the whole run is on its way. */
const firstSeconds = 15;

const [path, phase, angle, energy, drift] = ["trajectory", "phase", "angle", "energy", "drift"].map(
  (id) => new Plot(id),
);
const sliders = new Sliders(element("pendulum-values"), set, (name) => titles[name] ?? name);
const engine = new Engine((error) => {
  element("pendulum-status").replaceChildren(message("error", error.message));
  element("pendulum-results").classList.add("stale");
});
let methods: Method[] = [];
let modelText = "";

function model(settings: Record<string, string> = {}): Model {
  return {
    text: BUILT_IN.examples["double_pendulum.ode"],
    settings: { t_end: "600", ...work.pendulum.settings, ...settings },
    tables: [],
  };
}

function chosenMethods(): Method[] {
  const chosen = methods.filter(({ name }) => work.pendulum.methods.includes(name));
  return chosen.length > 0 ? chosen : methods.slice(0, 1);
}

/** Of the two fields, each method gets the one that it has a use for. */
function choicesFor({ name, isAdaptive }: Method): Choices {
  const { step, tolerance } = work.pendulum;
  return { method: name, ...(isAdaptive ? { tolerance } : { step }) };
}

/** Without the angle's whole turns, and broken where it passes the top. */
function withinOneTurn(curve: Curve): Curve {
  const x = Float64Array.from(curve.x).map((theta) => theta - 2 * Math.PI * Math.round(theta / (2 * Math.PI)));
  return { ...curve, x: x.map((theta, k) => (Math.abs(theta - x[k - 1]) > Math.PI ? NaN : theta)) };
}

function drawRuns(runs: Painted[], end: number): void {
  const each = (x: string, y: string) => runs.map((one) => curveOf(one.run, x, y, one.colour, one.label));
  const overTime = {
    x: timeAxis({ ...runs[0].run, tFinal: end }, "t (s)"),
    shaded: runs.length === 1 ? beyondHorizon(runs[0].run) : undefined,
  };
  path.draw({ x: { label: "x₂ (m)" }, y: { label: "y₂ (m)" }, hasEqualScales: true, curves: each("x2", "y2") });
  phase.draw({
    x: { label: "θ₂ (rad)" },
    y: { label: "ω₂ (rad/s)" },
    curves: each("theta2", "theta2'").map(withinOneTurn),
  });
  angle.draw({ ...overTime, y: { label: "θ₂ (rad)" }, curves: each("t", "theta2") });
  // These are the energies at the ends of steps. Between them the drawn path errs more than the method does.
  const energies = (show: (error: number, initial: number) => number) =>
    runs.flatMap(({ run, colour, label }) =>
      run.drifts.map(({ t, error, initial }) => ({
        colour,
        label,
        x: t,
        y: error.map((one) => show(one, initial ?? NaN)),
        width: 1,
        // Several methods keep their colours, or they could not be told apart.
        greyFrom: runs.length === 1 ? horizonIndex(run, t) : undefined,
      })),
    );
  energy.draw({ ...overTime, y: { label: "E (J)" }, curves: energies((error, initial) => initial + error) });
  drift.draw({ ...overTime, y: { label: "|E(t) − E(0)| (J)", isLog: true }, curves: energies(Math.abs) });
  element("pendulum-results").classList.remove("stale");
}

function comparison(runs: Painted[]): HTMLElement {
  const rows = runs.map(({ run }) => [
    run.method,
    rounded(run.horizon ?? run.tFinal, 4),
    rounded(run.drifts[0]?.largest ?? null, 2),
    run.steps.toLocaleString("en"),
  ]);
  return table(["Method", "True until (s)", "Largest |E − E(0)| (J)", "Steps"], rows);
}

async function simulate(): Promise<void> {
  if (methods.length === 0) {
    ({ methods } = await engine.ask("methods", {}));
    // A mistake in the saved settings needs its field too.
    sliders.show(
      (await engine.ask("describe", { ...model(), settings: { t_end: "600" } })).values,
      work.pendulum.settings,
    );
  }
  const chosen = chosenMethods();
  const choose = (names: string[]) => {
    work.pendulum.methods = names;
    update();
  };
  checkboxes(
    element("pendulum-methods"),
    methods.map(({ name }) => name),
    chosen.map(({ name }) => name),
    choose,
    methods.map(({ title }) => title),
  );
  const { values, text } = await engine.ask("describe", model());
  modelText = text;
  sliders.show(values, work.pendulum.settings);
  const end = values.find(({ kind }) => kind === "end")?.value ?? 0;
  if (!(end > 0) || values.some(({ name, value }) => /^[lm][12]$/.test(name) && !(value! > 0)))
    throw new Error("The lengths, the masses and the end must be above 0.");

  const status = element("pendulum-status");
  const paint = async (method: Method, settings = {}): Promise<Painted> => ({
    run: await engine.ask("run", { ...model(settings), ...choicesFor(method), points: 60_000, withPoints: true }),
    colour: colour(chosen.indexOf(method)),
    label: method.title,
  });
  const first = await paint(chosen[0], { t_end: String(Math.min(end, firstSeconds)) });
  swing([first], true);
  drawRuns([first], end);
  status.replaceChildren(message("verdict", `Running on to t = ${rounded(end)}…`));
  element("comparison").replaceChildren();

  const runs: Painted[] = [];
  for (const method of chosen) {
    if (engine.hasNewerTask) return;
    runs.push(await paint(method));
    swing(runs, false);
    drawRuns(runs, end);
    element("comparison").replaceChildren(comparison(runs));
  }
  const failures = runs
    .filter(({ run }) => !run.ok)
    .map(({ run, label }) => message("error", `${label} failed: ${run.message}`));
  const overview = message(
    "verdict",
    "Each path turns grey at its own horizon, where it may be 0.001 wrong. The table gives those times.",
  );
  const verdicts = runs.length === 1 ? [verdict(runs[0].run)] : [overview, ...failures];
  status.replaceChildren(...verdicts, ...notes(runs.flatMap(({ run }) => run.notes)));
}

function update(): void {
  save();
  engine.start(simulate);
}

function set(name: string, expression: string): void {
  if (expression === "") delete work.pendulum.settings[name];
  else work.pendulum.settings[name] = expression;
  update();
}

export function showPendulum(): void {
  for (const key of ["step", "tolerance"] as const) bind(`pendulum-${key}`, work.pendulum, key, update);
  bind("pendulum-spacing", work.pendulum, "spacing", save);
  update();
}

element("pendulum-reset").onclick = () => {
  if (!setAside("pendulum")) return;
  Object.assign(work.pendulum, newWork().pendulum);
  showPendulum();
};
element("pendulum-model").onclick = () => saveFile("double_pendulum.ode", modelText);
element("pendulum-csv").onclick = () =>
  saveTrajectory("double_pendulum", { ...model(), ...choicesFor(chosenMethods()[0]), spacing: work.pendulum.spacing });
