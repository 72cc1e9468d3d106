// An elimination, step by step, and the flags of LUfac, Lsolve and Usolve.
import { bind, element, make, message, notes, rounded, table } from "../dom";
import { Engine } from "../engine";
import { plain } from "../files";
import type { Elimination, Matrix } from "../jobs";
import { save, setAside, work } from "../storage";

const examples: Record<string, { A: string; b: string; pivoting: boolean }> = {
  "Three rows": { A: "1 2 3\n4 5 6\n7 8 10", b: "6\n15\n25", pivoting: true },
  "A tiny pivot, not swapped": { A: "1e-20 1\n1 1", b: "1\n2", pivoting: false },
  "Nearly singular": { A: "0 1 -4\n2 -3 2\n5 -8 7", b: "8\n1\n1", pivoting: true },
  "Singular: iflag 3": { A: "1 2\n2 4", b: "1\n1", pivoting: true },
  "Not square: iflag 1": { A: "1 2 3\n4 5 6", b: "1\n2", pivoting: true },
  "Not finite: iflag −1": { A: "1 NaN\n3 4", b: "1\n2", pivoting: true },
};

const engine = new Engine((error) => {
  element("lu-mistake").replaceChildren(message("error", error.message));
  element("lu-results").classList.add("stale");
});
let found: Elimination | undefined;
let step = 0;

function matrix(name: string, rows: Matrix, roleOf: (i: number, j: number) => string = () => ""): HTMLElement {
  const cells = (row: Float64Array, i: number) =>
    Array.from(row, (value, j) => make("td", { className: roleOf(i, j), title: String(value) }, rounded(value, 8)));
  const entries = make("table", { ariaLabel: name }, ...rows.map((row, i) => make("tr", {}, ...cells(row, i))));
  return make("div", { className: "matrix" }, make("i", {}, `${name} =`), entries);
}

/** Of the step that clears column k. */
function story(after: Matrix, k: number, swap: number): string[] {
  if (after[k][k] === 0) return ["The column is zero from the diagonal down, so there is nothing to eliminate."];
  const reason = work.lu.pivoting
    ? `the largest in column ${k + 1} from row ${k + 1} down`
    : "taken from the diagonal as it stands";
  return [
    `The pivot is ${rounded(after[k][k], 8)}, ${reason}.`,
    swap === k ? "No swap." : `Swap rows ${k + 1} and ${swap + 1}.`,
    ...after
      .slice(k + 1)
      .map((row, i) => `row ${k + i + 2} ← row ${k + i + 2} − (${rounded(row[k], 8)}) × row ${k + 1}`),
  ];
}

function showStep(wanted: number): void {
  if (!found) return;
  const { steps, swaps } = found;
  step = Math.max(0, Math.min(wanted, steps.length - 1));
  const k = step - 1;
  const done = (count: number) => (i: number, j: number) => (j < count && i > j ? "multiplier" : "");
  const withPivot = (count: number, row: number) => (i: number, j: number) =>
    i === row && j === k ? "pivot" : done(count)(i, j);
  const matrices =
    step === 0
      ? [matrix("A", steps[0])]
      : [matrix("before", steps[k], withPivot(k, swaps[k])), matrix("after", steps[step], withPivot(step, k))];
  const lines = step === 0 ? ["The matrix as it was given."] : story(steps[step], k, swaps[k]);
  element("step-number").textContent = `Step ${step} of ${steps.length - 1}`;
  element("step-back").ariaDisabled = String(step === 0);
  element("step-on").ariaDisabled = String(step === steps.length - 1);
  element("step").replaceChildren(
    make("div", { className: "matrices" }, ...matrices),
    make("ul", {}, ...lines.map((line) => make("li", {}, line))),
  );
}

async function eliminate(): Promise<void> {
  const { A, b, pivoting } = work.lu;
  const answer = await engine.ask("eliminate", { A: plain(A), b: plain(b), pivoting });
  const { flags, factors, swaps, c, x, diagnostics } = (found = answer);
  showStep(step);
  const rows = flags.map(({ routine, iflag, message }) => [
    routine,
    make("b", { className: iflag === 0 ? "good" : "bad" }, String(iflag)),
    message,
  ]);
  element("flags").replaceChildren(table(["Routine", "iflag", "Meaning"], rows), ...notes(answer.notes));
  const p = factors && [Float64Array.from(swaps, (row) => row + 1)];
  const group = (named: Record<string, Matrix | undefined>) =>
    Object.entries(named).flatMap(([name, entries]) => (entries ? [matrix(name, entries)] : []));
  element("factors").replaceChildren(...group({ P: factors?.P, L: factors?.L, U: factors?.U, p }));
  element("solution").replaceChildren(...group({ c, x }), make("pre", {}, diagnostics ?? ""));
  element("factors").parentElement!.hidden = !factors;
  element("solution").parentElement!.hidden = !c;
  element("lu-mistake").replaceChildren();
  element("lu-results").classList.remove("stale");
}

function update(): void {
  save();
  engine.start(eliminate);
}

export function showLu(): void {
  step = 0;
  for (const key of ["A", "b", "pivoting"] as const) bind(`lu-${key}`, work.lu, key, update);
  update();
}

const menu = element<HTMLSelectElement>("lu-examples");
menu.append(...Object.keys(examples).map((name) => new Option(name)));
menu.onchange = () => {
  const isExample = Object.values(examples).some(({ A, b }) => A === work.lu.A && b === work.lu.b);
  if (!menu.value || !(isExample || setAside("lu"))) return;
  Object.assign(work.lu, examples[menu.value]);
  showLu();
};
menu.onblur = () => (menu.value = "");
element("step-back").onclick = () => showStep(step - 1);
element("step-on").onclick = () => showStep(step + 1);
