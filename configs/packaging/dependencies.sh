# shellcheck shell=bash
# For ./dev: `need GROUP...` installs those packages with apt, or else from conda-forge.

debian_packages() {
    case $1 in
    build)
        echo gcc g++ libc6-dev python3 scons pkg-config libglib2.0-dev libyaml-dev libisal-dev \
            libzstd-dev libsimdjson-dev libdw-dev libprotobuf-c-dev protobuf-c-compiler \
            graphviz librsvg2-bin fonts-liberation
        ;;
    test) echo check zstd ;;
    clients) # other people's programs; the tests that use one are skipped without it
        echo chromium firefox-esr poppler-utils golang-go linux-perf valgrind zsh man-db locales \
            slurmctld slurmd slurm-client munge iproute2 dpkg-dev
        echo qemu-user g++-aarch64-linux-gnu g++-riscv64-linux-gnu g++-arm-linux-gnueabihf
        command -v npm >/dev/null || echo npm
        ;;
    lint) echo clang-format clang-tidy shellcheck flake8 mypy eslint node-typescript ;;
    fuzz) echo clang libclang-rt-dev zstd ;;
    bench) echo time isal ripgrep mawk valgrind uftrace ;;
    validate)
        echo cpio device-tree-compiler debian-archive-keyring gcc-aarch64-linux-gnu \
            libc6-dev-arm64-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
        ;;
    package) echo dpkg-dev ;;
    pictures) echo chromium pngquant ;;
    *)
        echo "dev: no group of packages is named '$1'" >&2
        return 2
        ;;
    esac
}

# Prints those of the packages that are not installed.
not_installed() {
    local package
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            echo "$package"
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_use_apt() {
    [ -z "${SP_USE_CONDA:-}" ] && command -v apt-get >/dev/null || return 1
    [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v 2>/dev/null; }
}

install_with_apt() {
    local package available=()
    as_root apt-get update -qq
    for package; do
        if [ -n "$(apt-cache policy "$package" | sed -n '/Candidate: [^(]/p')" ]; then
            available+=("$package")
        else
            echo "dev: this system has no package '$package'; going on without it" >&2
        fi
    done
    [ ${#available[@]} -gt 0 ] || return 0
    echo "dev: installing ${available[*]}" >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${available[@]}" >/dev/null
}

can_build_already() {
    [ -z "${SP_USE_CONDA:-}" ] && command -v scons >/dev/null && command -v protoc-c >/dev/null &&
        pkg-config --exists glib-2.0 yaml-0.1 libisal libzstd simdjson libdw libprotobuf-c check
}

use_conda() {
    local prefix=$PWD/build/conda file=configs/packaging/environment.yml tool
    if ! cmp -s "$file" "$prefix/environment.yml"; then
        tool=$(command -v micromamba || command -v mamba || command -v conda) || {
            echo "dev: packages are missing, and neither apt (as root) nor conda is at hand." >&2
            echo "dev: install micromamba, or the packages that $file lists." >&2
            return 1
        }
        echo "dev: installing packages from conda-forge into $prefix" >&2
        rm -rf "$prefix"
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env create -q -p "$prefix" -f "$file"
        cp "$file" "$prefix/environment.yml"
    fi
    export PATH=$prefix/bin:$PATH
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
    export LDFLAGS="-Wl,-rpath,$prefix/lib ${LDFLAGS:-}"
}

need() {
    local group wanted='' missing
    for group; do
        wanted+=" $(debian_packages "$group")"
    done
    # shellcheck disable=SC2086 # one word for each package
    mapfile -t missing < <(not_installed $wanted)
    if [ ${#missing[@]} = 0 ] && [ -z "${SP_USE_CONDA:-}" ]; then
        return 0
    elif can_use_apt; then
        LC_ALL=C install_with_apt "${missing[@]}"
    elif ! can_build_already; then
        use_conda
    fi
}
