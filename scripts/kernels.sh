# shellcheck shell=bash
# Debian's kernels as guests, for scripts/check-qemu, scripts/sanitize and scripts/bench.  Needs lib.sh.

# fetch_kernel FOLDER SUITE DEBIAN_ARCH KERNEL_PACKAGE: starts FOLDER afresh, with the kernel and with busybox in root/.
fetch_kernel() {
    local kernel
    rm -rf "$1" && mkdir -p "$1/root/dev"
    : > "$1/root/dev/null"
    (cd "$1" && private_apt "$2-$3" "$2" "$3" download busybox-static)
    kernel=$(/usr/lib/apt/apt-helper cat-file "${cache:?}/apt/$2-$3"/lists/*_Packages* | sed -n "/^Package: $4\$/,/^\$/s/^Depends: \([^ ]*\).*/\1/p")
    (cd "$1" && private_apt "$2-$3" "$2" "$3" download "$kernel")
    dpkg -x "$1"/busybox-static_*.deb "$1/root"
    dpkg --fsys-tarfile "$1"/linux-image-*.deb | tar -xO --wildcards './boot/vmlinu*' > "$1/kernel"
}

# pack_initrd FOLDER LINE...: the lines are its init, which ends by rebooting.  stty waits until all output has been sent.
pack_initrd() {
    printf '%s\n' '#!/bin/busybox sh' "${@:2}" 'busybox stty -echo' 'busybox reboot -f' > "$1/root/init"
    chmod +x "$1/root/init"
    (cd "$1/root" && find . | cpio --quiet -o -H newc) > "$1/initrd"
}

# Prints a folder with Debian 13's arm64 kernel, and an initrd that runs two of the everyday scripts.
everyday_system() {
    local root folder=$cache/guests/everyday-system scripts=${top:?}/testsuite/bench/everyday
    if [ ! -e "$folder/initrd" ]; then
        root=$("$top/scripts/get-sysroot" --everyday aarch64 perl-base sqlite3)
        fetch_kernel "$folder" trixie arm64 linux-image-cloud-arm64
        cp -a "$root"/{bin,lib} "$scripts"/work.{pl,sql} "$folder/root"
        cp -a "$root"/usr/{bin,lib} "$folder/root/usr"
        pack_initrd "$folder" 'perl work.pl' 'sqlite3 -init work.sql :memory: .quit'
    fi
    echo "$folder"
}

# vector_machine TARGET COMMAND: prints QEMU's arguments, one a line, for a system with Debian 13's kernel.  It runs that command,
# which may use /loops and /vector-faults.
vector_machine() {
    local programs folder=$cache/guests/vector-system-$1
    programs=$("$top/scripts/build-guests")
    if [ ! -e "$folder/kernel" ] && [ "$1" = aarch64 ]; then
        fetch_kernel "$folder" trixie arm64 linux-image-cloud-arm64
    elif [ ! -e "$folder/kernel" ]; then
        fetch_kernel "$folder" trixie riscv64 linux-image-riscv64
        (cd "$folder" && private_apt trixie-riscv64 trixie riscv64 download opensbi)
        dpkg --fsys-tarfile "$folder"/opensbi_*.deb | tar -xO --wildcards '*/riscv64-*/generic/fw_dynamic.bin' > "$folder/firmware"
    fi
    ln -sfn usr/bin "$folder/root/bin"
    cp "$programs/loops-$1" "$folder/root/loops"
    cp "$programs/vector-faults-$1" "$folder/root/vector-faults"
    pack_initrd "$folder" "$2"
    printf '%s\n' -M virt -cpu max -m 1G -nographic -nic none -no-reboot -kernel "$folder/kernel" -initrd "$folder/initrd" \
        -append 'quiet loglevel=0 panic=-1'
    [ "$1" = aarch64 ] || printf '%s\n' -bios "$folder/firmware"
}

# make_initrd FOLDER TARGET DEBIAN_ARCH KERNEL_PACKAGE CPUS: its init decodes a picture on each CPU.
make_initrd() {
    local root
    root=$("$top/scripts/get-sysroot" "$2")
    fetch_kernel "$1" bookworm "$3" "$4"
    mkdir -p "$1/root"/{lib,usr/lib}
    cp -L "$root"/lib/{ld*.so.1,*-linux-gnu/libc.so.6} "$root"/usr/{bin/djpeg,lib/*-linux-gnu/libjpeg.so.62} "$cache/inputs/picture.jpg" "$1/root/lib"
    pack_initrd "$1" "for cpu in $5; do busybox taskset \$cpu /lib/djpeg /lib/picture.jpg | busybox md5sum & done; wait"
}

# boots QEMU_BUILD TARGET WORDS, for HELPER2TCG.  A kernel's messages vary, so this goes by the picture's checksum.
boots() {
    local stock folder=$cache/guests/system-$2 guest machine expected command
    case $2 in
        aarch64) guest=(arm64 linux-image-cloud-arm64 '1 2') machine=(-M virt -cpu neoverse-n1 -smp 2 -m 1G -accel 'tcg,thread=multi') ;;
        mipsel) guest=(mipsel linux-image-4kc-malta 1) machine=(-M malta -m 256M) ;;
    esac
    stock=$("$top/scripts/build-qemu" stock nine)
    guest_command "$stock" "$2" djpeg
    [ -e "$folder/initrd" ] || make_initrd "$folder" "$2" "${guest[@]}"
    expected=$("${command[@]}" | md5sum | cut -d ' ' -f 1)
    HELPER2TCG=log,$3 timeout 600 "$1/qemu-system-$2" "${machine[@]}" -nographic -vga none -nic none -kernel "$folder/kernel" -initrd "$folder/initrd" \
        -append 'quiet panic=-1' -no-reboot > "$folder/console" 2> "$folder/sites" < /dev/null &&
        [ "$(grep -c "$expected" "$folder/console")" -eq "$(wc -w <<< "${guest[2]}")" ] && { [ -z "$3" ] || grep -q ': inlined$' "$folder/sites"; } && return
    say "see $folder/console and $folder/sites"
    return 1
}
