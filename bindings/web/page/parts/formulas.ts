// The library's LaTeX, typeset.
import temml from "temml";
import { make, message } from "../dom";

let shown: string | undefined;

/** Each display follows a comment that is its title. */
export function showFormulas(host: HTMLElement, latex: string): void {
  const mostLetters = 30_000;
  if (latex === shown) return;
  shown = latex;
  if (latex === "" || latex.length > mostLetters)
    return host.replaceChildren(message("note", "This model is too large to typeset."));
  host.replaceChildren();
  for (const section of latex.split(/^% /m).filter((text) => text.trim())) {
    const [title, ...lines] = section.split("\n");
    const display = make("div");
    temml.render(lines.join("\n"), display, { displayMode: true });
    host.append(make("h3", {}, title), make("div", { className: "scrolls" }, display));
  }
}
