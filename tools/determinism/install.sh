#!/bin/sh
# Installs what `deno task determinism` needs for all four engines, on Debian for x86-64.
set -eu

if ! command -v js102 >/dev/null || ! command -v jsc >/dev/null ||
  ! command -v qemu-aarch64 >/dev/null || [ ! -e /usr/aarch64-linux-gnu/lib/libgcc_s.so.1 ]; then
  [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq --no-install-recommends \
    libmozjs-102-dev libjavascriptcoregtk-4.0-bin qemu-user libc6-arm64-cross libgcc-s1-arm64-cross
fi

version=$(deno eval 'console.log(Deno.version.deno)')
folder=$HOME/.cache/tickwire/deno-arm64-$version
if [ ! -x "$folder/deno" ]; then
  mkdir -p "$folder"
  cd "$folder"
  archive=$(npm pack --silent "@deno/linux-arm64-glibc@$version")
  tar -xzf "$archive" --strip-components=1
  rm "$archive"
  chmod +x deno
fi
