#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. make_zip put the project beside it.
set -euo pipefail
cd /autograder/source
mkdir -p pendula
tar -xzf pendula.tar.gz -C pendula
# shellcheck source=scripts/common.sh
source pendula/scripts/common.sh
install_packages program grading
build release pendula
install build/release/pendula /usr/local/bin/
