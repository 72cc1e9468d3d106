// The user's own equations. The text is the whole model: sliders and fits write their values into it.
import { announce, bind, checkboxes, element, message, notes, rounded, table } from "../dom";
import { Engine, Mistake } from "../engine";
import { plain, saveFile, saveTrajectory, textOf } from "../files";
import type { Fit, Run } from "../jobs";
import { colour } from "../parts/canvas";
import { Editor } from "../parts/editor";
import { showFormulas } from "../parts/formulas";
import { Plot } from "../parts/plot";
import { beyondHorizon, curveOf, timeAxis, verdict } from "../parts/runs";
import { Sliders } from "../parts/sliders";
import { save, setAside, work } from "../storage";
import { newModel } from "../work";
import { forgetPlane, showPlane, sketchPlane } from "./phase_plane";
import { offerFit, showTables } from "./tables";

const mostFileBytes = 32 << 20;
/** Milliseconds. A slower model is not run twice for the sake of a sketch. */
const quickRun = 300;
const mostColumnsListed = 200;
const examples = element<HTMLSelectElement>("examples");
const methods = element<HTMLSelectElement>("equations-method");
const plot = new Plot("series");
const editor = new Editor(element("editor"), (text) => {
  take(text);
  plot.zoom = undefined;
  clearTimeout(pause);
  pause = window.setTimeout(update, 250);
});
const sliders = new Sliders(element("equations-values"), (name, expression) => {
  const settings = { ...draft.settings, [name]: expression };
  if (expression === "") delete settings[name];
  draft = { ...draft, settings };
  update();
});
const engine = new Engine((error) => {
  const mistake = error instanceof Mistake && error.line > 0 ? error : undefined;
  editor.mark(mistake);
  const place = mistake ? `Line ${mistake.line}, column ${mistake.column}: ` : "";
  element("mistake").replaceChildren(message("error", place + error.message));
  element("equations-results").classList.add("stale");
});

/** The text as last typed, and what the sliders have set since. */
let draft = { text: "", settings: {} as Record<string, string> };
let pause: number | undefined;
/** The last run of this text, and the milliseconds that it took. */
let last: { run: Run; time: number } | undefined;
let measured: Fit | undefined;

function take(text: string): void {
  draft = { text, settings: {} };
  last = undefined;
  work.equations.text = text;
  save();
}

function job() {
  const { tables, method, step, tolerance } = work.equations;
  // Tables may be long, and most runs need none.
  return {
    ...draft,
    tables: tables.filter(({ name }) => draft.text.includes(name)),
    method,
    step,
    tolerance,
    points: 10_000,
  };
}

function drawSeries(run: Run, variables: string[]): void {
  const { shown, logTime } = work.equations;
  const stride = Math.ceil(variables.length / 6);
  const kept = shown.filter((name) => run.names.includes(name));
  const names = kept.length > 0 ? kept : variables.filter((_, k) => k % stride === 0);
  const redraw = () => {
    save();
    drawSeries(run, variables);
  };
  const listed = run.names.filter((name, k) => k < mostColumnsListed || k >= variables.length || names.includes(name));
  checkboxes(element("shown"), listed, names, (chosen) => {
    work.equations.shown = chosen;
    redraw();
  });
  bind("log-time", work.equations, "logTime", redraw);
  const marks = (measured?.columns ?? [])
    .filter(({ name }) => names.includes(name))
    .map(({ name, values }) => ({
      x: measured!.t,
      y: values,
      colour: colour(names.indexOf(name)) + "70",
      isMarks: true,
      width: 2.5,
    }));
  plot.draw({
    x: logTime ? { label: "t", isLog: true } : timeAxis(run, "t"),
    y: { label: names.length === 1 ? names[0] : "" },
    shaded: beyondHorizon(run),
    curves: [...names.map((name, k) => curveOf(run, "t", name, colour(k), name)), ...marks],
  });
}

function summarise(run: Run): void {
  const drifts = run.drifts.map(
    ({ name, initial, largest }) => ` ${name} drifts by at most ${rounded(largest, 2)} from ${rounded(initial, 10)}.`,
  );
  const events = run.events > 0 ? `, ${run.events} events` : "";
  const finals = run.names.slice(0, mostColumnsListed).map((name, k) => [name, rounded(run.last[k] ?? null, 10)]);
  element("equations-status").replaceChildren(verdict(run), ...notes(run.notes));
  element("summary").replaceChildren(
    table(["Column", `At t = ${rounded(run.tFinal, 10)}${run.horizon === null ? "" : ", beyond the horizon"}`], finals),
    message("verdict", `${run.method}: ${run.steps} steps${events}.${drifts.join("")}`),
  );
}

function useFit(fit: Fit): void {
  measured = fit;
  work.equations.shown = fit.columns.map(({ name }) => name);
  if (fit.ok) take(fit.text);
  update();
}

/** The old results fade if the new ones take a while. */
function fadingUntil(running: Promise<Run>): Promise<Run> {
  const fading = setTimeout(() => element("equations-results").classList.add("stale"), 400);
  return running.finally(() => clearTimeout(fading));
}

async function simulate(): Promise<void> {
  if (methods.length === 0) {
    const all = (await engine.ask("methods", {})).methods;
    methods.replaceChildren(new Option("Default", ""), ...all.map(({ name, title }) => new Option(title, name)));
    methods.value = work.equations.method;
  }
  const [asked, typed] = [job(), draft.text];
  const description = await engine.ask("describe", asked);
  if (draft.text !== typed) return;
  // The horizon costs more than the run, so a moving slider gets a sketch, with the last horizon for the moment.
  const before = last && last.time < quickRun ? last.run : undefined;
  const started = performance.now();
  const running = engine.ask("run", { ...asked, isSketch: before !== undefined });
  if (Object.keys(asked.settings).length > 0 || work.equations.text !== typed) work.equations.text = description.text;
  save();
  editor.set(work.equations.text);
  editor.mark();
  element("mistake").replaceChildren();
  sliders.show(description.values, draft.settings);
  showFormulas(element("formulas"), description.latex);
  offerFit(asked, { ...description, text: work.equations.text }, useFit);

  let run: Run = await fadingUntil(running);
  const time = performance.now() - started;
  if (before) {
    if (draft.text !== typed) return;
    const sketch = { ...run, horizon: before.horizon };
    drawSeries(sketch, description.variables);
    sketchPlane(sketch);
    element("equations-status").replaceChildren(message("verdict", "Finding how far this run is true…"));
    await engine.rest(60);
    if (engine.hasNewerTask) return;
    run = await fadingUntil(engine.ask("run", asked));
  }
  if (draft.text !== typed) return;
  last = { run, time };
  if (!run.ok) editor.mark(new Mistake(run.message, run.line));
  drawSeries(run, description.variables);
  showPlane({ job: asked, description, run });
  summarise(run);
  element("equations-results").classList.remove("stale");
}

function update(): void {
  save();
  engine.start(simulate);
}

export function showEquations(): void {
  take(work.equations.text);
  editor.set(draft.text);
  sliders.forget();
  examples.value = draft.text === BUILT_IN.examples[examples.value] ? examples.value : "";
  forgetPlane();
  measured = plot.zoom = undefined;
  for (const key of ["method", "step", "tolerance"] as const) bind(`equations-${key}`, work.equations, key, update);
  bind("equations-spacing", work.equations, "spacing", save);
  showTables(update);
  update();
}

/** The tables stay, as they may be meant for the new model. */
function openModel(file: string, text: string): void {
  const { name, text: old, tables } = work.equations;
  if (old !== BUILT_IN.examples[`${name}.ode`] && !setAside("equations")) return;
  const kept = tables.filter((one) => one.text !== BUILT_IN.examples[one.name]);
  for (const [name, content] of Object.entries(BUILT_IN.examples)) {
    const isNeeded = text === BUILT_IN.examples[file] && text.includes(`"${name}"`);
    if (isNeeded && !kept.some((one) => one.name === name)) kept.push({ name, text: content, decimal: "" });
  }
  Object.assign(work.equations, newModel(file.replace(/\.ode$/i, ""), text), { tables: kept });
  showEquations();
}

export async function openFiles(files: File[]): Promise<void> {
  for (const file of files) {
    try {
      if (file.size > mostFileBytes) throw new Error("it is larger than 32 MB");
      const text = await textOf(file);
      if (text.includes("\0")) throw new Error("it is not plain text. Save it as CSV in UTF-8");
      if (/\.ode$/i.test(file.name)) {
        openModel(file.name, text);
        continue;
      }
      const { tables, fit } = work.equations;
      work.equations.tables = [
        ...tables.filter(({ name }) => name !== file.name),
        { name: file.name, text: plain(text), decimal: "" },
      ];
      fit.table = file.name;
      showTables(update);
      update();
      element("tables").scrollIntoView({ block: "nearest" });
    } catch (error) {
      announce(`${file.name} was not opened: ${(error as Error).message}.`);
    }
  }
}

examples.append(
  ...Object.keys(BUILT_IN.examples)
    .filter((name) => name.endsWith(".ode"))
    .map((name) => new Option(name.slice(0, -4), name)),
);
examples.onchange = () => examples.value && openModel(examples.value, BUILT_IN.examples[examples.value]);
examples.onblur = () => (examples.value = "");

const picker = element<HTMLInputElement>("picker");
element("open-file").onclick = () => picker.click();
picker.onchange = () => {
  void openFiles([...(picker.files ?? [])]);
  picker.value = "";
};
element("equations-run").onclick = update;
element("equations-model").onclick = () => saveFile(`${work.equations.name}.ode`, work.equations.text);
element("equations-csv").onclick = () =>
  saveTrajectory(work.equations.name, { ...job(), spacing: work.equations.spacing });
