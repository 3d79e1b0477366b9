#!/usr/bin/env bash
# Runs the installer in a fresh Debian root: once, again as an upgrade, and a third time with no way to fetch anything.
#   sudo tests/rigs/installer/run.sh [trixie|bookworm]
set -euo pipefail
# shellcheck source=tests/rigs/installer/root.sh
. "$(dirname "$0")/root.sh"

suite=${1:-trixie}
[[ $suite =~ ^(trixie|bookworm)$ ]] || fail "There is no rig for $suite: name trixie or bookworm."
rm -rf "$cache/$suite-installer"
enter "$suite" "$suite-installer"
inside /src/tests/rigs/installer/check.sh
echo "The installer rig passed on $suite."
