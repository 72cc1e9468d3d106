// What the page asks of the module, and what it answers; see core/answer.cpp.
import type { Table } from "./work";

export interface Model {
  text: string;
  settings: Record<string, string>;
  tables: Table[];
}

/** As typed. Whatever is empty, the library chooses. */
export interface Choices {
  method?: string;
  step?: string;
  tolerance?: string;
}

export interface Method {
  name: string;
  title: string;
  isAdaptive: boolean;
}

export interface Value {
  name: string;
  value: number | null;
  kind: "parameter" | "count" | "start" | "angle" | "end";
}

export interface Description {
  /** With the settings written into it. */
  text: string;
  values: Value[];
  variables: string[];
  /** What settings call each variable's start. A boundary value problem has none. */
  starts: string[];
  latex: string;
}

export interface Run {
  ok: boolean;
  message: string;
  line: number;
  method: string;
  steps: number;
  events: number;
  t0: number;
  tFinal: number;
  /** Null if the run is right throughout. */
  horizon: number | null;
  names: string[];
  /** Whether the points are too far apart to be joined by lines. */
  isScattered: boolean;
  t: Float64Array;
  columns: Float64Array[];
  last: Float64Array;
  drifts: { name: string; initial: number | null; largest: number | null; t: Float64Array; error: Float64Array }[];
  notes: string[];
}

export interface Fit {
  ok: boolean;
  message: string;
  parameters: { name: string; value: number; error: number | null; isUndetermined: boolean }[];
  sumOfSquares: number;
  t: Float64Array;
  columns: { name: string; values: Float64Array }[];
  text: string;
}

/** A NaN breaks the line. */
export interface Curve {
  label?: string;
  colour: string;
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  width?: number;
  isMarks?: boolean;
  /** The first point beyond the horizon. */
  greyFrom?: number;
}

export type Range = [number, number];
export type Matrix = Float64Array[];

export interface Portrait {
  curves: Curve[];
  points: { state: Float64Array; eigenvalues: Float64Array[]; kind: string; shape: string; isIsolated: boolean }[];
}

export interface Elimination {
  /** A, and then the matrix with its multipliers after each step. */
  steps: Matrix[];
  swaps: number[];
  flags: { routine: string; iflag: number; message: string }[];
  factors?: Record<"P" | "L" | "U", Matrix>;
  c?: Matrix;
  x?: Matrix;
  diagnostics?: string;
}

export interface Jobs {
  methods: [object, { methods: Method[] }];
  describe: [Model, Description];
  /** A sketch skips the search for the horizon. */
  run: [Model & Choices & { points: number; withPoints?: boolean; isSketch?: boolean }, Run];
  tabulate: [Model & Choices & { spacing: string }, { names: string[]; cells: Float64Array }];
  fit: [Model & { table: Table; names: string[]; free: string[] }, Fit];
  portrait: [Model & { box: Range[] }, Portrait];
  eliminate: [{ A: string; b: string; pivoting: boolean }, Elimination];
}
