// Files that are opened or saved.
import { announce, make } from "./dom";
import { Engine } from "./engine";
import type { Jobs } from "./jobs";

/** Unlike File.text, a FileReader heeds the byte-order mark of UTF-16. */
export function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("it cannot be read"));
    reader.readAsText(file);
  });
}

/** The browser's version of make_plain, in homework/io/reading/unicode.hpp. */
export function plain(text: string): string {
  return text
    .replaceAll("\x1a", "")
    .replace(/(?!\u00ad)\p{Cf}/gu, "")
    .replace(/\p{Dash}/gu, "-")
    .replace(/[\f\p{Zs}]/gu, " ")
    .replaceAll("’", "'")
    .replaceAll("…", "...");
}

export function saveFile(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(typeof content === "string" ? new Blob([content]) : content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const engine = new Engine((error) => announce(`No table was saved: ${error.message}`));

/** Its numbers read back exactly. A model's names start with a letter, so no spreadsheet takes one for a formula. */
export function saveTrajectory(name: string, job: Jobs["tabulate"][0]): void {
  engine.start(async () => {
    const { names, cells } = await engine.ask("tabulate", job);
    const lines = [["t", ...names].map((one) => (one.includes(",") ? `"${one}"` : one)).join()];
    const width = names.length + 1;
    for (let k = 0; k < cells.length; k += width) lines.push(cells.subarray(k, k + width).join());
    saveFile(`${name}.csv`, lines.join("\n") + "\n");
  });
}
