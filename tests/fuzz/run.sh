#!/bin/bash
# run.sh [SECONDS [NAME...]]: fuzzes each parser for that long, starting from its seeds.
# With 0 seconds it only replays the seeds and past findings. Run it as ./dev fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
names=("${@:2}")
if [ ${#names[@]} = 0 ]; then
    mapfile -t names < <(ls tests/fuzz/inputs)
fi

fuzz_one() {
    local name=$1 seconds=$2 build=${SP_BUILD:-build/fuzz}
    local program=$build/fuzz_$name work=$build/work/$name
    local effort=("tests/fuzz/inputs/$name"/*)
    [ -x "$program" ] || program=$build/fuzz_profile
    mkdir -p "$work/corpus"
    [ "$seconds" = 0 ] ||
        effort=(-max_len=8192 "-max_total_time=$seconds" "$work/corpus" "tests/fuzz/inputs/$name")
    if SP_FUZZ_FORMAT=$name G_SLICE=always-malloc "$program" -timeout=20 \
        "-artifact_prefix=$work/" "${effort[@]}" >"$work/log" 2>&1; then
        echo "fuzz: $name: $(grep -a '^Done' "$work/log" || echo "${#effort[@]} replayed")"
    else
        tail -n 40 "$work/log"
        echo "fuzz: $name FAILED; once it is mended, keep the input in tests/fuzz/inputs/$name/"
        return 1
    fi
}
export -f fuzz_one
printf '%s\n' "${names[@]}" | xargs -P "$(nproc)" -I{} bash -c 'fuzz_one "$@"' - {} "$seconds"
