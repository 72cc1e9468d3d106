// Puts the module, the scripts, the examples and the licences into one HTML file.
// Usage: node bundle.mjs BUILD-TREE PAGE EMSCRIPTEN-ROOT
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [tree, page, emscripten] = process.argv.slice(2).map((path) => resolve(path));
const here = import.meta.dirname;
const read = (...path) => readFileSync(resolve(here, ...path), "utf8");
const packages = new Set();

function bundled(entry, options) {
  const common = {
    absWorkingDir: here,
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
  };
  const { outputFiles, metafile } = buildSync({ entryPoints: [entry], target: "es2022", ...common, ...options });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (folder) packages.add(folder[0]);
  }
  return outputFiles[0].text;
}

function licences() {
  const notices = [...packages].sort().map((folder) => {
    const file = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return [folder.split("node_modules/").pop(), read(folder, file)];
  });
  const header = (path, pattern) => pattern.exec(read(tree, "include", path))[0];
  // The JSON library's header only names the MIT licence, whose terms stand in full above it.
  notices.push(
    ["{fmt}", header("fmt/format.h", /Copyright[^]*?(?=\*\/)/)],
    ["JSON for Modern C++, under the MIT licence", header("nlohmann/json.hpp", /Copyright.*/)],
    ["Emscripten", read(emscripten, "LICENSE")],
    ["musl", read(emscripten, "system/lib/libc/musl/COPYRIGHT")],
    ["libc++, libc++abi, libunwind and compiler-rt", read(emscripten, "system/lib/libcxx/LICENSE.TXT")],
  );
  return notices.map(([name, text]) => `== ${name} ==\n\n${text.trim()}\n`).join("\n");
}

const folder = "../../homework/tools/run/examples";
const builtIn = {
  examples: Object.fromEntries(
    readdirSync(join(here, folder))
      .sort()
      .map((name) => [name, read(folder, name)]),
  ),
  worker: bundled("page/worker.ts", { alias: { core: join(tree, "core.mjs") }, define: { "import.meta.url": '""' } }),
};
const parts = {
  module: gzipSync(readFileSync(join(tree, "core.wasm")), { level: 9 }).toString("base64url"),
  script: bundled("page/main.ts", { define: { BUILT_IN: JSON.stringify(builtIn) } }),
  style: bundled("page/style.css", { loader: { ".woff2": "dataurl" } }),
  licences: licences().replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
writeFileSync(
  page,
  read("page/index.html").replace(/{{(\w+)}}/g, (_, name) => parts[name]),
);
