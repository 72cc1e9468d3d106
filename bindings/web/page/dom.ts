// Small pieces of the page. Text goes in only as text nodes, so nothing that a user types becomes markup.

export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function rounded(x: number | null, digits = 6): string {
  if (x === null) return "not finite";
  const near = Number(x.toPrecision(digits));
  const isPlain = near === 0 || (Math.abs(near) >= 1e-4 && Math.abs(near) < 10 ** Math.max(digits, 6));
  return isPlain ? String(near) : near.toExponential().replace("e+", "e");
}

export function table(headings: string[], rows: (Node | string)[][]): HTMLElement {
  const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
  // Or a number could break at its exponent's sign.
  const cellOf = (cell: Node | string) =>
    make("td", { className: typeof cell === "string" && !cell.includes(" ") ? "whole" : "" }, cell);
  const body = rows.map((cells) => make("tr", {}, ...cells.map(cellOf)));
  return make("div", { className: "scrolls" }, make("table", {}, head, ...body));
}

export function message(kind: "error" | "note" | "verdict", text: string): HTMLElement {
  return make("p", { className: kind }, text);
}

export function notes(texts: string[]): HTMLElement[] {
  return [...new Set(texts)].map((text) => message("note", text));
}

/** Above every view, until it is dismissed. */
export function announce(text: string, kind: "error" | "note" = "error"): void {
  const notice = message(kind, text);
  notice.append(make("button", { onclick: () => notice.remove() }, "Dismiss"));
  element("notices").replaceChildren(
    ...[...element("notices").children].filter((old) => old.textContent !== notice.textContent),
    notice,
  );
}

/** Fills `host` with a checkbox for each name, and leaves the keyboard where it was. */
export function checkboxes(
  host: HTMLElement,
  names: string[],
  chosen: string[],
  onChange: (chosen: string[]) => void,
  titles = names,
): void {
  const boxes = () => [...host.querySelectorAll("input")];
  if (String(boxes().map((box) => box.value)) !== String(names)) {
    const box = (value: string) => make("input", { type: "checkbox", value });
    host.replaceChildren(...names.map((name, k) => make("label", { className: "chip" }, box(name), titles[k])));
  }
  for (const box of boxes()) box.checked = chosen.includes(box.value);
  host.onchange = () => onChange(boxes().flatMap((box) => (box.checked ? [box.value] : [])));
}

/** Shows a text or a switch of the work in a control, and passes changes back. */
export function bind<Key extends string>(
  id: string,
  part: Record<NoInfer<Key>, string | boolean>,
  key: Key,
  onChange: () => void,
): void {
  const control = element<HTMLInputElement>(id);
  const value = part[key];
  if (typeof value === "boolean") control.checked = value;
  else control.value = value;
  control[control instanceof HTMLTextAreaElement ? "oninput" : "onchange"] = () => {
    part[key] = typeof value === "boolean" ? control.checked : control.value;
    onChange();
  };
}
