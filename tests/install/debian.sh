#!/usr/bin/env bash
# usage, as root: debian.sh SUITE [COMMAND...]
# Runs `./dev run` and `./dev test`, or the command, as a user with sudo in a new Debian system that
# has nothing but its base and a copy of this checkout. A command reuses the last run's system.
set -euo pipefail
# What is mounted or started from here on ends with this script.
[[ $$ == 1 ]] || exec unshare --mount --pid --ipc --uts --kill-child --mount-proc "$0" "$@"
cd "$(dirname "$0")/../.."
root=$PWD/build/debian/$1
checkout=/home/player/holm

make_system() {
  rm -rf --one-file-system "$root"
  mkdir -p "$root"
  debootstrap --variant=minbase --include=sudo "$1" "$root"
  chroot "$root" useradd --create-home player
  echo 'player ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/player"
  # A package that is installed starts no service.
  install /dev/stdin "$root/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
  # So that it reaches the registries wherever this machine does, as behind a proxy.
  cp -L /etc/hosts /etc/resolv.conf "$root/etc"
  cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
  mkdir "$root$checkout"
}

copy_checkout() {
  git ls-files -z --cached --others --exclude-standard |
    tar --create --null --files-from - --ignore-failed-read | tar --extract --directory "$root$checkout"
  chroot "$root" chown -R player: "$checkout"
}

# The scripts of packages run as root, so they get none of this machine's devices, and only read
# its kernel's settings.
mount_system() {
  mount --bind "$root" "$root"
  mount -t proc proc "$root/proc"
  mount --bind -o ro "$root/proc/sys" "$root/proc/sys"
  mount --bind -o ro /sys "$root/sys"
  mount -t tmpfs tmpfs "$root/dev/shm"
  mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
}

if (($# == 1)) || [[ ! -d $root$checkout ]]; then make_system "$1"; fi
copy_checkout
mount_system

shift
(($#)) || set -- sh -c './dev run && ./dev test'
# What sudo and apt need, and no more.
powers=-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setuid,+setgid,+setfcap,+sys_chroot,+audit_write
setpriv --bounding-set "$powers" chroot --userspec player:player "$root" \
  env -i -C "$checkout" HOME=/home/player PATH=/usr/bin:/bin \
  PIP_CERT=/etc/ssl/certs/ca-certificates.crt NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$@"
