# shellcheck shell=bash
# What the checks with other compilers and libraries share. Source it after common.sh.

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
