# shellcheck shell=bash
# Shared by the scripts that fetch and build things outside the checkout.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${HELPER2TCG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/helper2tcg}
build=$(cd "$top" && realpath -m "${BUILD:-build}")
export top cache build

# cpus_of QEMU_BUILD TARGET: the CPU models that between them enable a target's instructions; "default" is QEMU's choice.
cpus_of() {
    case $2 in
        system-x86_64 | system-i386) echo max,apic-id=0 ;;
        system-s390x | system-loongarch64) echo max ;;
        system-ppc64) echo power10 ;;
        system-*) cpus_of "$1" "${2#system-}" ;;
        hexagon) echo v73 ;;
        arm) echo max cortex-m55 "$(! grep -qs iwmmxt "$1/build.ninja" || echo pxa270)" ;;
        aarch64 | x86_64 | i386 | riscv*) echo max ;;
        mipsel | mips) echo P5600 74Kf ;;
        ppc64le) echo power10 ;;
        *) echo default ;;
    esac
}

# Where scripts/get-qemu has put Meson, for PYTHONPATH.
meson_path() { echo "$cache/python/usr/lib/python3/dist-packages"; }

say() { printf '== %s\n' "$*" >&2; }
die() { printf '%s: %s\n' "${0##*/}" "$*" >&2; exit 1; }

# private_apt NAME SUITE ARCH ARGS...: apt-get on one Debian suite, with its
# own state under the cache, so that the machine's apt set-up is left alone.
private_apt() {
    local state=$cache/apt/$1 suite=$2 arch=$3 mirror
    shift 3
    local options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none"
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
        -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o APT::Sandbox::User="$(id -un)")
    if [ ! -e "$state/updated" ]; then
        # shellcheck disable=SC2016 # apt expands this.
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
        [ -n "$mirror" ] || die "apt knows no Debian mirror; run 'apt-get update', or set QEMU_SRC"
        mkdir -p "$state"/{none,lists/partial,cache/archives/partial}
        : > "$state/status"
        printf '%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n' \
            deb "$mirror" "$suite" deb-src "$mirror" "$suite" > "$state/sources.list"
        apt-get "${options[@]}" update >&2
        touch "$state/updated"
    fi
    apt-get "${options[@]}" "$@" >&2
}

# targets_in QEMU_BUILD [KIND]: its linux-user targets; or with the kind "softmmu", its system ones.
targets_in() {
    local folder kind=${2:-linux-user}
    for folder in "$1"/libqemu-*-"$kind".a.p; do
        folder=${folder##*/libqemu-}
        folder=${2:+system-}${folder%-"$kind".a.p}
        [ ! -x "$1/qemu-$folder" ] || echo "$folder"
    done
}

# harness_on_each_cpu QEMU_BUILD TARGET ARGUMENTS...: fails if any run does.
harness_on_each_cpu() {
    local program cpu status=0
    program=$("$top/scripts/build-harness" "$1" "$2") || return
    for cpu in ${HELPER2TCG_CPUS:-$(cpus_of "$1" "$2")}; do
        [ "$cpu" != default ] || cpu=
        # shellcheck disable=SC2086 # The emulator for a cross-built harness comes with its options.
        ${HARNESS_EMULATOR:-} "$program" ${cpu:+"--cpu=$cpu"} "${@:3}" || status=1
    done
    return $status
}

# guest_command QEMU_BUILD GUEST PROGRAM: sets the array `command`, which runs one of Debian's programs.
guest_command() {
    mapfile -d '' command < <(python3 -B "$top/testsuite/bench/programs.py" "$@")
    [ "${#command[@]}" -gt 0 ] || die "cannot run $3 on $2"
}
