// What bundle.mjs supplies.
declare const BUILT_IN: { examples: Record<string, string>; worker: string };

declare module "core" {
  export interface Core {
    HEAPF64: Float64Array;
    stringToNewUTF8(text: string): number;
    UTF8ToString(address: number): string;
    _answer(question: number): number;
    _free(address: number): void;
  }
  export default function start(options: {
    printErr(line: string): void;
    locateFile(name: string): string;
    instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Core>;
}
