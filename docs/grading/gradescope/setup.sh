#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. make_zip put the project beside it.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
cd "$root/source"
mkdir -p pendula
tar -xzf pendula.tar.gz -C pendula
# shellcheck source=scripts/common.sh
source pendula/scripts/common.sh
install_packages program grading
build release pendula
# The program and its source can factor a matrix, so neither is left within the students' reach.
install -m 700 build/release/pendula "${PENDULA_BIN:-/usr/local/bin}/"
cd "$root/source"
rm -r pendula pendula.tar.gz
