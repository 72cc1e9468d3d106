// The user's work, in the one format of links and of the browser's storage. Every later release must open it:
// add keys with defaults, and never change what one means. docs/web.md describes it.
import * as v from "valibot";

const version = 1;
const text = v.optional(v.string(), "");
const names = v.optional(v.array(v.string()), () => []);
const settings = v.record(v.string(), v.string());
const table = v.object({ name: v.string(), text: v.string(), decimal: v.optional(v.picklist(["", ".", ","]), "") });

const parts = {
  pendulum: v.object({
    settings: v.optional(settings, () => ({})),
    methods: names,
    step: text,
    tolerance: text,
    spacing: text,
  }),
  equations: v.object({
    name: v.optional(v.string(), "model"),
    text: v.string(),
    method: text,
    step: text,
    tolerance: text,
    spacing: text,
    /** The columns against time, and the two of the phase plane. If there are none, the page chooses. */
    shown: names,
    plane: names,
    logTime: v.optional(v.boolean(), false),
    /** The starts of further orbits. */
    orbits: v.optional(v.array(settings), () => []),
    tables: v.optional(v.array(table), () => []),
    fit: v.optional(v.object({ table: text, columns: text, free: names }), () => ({})),
  }),
  lu: v.object({ A: v.string(), b: v.string(), pivoting: v.optional(v.boolean(), true) }),
};

export const views = ["pendulum", "equations", "lu"] as const;
const whole = v.object({ version: v.literal(version), view: v.picklist(views), ...parts });
const stored = v.partial(whole, views);

export type View = (typeof views)[number];
export type Table = v.InferOutput<typeof table>;
export type Work = v.InferOutput<typeof whole>;
/** It may lack the parts of some views. */
export type StoredWork = v.InferOutput<typeof stored>;

export function newModel(name: string, text: string): Work["equations"] {
  return v.parse(parts.equations, { name, text });
}

export function newWork(): Work {
  return v.parse(whole, {
    version,
    view: "pendulum",
    pendulum: { methods: ["auto"] },
    equations: newModel("lorenz", BUILT_IN.examples["lorenz.ode"]),
    lu: { A: "1 2 3\n4 5 6\n7 8 10", b: "6\n15\n25" },
  });
}

/** Or else why it cannot be opened, as the end of a sentence. */
export function parsedWork(json: string): StoredWork | string {
  try {
    const given = JSON.parse(json) as { version: number };
    return given.version > version ? "comes from a newer Pendula than this page" : v.parse(stored, given);
  } catch {
    return "is damaged or cut short";
  }
}
