// Chooses the view, and opens links and earlier work.
import { packed, unpacked } from "./bytes";
import { announce, element } from "./dom";
import { Engine } from "./engine";
import { listEarlier, partOf, restore, save, setAside, work } from "./storage";
import { parsedWork, views, type StoredWork, type View } from "./work";

const linkMark = "#work=";
/** A view's code is started only when it is needed, as the editor's would delay the first picture. */
const painters = {
  pendulum: async () => (await import("./views/pendulum")).showPendulum(),
  equations: async () => (await import("./views/equations")).showEquations(),
  lu: async () => (await import("./views/lu")).showLu(),
};
/** The part of the work that each view has been shown. */
const shown: Partial<Record<View, object>> = {};
const dialog = (id: string) => element<HTMLDialogElement>(id);

function show(view: View): void {
  work.view = view;
  for (const one of views) {
    element(one).hidden = one !== view;
    element(`show-${one}`).ariaCurrent = one === view ? "page" : null;
  }
  if (shown[view] !== work[view]) void painters[view]();
  shown[view] = work[view];
  save();
}

function open(found: StoredWork): void {
  for (const id of ["share", "earlier"]) dialog(id).close();
  const replaced = views.filter((view) => found[view] && JSON.stringify(found[view]) !== JSON.stringify(work[view]));
  if (!replaced.every(setAside)) return show(work.view);
  Object.assign(work, found);
  show(found.view);
}

async function openLink(link: string): Promise<void> {
  const read = async () => unpacked(decodeURIComponent(link.split(linkMark)[1]).replace(/\s/g, "")).text();
  const found = parsedWork(await read().catch(() => ""));
  if (typeof found === "string") {
    dialog("share").close();
    announce(`The link ${found}. Your own work is as it was.`);
    return show(work.view);
  }
  open(found);
  // Or a reload would undo what is done from here on.
  history.replaceState(null, "", location.href.split("#")[0]);
}

function followAddress(): void {
  if (location.hash.length > 1) void openLink(location.hash);
  else show(work.view);
}

for (const view of views) element(`show-${view}`).onclick = () => show(view);
element("stop").onclick = () => Engine.stopAll();
element("show-licences").onclick = () => dialog("licences").showModal();
element("show-earlier").onclick = () => {
  listEarlier(open);
  dialog("earlier").showModal();
};

const link = element<HTMLInputElement>("link");
element("show-share").onclick = async () => {
  link.value = location.href.split("#")[0] + linkMark + (await packed(partOf(work.view)));
  element("copy").textContent = "Copy";
  dialog("share").showModal();
  link.select();
};
element("copy").onclick = async () => {
  link.select();
  const copy = async () => navigator.clipboard.writeText(link.value);
  element("copy").textContent = await copy().then(
    () => "Copied",
    () => "Press Ctrl+C",
  );
};
element("open-link").onclick = () => void openLink(element<HTMLInputElement>("their-link").value);

document.ondragover = (event) => event.preventDefault();
// It comes before the editor's own handler, which would paste the file.
document.addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    show("equations");
    const files = [...event.dataTransfer.files];
    void import("./views/equations").then(({ openFiles }) => openFiles(files));
  },
  { capture: true },
);

restore();
window.onhashchange = followAddress;
followAddress();
