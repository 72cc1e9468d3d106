// A slider and a field for exact entry, for each of a model's values.
import { scaleLinear } from "d3-scale";
import { make, rounded } from "../dom";
import type { Value } from "../jobs";

function limitsOf({ value, kind }: Value): { min: string; max: string; step: string } {
  const size = Math.abs(value ?? 0);
  if (kind === "angle" && size <= 3.14) return { min: "-3.14", max: "3.14", step: "0.01" };
  const max = scaleLinear([0, 2 * size || 1], [0, 1])
    .nice(4)
    .domain()[1];
  const step = Math.max(Number(`1e${Math.floor(Math.log10(max / 100))}`), kind === "count" ? 1 : 0);
  const keepsSign = kind !== "start" && kind !== "angle" && (value ?? 0) > 0;
  return { min: String(keepsSign ? step : -max), max: String(max), step: String(step) };
}

export class Sliders {
  private rows = new Map<string, { row: HTMLElement; slider: HTMLInputElement; field: HTMLInputElement }>();

  /** An empty expression stands for the model's own. */
  constructor(
    private readonly host: HTMLElement,
    private readonly onSet: (name: string, expression: string) => void,
    private readonly titleOf = (name: string) => name,
  ) {}

  forget(): void {
    this.rows.clear();
    this.host.replaceChildren();
  }

  /** A slider keeps its element, and its limits while they suit the value, as it may be in the user's hand. */
  show(values: Value[], typed: Record<string, string>): void {
    if (String(values.map(({ name }) => name)) !== String([...this.rows.keys()])) {
      this.rows = new Map(values.map((one) => [one.name, this.rows.get(one.name) ?? this.newRow(one)]));
      this.host.replaceChildren(...[...this.rows.values()].map(({ row }) => row));
    }
    for (const one of values) {
      const { slider, field } = this.rows.get(one.name)!;
      const value = one.value ?? 0;
      const isHeld = document.activeElement === slider;
      const isOff =
        value < Number(slider.min) ||
        value > Number(slider.max) ||
        (value !== 0 && Math.abs(value) < Number(slider.step));
      if (isOff && !isHeld) Object.assign(slider, limitsOf(one));
      if (!isHeld) slider.value = String(value);
      if (document.activeElement !== field)
        field.value = Object.hasOwn(typed, one.name) ? typed[one.name] : rounded(one.value);
    }
  }

  private newRow(one: Value) {
    const title = this.titleOf(one.name);
    const slider = make("input", { type: "range", ariaLabel: `${title}, slider`, ...limitsOf(one) });
    const field = make("input", { ariaLabel: title, spellcheck: false, autocapitalize: "off" });
    slider.oninput = () => this.onSet(one.name, (field.value = slider.value));
    field.onchange = () => this.onSet(one.name, field.value.trim());
    return { row: make("div", { className: "slider" }, make("span", { title }, title), slider, field), slider, field };
  }
}
