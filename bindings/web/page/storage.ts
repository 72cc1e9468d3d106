// Keeps the work in the browser. What is about to be replaced, or cannot be read, is first set aside.
import { announce, element, make } from "./dom";
import { saveFile } from "./files";
import { newWork, parsedWork, views, type StoredWork, type View } from "./work";

const currentKey = "pendula.work";
const earlierPrefix = "pendula.earlier.";
/** Of each view. */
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
  const viewOf = (text: string | null) => (parsedWork(text ?? "") as Partial<StoredWork>).view;
  const alike = keys.filter((key) => viewOf(localStorage.getItem(key)) === viewOf(json));
  for (const key of alike.slice(mostEarlier)) localStorage.removeItem(key);
}

/** One view's work, which is all that a link to it tells. */
export function partOf(view: View, whole: StoredWork = work): string {
  return JSON.stringify({ version: whole.version, view, [view]: whole[view] });
}

/** What another tab has stored, as far as it is not this tab's too. */
function putAsideOthers(json: string): void {
  const found = parsedWork(json);
  if (typeof found === "string") return putAside(json);
  for (const view of views) {
    const part = partOf(view, found);
    if (found[view] && part !== partOf(view) && part !== partOf(view, newWork())) putAside(part);
  }
}

/** Whether the view's work may now be replaced. */
export function setAside(view: View): boolean {
  if (JSON.stringify(work[view]) === JSON.stringify(newWork()[view])) return true;
  return guarded(() => putAside(partOf(view))) || confirm("Your present work cannot be kept. Replace it?");
}

export function save(): void {
  guarded(() => {
    const present = localStorage.getItem(currentKey);
    if (present !== null && present !== known) putAsideOthers(present);
    const json = JSON.stringify(work);
    localStorage.setItem(currentKey, json);
    [known, hasWarned] = [json, false];
    sessionStorage.setItem(currentKey, json);
  });
}

/** The latest work of any tab, and over it this tab's own from before a reload. */
export function restore(): void {
  guarded(() => {
    for (const json of [localStorage.getItem(currentKey), sessionStorage.getItem(currentKey)]) {
      if (json === null) continue;
      const found = parsedWork(json);
      if (typeof found === "string") {
        announce(`Your saved work ${found}. It is kept under “Earlier work”.`);
        continue;
      }
      Object.assign(work, found);
      known = json;
    }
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
