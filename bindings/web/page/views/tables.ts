// The user's tables, which serve `data` statements or are fitted.
import { bind, checkboxes, element, make, message, notes, rounded, table } from "../dom";
import { Engine } from "../engine";
import type { Description, Fit, Model } from "../jobs";
import { save, work } from "../storage";
import type { Table } from "../work";

const engine = new Engine((error) => element("fit-result").replaceChildren(message("error", error.message)));
const menu = element<HTMLSelectElement>("fit-table");

function rowOf(one: Table, onChange: () => void): HTMLElement {
  const marks = [
    new Option("Decimals as found", ""),
    new Option("Decimal point", "."),
    new Option("Decimal comma", ","),
  ];
  const decimal = make("select", { ariaLabel: `Decimal mark of ${one.name}` }, ...marks);
  decimal.value = one.decimal;
  decimal.onchange = () => {
    one.decimal = decimal.value as Table["decimal"];
    onChange();
  };
  const remove = () => {
    work.equations.tables = work.equations.tables.filter((other) => other !== one);
    showTables(onChange);
    onChange();
  };
  return make(
    "li",
    {},
    make("span", {}, one.name),
    decimal,
    make("button", { onclick: remove, ariaLabel: `Remove ${one.name}` }, "Remove"),
  );
}

export function showTables(onChange: () => void): void {
  const { tables, fit } = work.equations;
  element("tables").replaceChildren(...tables.map((one) => rowOf(one, onChange)));
  element("fit").hidden = tables.length === 0;
  element("fit-result").replaceChildren();
  menu.replaceChildren(...tables.map(({ name }) => new Option(name, name)));
  if (!tables.some(({ name }) => name === fit.table)) fit.table = tables[0]?.name ?? "";
  bind("fit-table", fit, "table", save);
  bind("fit-columns", fit, "columns", save);
}

/** `onFitted` is told the result, unless the model has been changed meanwhile. */
export function offerFit(model: Model, { values, text }: Description, onFitted: (fit: Fit) => void): void {
  const { fit } = work.equations;
  const names = values.filter(({ kind }) => kind !== "end" && kind !== "count").map(({ name }) => name);
  checkboxes(element("fit-free"), names, fit.free, (free) => {
    fit.free = free;
    save();
  });
  element("start-fit").onclick = () =>
    engine.start(async () => {
      const free = fit.free.filter((name) => names.includes(name));
      if (free.length === 0) throw new Error("Tick the values to fit. Their present values are the guesses.");
      const found = await engine.ask("fit", {
        ...model,
        table: work.equations.tables.find(({ name }) => name === fit.table)!,
        names: fit.columns.match(/(\[[^\]]*\]|[^\s,])+/g) ?? [],
        free,
      });
      if (work.equations.text !== text) throw new Error("The model has changed, so the fit was not used.");
      const rows = found.parameters.map(({ name, value, error, isUndetermined }) => [
        name,
        rounded(value, 9),
        rounded(error, 4) + (isUndetermined ? " (undetermined)" : ""),
      ]);
      element("fit-result").replaceChildren(
        table(["Name", "Value", "Standard error"], rows),
        found.ok
          ? message(
              "verdict",
              `The sum of squares is ${rounded(found.sumOfSquares)}. These values were put in the model.`,
            )
          : message("error", found.message),
        ...notes(found.notes),
      );
      onFitted(found);
    });
}
