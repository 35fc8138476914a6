#!/bin/bash
# load.sh ARCHIVE: import an image on every running node. The others import it when they boot.
set -euo pipefail
# shellcheck source=lib/common.sh
source /srv/src/lib/common.sh
imports=()
for node in /srv/nodes/*; do
  pid=$(live_pid "$node/pid") || continue
  import_image "$1" "$node/lib" nsenter -t "$pid" --mount --pid >/dev/null &
  imports+=($!)
done
for import in "${imports[@]}"; do wait "$import"; done
