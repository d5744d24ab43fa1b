#!/usr/bin/env bash
# Measures the manual's figures that need a GPU. It needs no Maven, only $SPARK_HOME and two jars.
# The parts are called by their names, which ShellCheck cannot follow.
# shellcheck disable=SC2317
set -euo pipefail

all_parts=(soak operators vision duplicates everyday command stages models model_soak four_cores fetch)
if [ $# -lt 3 ]; then
  cat >&2 <<END
Usage: gpu_figures.sh OUTPUT PHOTOS LARGE_PHOTO [PART...]
  PHOTOS is a folder of JPEG files of web size, and LARGE_PHOTO is resized to a 1080p frame.
  OUTPUT gets figures.txt, and Spark's log in log.txt.
  The parts are: ${all_parts[*]}
  For a trial, set DEVICE to another than gpu, or PERCENT to a share of the usual rows.
  EVERYDAY holds more options for everyday.py, such as '--jobs 1 2 --peers opencv'.
END
  exit 2
fi
output=$1 folder=$2 large=$3
shift 3
[ $# -gt 0 ] || set -- "${all_parts[@]}"
for part in "$@"; do
  if [[ " ${all_parts[*]} " != *" $part "* ]]; then
    echo "gpu_figures.sh: the part is '$part', but must be one of: ${all_parts[*]}" >&2
    exit 2
  fi
done

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scripts=$root/src/benchmarks
jar=$root/dist/ocellus-spark-3.5.jar
photos=("$folder"/*.jpg)
device=${DEVICE:-gpu}
percent=${PERCENT:-100}
export PYTHONPATH=$scripts:$root/src/python${PYTHONPATH:+:$PYTHONPATH} PATH=$SPARK_HOME/bin:$PATH
export MASTER='local[*]' SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-24g}
export DO_NOT_TRACK=1 NO_ALBUMENTATIONS_UPDATE=1

rows() { echo $((($1 * percent + 99) / 100)); }

with_ocellus() {
  spark-submit --jars "$jar" --conf spark.sql.extensions=io.ocellus.spark.OcellusExtensions \
    --conf "spark.ocellus.device=$device" "$@"
}

bench() { spark-submit "$root/dist/ocellus-benchmarks-3.5.jar" bench "$folder" "$@" --device "$device"; }

# A heap that is touched at the start cannot pass for a leak.
with_fixed_heap() {
  SPARK_DRIVER_MEMORY=$1 SPARK_SUBMIT_OPTS="-Xms$1 -XX:+AlwaysPreTouch" "${@:2}"
}

# A peer's run takes about ten times as long as Ocellus's, and has no JIT to warm.
everyday_jobs() { with_ocellus "$scripts/everyday.py" "${photos[@]}" --peer-runs 2 "$@"; }

part_everyday() {
  read -ra options <<<"${EVERYDAY:-}"
  everyday_jobs --scale "${percent}e-2" "${options[@]}" | tee "$output/everyday.csv"
}

part_four_cores() {
  taskset --cpu-list --pid 0-3 $BASHPID >/dev/null
  everyday_jobs --scale "$((percent * 125))e-5" --peers opencv
}

part_vision() { with_ocellus "$scripts/vision.py" "${photos[@]}" --scale "${percent}e-2"; }

part_models() { with_ocellus "$scripts/models.py" "${photos[@]}" --rows "$(rows 32000)"; }

part_duplicates() {
  with_ocellus "$scripts/duplicates_speed.py" --device "$device" --rows "$(rows 1000000)" "$(rows 10000000)"
}

part_command() {
  # The command ocellus runs bin/submit.
  local commands=(
    --command "${root@Q}/bin/submit ${jar@Q} canny --device $device"
    --command "spark-submit ${jar@Q} canny --device $device"
    --command "python3 ${scripts@Q}/opencv_folder.py"
  )
  python3 "$scripts/whole_command.py" "${photos[@]}" "${commands[@]}" --files "$(rows 1000)" "$(rows 100000)"
}

part_stages() {
  bench --parts encoder --frame "$work/500x375.png"
  bench --parts device --frame "$work/1080p.png"
  nvcc -O2 -std=c++17 "$scripts/nvidia_stages.cu" -lnppif -lnppc -lnvjpeg -o "$work/nvidia_stages"
  "$work/nvidia_stages" encode "$work/500x375.ppm"
  "$work/nvidia_stages" jpeg "$work"/baseline/*.jpg
  "$work/nvidia_stages" canny "$work/500x375.pgm"
  "$work/nvidia_stages" canny "$work/1080p.pgm"
}

part_operators() {
  bench --parts operators --frame "$work/1080p.png"
  nvcc -O2 -std=c++17 "$scripts/npp_operators.cu" -lnppi{f,m,g,cc,dei,st,tc} -lnppc -o "$work/npp_operators"
  "$work/npp_operators" "$work/1080p.ppm"
}

part_fetch() {
  taskset --cpu-list --pid 0-1 $BASHPID >/dev/null
  SPARK_DRIVER_MEMORY=1g python3 "$scripts/fetch.py" "${photos[@]}" --urls "$(rows 50000)" \
    --command "spark-submit ${jar@Q} fetch {list} {output} --size 256 --allow 127.0.0.0/8 --device $device" \
    --command "img2dataset --url_list {list} --output_folder {output} --input_format csv --caption_col caption
      --output_format webdataset --image_size 256 --resize_mode keep_ratio_largest --resize_only_if_bigger True
      --retries 2 --processes_count 2 --thread_count 64 --number_sample_per_shard 5000"
}

part_soak() { with_fixed_heap 4g bench "$work/webp" --parts soak --rows "$(rows 400000)"; }

part_model_soak() {
  with_fixed_heap 8g with_ocellus "$scripts/model_soak.py" "${photos[@]}" --rows "$(rows 64000)"
}

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$output"
python3 "$scripts/stage_inputs.py" "$work" "$large" "${photos[@]}"

# A part that fails does not keep the others from running.
measure() {
  local part start code=0
  spark-submit "$jar" --version
  spark-submit "$jar" devices
  echo "$(nproc) cores of$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2), $percent% of the rows"
  for part in "$@"; do
    printf '\n## %s\n' "$part" | tee -a /dev/stderr
    start=$SECONDS
    "part_$part" &
    wait $! || { code=1 && echo "FAILED; the log is in $output/log.txt"; }
    echo "This part took $((SECONDS - start)) s."
  done
  return $code
}
measure "$@" 2>>"$output/log.txt" | tee -a "$output/figures.txt"
