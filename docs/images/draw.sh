#!/bin/bash
# For ./dev pictures: draws every picture of the README and the docs, from configs/examples.
set -euo pipefail
images=$(cd "$(dirname "$0")" && pwd)
program=$images/../../build/stats-profile
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$images/../../configs/examples"

run() {
    "$program" "$@" >/dev/null
}

# keep NAME: stores a PNG with a palette, which makes it much smaller.
keep() {
    pngquant --force --strip --nofs --speed 1 --output "$images/$1" 128 "$scratch/$1"
}

screenshot() {
    local flags=(--headless --disable-gpu --hide-scrollbars --disable-background-networking
        "--user-data-dir=$scratch/browser" "--window-size=1200,900" "--screenshot=$2")
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox) # Chromium's sandbox refuses root
    chromium "${flags[@]}" "file://$1" 2>"$scratch/browser.log" || {
        cat "$scratch/browser.log" >&2
        return 1
    }
}

# The manual's own commands draw its gallery, so that the two can't drift apart.
grep -hE '^stats-profile .* --plot [a-z]+\.svg$' "$images"/../*.md | while read -r _ command; do
    eval "run ${command% *}" '"$images/${command##* }"'
done

run -j netsweep/jobs.yaml -g "$scratch" --size 560x340 --title 'Loopback client, on native Linux'
rsvg-convert --zoom 1.5 --output "$scratch/chart.png" "$scratch/categories.svg"
keep chart.png

run -j cache-sweep/jobs.yaml --include '^4kB:TimingSimple:1$' --roi main -c --max-nodes 14 \
    -D "$scratch/graph.svg"
rsvg-convert --output "$scratch/call-graph.png" "$scratch/graph.svg"
keep call-graph.png

run report -j cache-sweep/jobs.yaml --baseline size=32kB --max-drop ipc=2% -o "$scratch/report.html"
screenshot "$scratch/report.html" "$scratch/report.png"
keep report.png
