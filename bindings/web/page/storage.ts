// Keeps the work in the browser. What is about to be replaced, or cannot be read, is first set aside.
import { announce, element, make } from "./dom";
import { saveFile } from "./files";
import { newWork, parsedWork, type StoredWork, type View } from "./work";

const currentKey = "pendula.work";
const earlierPrefix = "pendula.earlier.";
const mostEarlier = 30;

export const work = newWork();
/** What this tab last read or wrote. Anything else under the key is another tab's, or unreadable. */
let known: string | null = null;
let hasWarned = false;

/** A browser may refuse storage altogether, or be out of room. */
function guarded(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    if (!hasWarned)
      announce("This browser cannot keep your work, so a reload would lose it. Save the model, or share a link.");
    hasWarned = true;
    return false;
  }
}

function earlierKeys(): string[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(earlierPrefix))
    .sort()
    .reverse();
}

function putAside(json: string): void {
  const keys = earlierKeys();
  if (keys.some((key) => localStorage.getItem(key) === json)) return;
  let time = Date.now();
  while (keys.includes(earlierPrefix + time)) ++time;
  localStorage.setItem(earlierPrefix + time, json);
  for (const key of keys.slice(mostEarlier)) localStorage.removeItem(key);
}

/** One view's work, which is all that a link to it tells. */
export function partOf(view: View): string {
  return JSON.stringify({ version: work.version, view, [view]: work[view] });
}

/** Whether the view's work may now be replaced. */
export function setAside(view: View): boolean {
  if (JSON.stringify(work[view]) === JSON.stringify(newWork()[view])) return true;
  return guarded(() => putAside(partOf(view))) || confirm("Your present work cannot be kept. Replace it?");
}

export function save(): void {
  guarded(() => {
    const present = localStorage.getItem(currentKey);
    if (present !== null && present !== known) putAside(present);
    const json = JSON.stringify(work);
    localStorage.setItem(currentKey, json);
    [known, hasWarned] = [json, false];
  });
}

export function restore(): void {
  guarded(() => {
    const json = localStorage.getItem(currentKey);
    if (json === null) return;
    const found = parsedWork(json);
    if (typeof found === "string") return announce(`Your saved work ${found}. It is kept under “Earlier work”.`);
    Object.assign(work, found);
    known = json;
  });
}

export function listEarlier(open: (found: StoredWork) => void): void {
  guarded(() => {
    const items = earlierKeys().map((key) => {
      const json = localStorage.getItem(key) ?? "";
      const found = parsedWork(json);
      const when = new Date(Number(key.slice(earlierPrefix.length))).toLocaleString();
      const button =
        typeof found === "string"
          ? make("button", { onclick: () => saveFile("pendula-work.json", json) }, "Save as a file")
          : make("button", { onclick: () => open(found) }, "Open");
      const what = typeof found === "string" ? `work that ${found}` : (found.equations?.name ?? found.view);
      return make("li", {}, make("span", {}, `${when}: ${what}`), button);
    });
    element("earlier-list").replaceChildren(...(items.length > 0 ? items : [make("li", {}, "Nothing so far.")]));
  });
}
