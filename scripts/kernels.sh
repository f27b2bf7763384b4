# shellcheck shell=bash
# Debian's kernels as guests, for scripts/check-qemu and scripts/sanitize.  Needs lib.sh.

# make_initrd FOLDER TARGET DEBIAN_ARCH KERNEL_PACKAGE CPUS: its init decodes a picture on each CPU.
make_initrd() {
    local root kernel
    root=$("${top:?}/scripts/get-sysroot" "$2")
    kernel=$(/usr/lib/apt/apt-helper cat-file "${cache:?}/apt/bookworm-$3"/lists/*_Packages* | sed -n "/^Package: $4\$/,/^\$/s/^Depends: \([^ ]*\).*/\1/p")
    rm -rf "$1" && mkdir -p "$1/root"/{lib,usr/lib,dev}
    (cd "$1" && private_apt "bookworm-$3" bookworm "$3" download busybox-static "$kernel")
    dpkg -x "$1"/busybox-static_*.deb "$1/root"
    dpkg --fsys-tarfile "$1"/linux-image-*.deb | tar -xO --wildcards './boot/vmlinu*' > "$1/kernel"
    cp -L "$root"/lib/{ld*.so.1,*-linux-gnu/libc.so.6} "$root"/usr/{bin/djpeg,lib/*-linux-gnu/libjpeg.so.62} "$cache/inputs/picture.jpg" "$1/root/lib"
    printf '%s\n' '#!/bin/busybox sh' "for cpu in $5; do busybox taskset \$cpu /lib/djpeg /lib/picture.jpg | busybox md5sum & done; wait" 'busybox reboot -f' > "$1/root/init"
    chmod +x "$1/root/init"
    : > "$1/root/dev/null"
    (cd "$1/root" && find . | cpio --quiet -o -H newc) > "$1/initrd"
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
