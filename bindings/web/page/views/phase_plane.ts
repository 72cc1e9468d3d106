// Two columns against each other, with further orbits, and for two variables the field and the rest points.
import { element, message, notes, rounded, table } from "../dom";
import { Engine, Mistake } from "../engine";
import type { Curve, Description, Jobs, Portrait, Range, Run } from "../jobs";
import { colour, rangeOf } from "../parts/canvas";
import { Plot } from "../parts/plot";
import { column, curveOf } from "../parts/runs";
import { save, work } from "../storage";

const plot = new Plot("plane");
const menus = ["plane-x", "plane-y"].map((id) => element<HTMLSelectElement>(id));
const engine = new Engine((error) => element("rest-points").replaceChildren(message("note", error.message)));
let main: { job: Jobs["run"][0]; description: Description; run: Run } | undefined;
/** By their starts. They belong to the present main run. */
let orbits = new Map<object, Run>();
let field: Curve[] = [];

function axes({ names }: Run): string[] {
  const { plane } = work.equations;
  if (plane.length === 2 && plane.every((name) => name === "t" || names.includes(name))) return plane;
  const count = main?.description.variables.length;
  return count === 1 ? ["t", names[0]] : [names[0], names[count === 3 ? 2 : 1]];
}

/** What settings call the starts on the two axes, if both are variables. */
function starts(): string[] | undefined {
  if (!main) return;
  const { variables, starts } = main.description;
  const names = axes(main.run).map((name) => starts[variables.indexOf(name)]);
  return names.every(Boolean) && names[0] !== names[1] ? names : undefined;
}

const hasField = () => main?.description.variables.length === 2 && starts() !== undefined;

/** It follows the main run alone, so that it stays still while orbits are added. */
function box(run: Run): Range[] {
  return axes(run).map((name) => rangeOf([column(run, name)], false, hasField() ? 0.3 : 0.05));
}

function draw(): void {
  if (!main) return;
  const [x, y] = axes(main.run);
  const [xRange, yRange] = box(main.run);
  const runs = [...orbits.values(), main.run];
  const curves = runs.flatMap((run) => {
    const curve = curveOf(run, x, y, colour(run === main?.run ? 0 : 5));
    return [
      { width: hasField() ? 2 : undefined, ...curve },
      { x: [curve.x[0]], y: [curve.y[0]], colour: curve.colour, isMarks: true, width: 3 },
    ];
  });
  const [lines, marks] = [false, true].map((isMarks) => field.filter((curve) => curve.isMarks === isMarks));
  plot.draw({
    x: { label: x, range: xRange },
    y: { label: y, range: yRange },
    curves: [...lines, ...curves, ...marks],
  });
}

function restPoints({ points }: Portrait, variables: string[]): HTMLElement {
  if (points.length === 0) return message("note", "No rest point was found in this part of the plane.");
  const complex = ([re, im]: Float64Array) =>
    rounded(re, 4) + (im === 0 ? "" : ` ${im < 0 ? "−" : "+"} ${rounded(Math.abs(im), 4)}i`);
  const rows = points
    .slice(0, 50)
    .map(({ state, kind, shape, isIsolated, eigenvalues }) => [
      ...[...state].map((value) => rounded(value)),
      `${kind} ${shape}`.trim() + (isIsolated ? "" : ", one of a continuum"),
      eigenvalues.map(complex).join(", "),
    ]);
  return table([...variables, "Rest point", "Eigenvalues"], rows);
}

async function addOrbitsAndField(): Promise<void> {
  if (!main) return;
  const { job, description, run } = main;
  const [known, remarks] = [orbits, [] as string[]];
  const fits = (start: object) => Object.keys(start).every((name) => description.starts.includes(name));
  for (const start of work.equations.orbits.filter((one) => !known.has(one) && fits(one))) {
    const from = Object.entries(start)
      .map((pair) => pair.join(" = "))
      .join(", ");
    try {
      known.set(start, await engine.ask("run", { ...job, settings: { ...job.settings, ...start } }));
      if (!known.get(start)!.ok) remarks.push(`The orbit from ${from} ends early: ${known.get(start)!.message}`);
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      remarks.push(`There is no orbit from ${from}: ${error.message}`);
    }
    draw();
  }
  const shown = notes(remarks);
  if (hasField()) {
    const isTurned = axes(run)[0] !== description.variables[0];
    const sides = plot.zoom ?? box(run);
    const portrait = await engine
      .ask("portrait", { ...job, box: isTurned ? sides.toReversed() : sides })
      .catch((error: Error) => {
        if (!(error instanceof Mistake)) throw error;
        shown.push(message("note", `There is no field: ${error.message}`));
      });
    if (engine.hasNewerTask) return;
    // The user's own orbits take the place of the program's.
    field = (portrait?.curves ?? [])
      .filter(({ label }) => label !== "orbits")
      .map((curve) => ({
        ...curve,
        width: curve.isMarks ? 5.5 : curve.label ? 1.5 : 1,
        ...(isTurned && { x: curve.y, y: curve.x }),
      }));
    if (portrait) shown.unshift(restPoints(portrait, description.variables), ...notes(portrait.notes));
    draw();
  }
  element("rest-points").replaceChildren(...shown);
}

function update(): void {
  if (!main) return;
  menus.forEach((menu, k) => (menu.value = axes(main!.run)[k]));
  element("plane-hint").hidden = !starts();
  element("clear-orbits").hidden = work.equations.orbits.length === 0;
  draw();
  if (hasField() || work.equations.orbits.length > 0 || element("rest-points").hasChildNodes())
    engine.start(addOrbitsAndField);
}

export function showPlane(next: NonNullable<typeof main>): void {
  if (String(next.run.names) !== String(main?.run.names)) {
    for (const menu of menus) menu.replaceChildren(...["t", ...next.run.names].map((name) => new Option(name)));
  }
  [main, orbits, field] = [next, new Map<object, Run>(), []];
  update();
}

/** Without the further orbits and the field, which are out of date. */
export function sketchPlane(run: Run): void {
  if (!main) return;
  [main, orbits, field] = [{ ...main, run }, new Map<object, Run>(), []];
  draw();
}

export function forgetPlane(): void {
  plot.zoom = undefined;
}

plot.onZoom = update;
plot.onPick = (...place) => {
  const names = starts();
  if (!names) return;
  work.equations.orbits.push(Object.fromEntries(names.map((name, k) => [name, rounded(place[k])])));
  save();
  update();
};
element("clear-orbits").onclick = () => {
  [work.equations.orbits, orbits] = [[], new Map<object, Run>()];
  save();
  update();
};
for (const menu of menus) {
  menu.onchange = () => {
    [work.equations.plane, field] = [menus.map(({ value }) => value), []];
    save();
    update();
  };
}
