// Holds the module, so that no run can freeze the page.
import start, { type Core } from "core";

let module: WebAssembly.Module | undefined;
let started: Promise<Core> | undefined;
let notes: string[] = [];

function ask(core: Core, question: string): object {
  notes = [];
  const given = core.stringToNewUTF8(question);
  const answer = core.UTF8ToString(core._answer(given));
  core._free(given);
  return JSON.parse(answer, (_key, value: { address?: number; count: number } | null) =>
    value?.address === undefined ? value : core.HEAPF64.slice(value.address / 8, value.address / 8 + value.count),
  ) as object;
}

onmessage = async ({ data }: MessageEvent<{ module?: WebAssembly.Module; question: string }>) => {
  module ??= data.module;
  try {
    started ??= start({
      locateFile: (name) => name,
      printErr: (line) => notes.push(line.replace(/^note: /, "")),
      instantiateWasm: (imports, ready) => ready(new WebAssembly.Instance(module!, imports)),
    });
    postMessage({ ...ask(await started, data.question), notes });
  } catch (error) {
    // The module's memory can no longer be trusted.
    started = undefined;
    postMessage({ mistake: `the model is too large or too deep for this browser (${String(error)})` });
  }
};
