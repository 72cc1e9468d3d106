// What both views of a run show of it.
import { message, rounded } from "../dom";
import type { Curve, Range, Run } from "../jobs";
import type { Axis } from "./canvas";

export function column(run: Run, name: string): Float64Array {
  return name === "t" ? run.t : (run.columns[run.names.indexOf(name)] ?? new Float64Array());
}

/** The index of the first of the times, which are the run's own by default, that lies beyond the horizon. */
export function horizonIndex({ horizon, t0, tFinal, t }: Run, times = t): number {
  const index = horizon === null ? -1 : times.findIndex((time) => (tFinal < t0 ? time < horizon : time > horizon));
  return index < 0 ? times.length : index;
}

export function curveOf(run: Run, x: string, y: string, colour: string, label?: string): Curve {
  const dots = run.isScattered && { isMarks: true, width: 0.7 };
  return { x: column(run, x), y: column(run, y), colour, label, greyFrom: horizonIndex(run), ...dots };
}

export function timeAxis({ t0, tFinal }: Run, label: string): Axis {
  return { label, range: t0 === tFinal ? undefined : [Math.min(t0, tFinal), Math.max(t0, tFinal)] };
}

export function beyondHorizon(run: Run): Range | undefined {
  return run.horizon === null ? undefined : [run.horizon, run.tFinal];
}

export function verdict(run: Run): HTMLElement {
  const doubt =
    run.horizon === null
      ? ""
      : `It is true to 0.001 until about t = ${rounded(run.horizon, 4)}, its horizon. Later values are grey, as they may be wrong.`;
  if (!run.ok) return message("error", `The run failed: ${run.message}. ${doubt}`);
  return message(
    "verdict",
    `The run reached t = ${rounded(run.tFinal, 10)}. ${doubt || "It is true to 0.001 throughout."}`,
  );
}
