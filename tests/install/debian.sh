#!/usr/bin/env bash
# usage, as root: debian.sh SUITE [COMMAND...]
# Runs `./dev run` and `./dev test`, or the command, as a user with sudo in a new Debian system that
# has nothing but its base and a copy of this checkout. A command reuses the last run's system.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD/build/debian/$1
checkout=/home/player/holm

if (($# == 1)) || [[ ! -d $root$checkout ]]; then
  rm -rf --one-file-system "$root"
  mkdir -p "$root"
  debootstrap --variant=minbase --include=sudo "$1" "$root"
  chroot "$root" useradd --create-home player
  echo 'player ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/player"
  mkdir "$root$checkout"
  # So that it reaches the registries wherever this machine does, as behind a proxy.
  cp -L /etc/hosts /etc/resolv.conf "$root/etc"
  cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
fi
git ls-files -z --cached --others --exclude-standard |
  tar --create --null --files-from - --ignore-failed-read | tar --extract --directory "$root$checkout"
chroot "$root" chown -R player: "$checkout"

shift
(($#)) || set -- sh -c './dev run && ./dev test'
# shellcheck disable=SC2016 # The inner shell expands them.
exec unshare --mount --pid --kill-child sh -c '
  mount --bind "$0" "$0" && mount -t proc proc "$0/proc" &&
    mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" && chroot --userspec player:player "$0" "$@"' \
  "$root" env -i -C "$checkout" HOME=/home/player PATH=/usr/bin:/bin \
  PIP_CERT=/etc/ssl/certs/ca-certificates.crt NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$@"
