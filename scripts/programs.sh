# shellcheck shell=bash
# Debian's programs as guests, for scripts/bench and scripts/check-qemu.  Needs lib.sh.

inputs=${cache:?}/inputs

# guest_command QEMU_BUILD GUEST PROGRAM: sets the array `command`.  GUEST is TARGET or TARGET:CPU.
guest_command() {
    local target=${2%%:*} root libraries
    root=$("${top:?}/scripts/get-sysroot" "$target")
    libraries=$(printf '%s:' "$root"/lib/*-linux-gnu* "$root"/usr/lib/*-linux-gnu*)
    command=("$1/qemu-$target" -L "$root" -E "LD_LIBRARY_PATH=${libraries%:}")
    [ "$2" = "$target" ] || command+=(-cpu "${2#*:}")
    case $3 in
        cjpeg) command+=("$root/usr/bin/cjpeg" -quality 90 "$inputs/picture.ppm") ;;
        djpeg) command+=("$root/usr/bin/djpeg" "$inputs/picture.jpg") ;;
        dav1d) command+=("$root/usr/bin/dav1d" -q --threads 1 -i "$inputs/video.ivf" --muxer yuv -o -) ;;
        dwebp) command+=("$root/usr/bin/dwebp" -quiet "$inputs/picture.webp" -ppm -o -) ;;
        vpxdec) command+=("$root/usr/bin/vpxdec" --i420 -t 1 -o - "$inputs/video.vp9") ;;
        flac) command+=("$root/usr/bin/flac" -s -c "$inputs/sound.wav") ;;
        lua) command+=("$root/usr/bin/lua5.4" "$top/testsuite/bench/control.lua") ;;
        sqlite) command+=("$root/usr/bin/sqlite3" -init /dev/null :memory: ".read '$top/testsuite/bench/control.sql'") ;;
        xz) command+=("$root/usr/bin/xz" -T1 -2 -c "$inputs/small.ppm") ;;
        xz-threads) command+=("$root/usr/bin/xz" -T2 --block-size=200000 -1 -c "$inputs/small.ppm") ;;
        start-up) command+=("$root/usr/bin/lua5.4" -v) ;;
        translation) command+=("$root/usr/bin/sqlite3" -init /dev/null :memory: 'CREATE TABLE t (a); INSERT INTO t VALUES (1); SELECT json_group_array(a) FROM t') ;;
        *) die "unknown program '$3'" ;;
    esac
}

# Encodes the inputs once, with the x86-64 programs on QEMU_BUILD's emulator.
make_inputs() {
    [ ! -e "$inputs/made" ] || return 0
    say "making the programs' inputs"
    mkdir -p "$inputs"
    "${CC:-gcc}" -O2 "$top/testsuite/bench/make-input.c" -o "$inputs/make-input"
    "$inputs/make-input" picture > "$inputs/picture.ppm"
    "$inputs/make-input" video > "$inputs/video.y4m"
    "$inputs/make-input" sound > "$inputs/sound.wav"
    head -c 1500000 "$inputs/picture.ppm" > "$inputs/small.ppm"

    local root run
    root=$("$top/scripts/get-sysroot" x86_64)
    run=("$root/lib64/ld-linux-x86-64.so.2" --library-path "$root/lib/x86_64-linux-gnu:$root/usr/lib/x86_64-linux-gnu")
    [ "$(uname -m)" = x86_64 ] || run=("$1/qemu-x86_64" "${run[@]}")
    "${run[@]}" "$root/usr/bin/cjpeg" -quality 90 "$inputs/picture.ppm" > "$inputs/picture.jpg"
    "${run[@]}" "$root/usr/bin/cwebp" -quiet -q 85 "$inputs/picture.ppm" -o "$inputs/picture.webp"
    "${run[@]}" "$root/usr/bin/SvtAv1EncApp" --preset 8 --crf 30 -i "$inputs/video.y4m" -b "$inputs/video.ivf" 2> "$inputs/encoder.log"
    "${run[@]}" "$root/usr/bin/vpxenc" -q --codec=vp9 --good --cpu-used=4 --passes=1 --target-bitrate=800 --ivf -o "$inputs/video.vp9" "$inputs/video.y4m"
    touch "$inputs/made"
}
