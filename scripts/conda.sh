# shellcheck shell=bash
# What the scripts that use other compilers and libraries share. Source it after common.sh.

skip_without_micromamba() {
  command -v micromamba >/dev/null && return
  echo "$(basename "$0"): skipped, as there is no micromamba"
  exit 0
}

# conda_tools FOLDER PACKAGE...
conda_tools() {
  local action=create
  [[ ! -d $1/conda-meta ]] || action=update
  micromamba "$action" --yes --quiet --prefix "$1" -c conda-forge --override-channels "${@:2}" >&2
}

# Unless there is an emcc, puts conda-forge's on the path, with the Node.js that comes with it.
find_emscripten() {
  command -v emcc >/dev/null && return
  local tools=$PWD/build/web/tools
  # Its configuration holds the folder's name, so one that has moved is installed again.
  if ! grep -sqF "'$tools/bin'" "$tools"/lib/emscripten-*/.emscripten; then
    if ! command -v micromamba >/dev/null; then
      echo "The page needs Emscripten 4: put its emcc on the path, or micromamba, which fetches it." >&2
      exit 3
    fi
    rm -rf "$tools"
    conda_tools "$tools" emscripten=4.0.9
  fi
  PATH=$tools/bin:$PATH
}

# check_syntax BUILD-TREE COMPILER-FLAGS [FILE or FOLDER...]: runs the tree's compile commands, without making code.
check_syntax() {
  # xargs goes on after a failure, so one run shows every error.
  python3 - "$@" <<'END' | (cd "$1" && xargs -0 -r -n 1 -P "${jobs:?}" sh -c)
import json, pathlib, sys
tree, flags, *names = sys.argv[1:]
wanted = [pathlib.Path(name).resolve() for name in names or ["."]]
with open(f"{tree}/compile_commands.json") as listing:
    entries = [e for e in json.load(listing) if any(map(pathlib.Path(e["file"]).resolve().is_relative_to, wanted))]
if not entries:
    sys.exit("there is no such source")
for entry in entries:
    print(entry["command"], "-fsyntax-only", flags, end="\0")
END
}
