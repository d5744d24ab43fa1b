#!/usr/bin/env bash
# Times a DeepZoom pyramid of a mosaic of 50,000 pixels a side, with a heap of 2 GB and with vips.
#   deepzoom.sh WORK_FOLDER COLOUR_PHOTO...
# The folder needs 10 GB. A mosaic that is there already is used again.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$1
shift

mkdir -p "$work"
if [ ! -f "$work/mosaic.tif" ]; then
  photos=("$@")
  squares=()
  for i in $(seq 0 99); do
    vips thumbnail "${photos[i % $#]}" "$work/$i.v" 500 --crop centre
    squares+=("$i.v")
  done
  (cd "$work" && vips arrayjoin "${squares[*]}" sheet.v --across 10 &&
    vips replicate sheet.v 'mosaic.tif[tile,tile-width=256,tile-height=256,bigtiff]' 10 10 &&
    rm sheet.v "${squares[@]}")
fi

"$root/bin/build" --if-stale 3.5
rm -rf "$work"/{ours,vips.dzi,vips_files}
TIMEFORMAT='vips dzsave: %0R s'
time vips dzsave "$work/mosaic.tif" "$work/vips" --suffix '.jpeg[Q=75]'
TIMEFORMAT='ocellus pyramid: %0R s'
time JDK_JAVA_OPTIONS=-Xmx2g "$root/bin/ocellus" pyramid "$work/mosaic.tif" "$work/ours" --format deepzoom --quality 75
