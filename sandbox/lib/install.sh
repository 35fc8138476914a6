#!/bin/bash
# install.sh SRC: unpack the programs and build the stand-in images under $SANDBOX_HOME.
set -euo pipefail
umask 022
src=$1
# shellcheck source=lib/common.sh
source "$src/lib/common.sh"
# shellcheck source=lib/image.sh
source "$src/lib/image.sh"

programs=(kubernetes-{server,node,client}"=1.34.3" kubernetes-helm=4.2.0 etcd=3.4.16 coredns=1.8.4 crun=1.27 jq=1.8)
valkey_versions=(9.0.3 9.1.0) # the last one provides valkey-cli
debs=(containerd containernetworking-plugins catatonit busybox-static
  nftables libnftables1 libnftnl11 libjansson4 libedit2 libxtables12)

conda_install() { micromamba create -q -y -p "$PWD/$1" --override-channels -c conda-forge "${@:2}"; } # DIR PACKAGE...

unpack_debs() {
  local deb download=(apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${debs[@]}")
  (cd deb && { "${download[@]}" 2>/dev/null || { apt-get -qq update && "${download[@]}"; }; })
  for deb in deb/*.deb; do dpkg -x "$deb" deb && rm "$deb"; done
}

pause_image() {
  install -D deb/usr/bin/catatonit rootfs/pause/catatonit
  write_image images/pause.tar localhost/pause:1 rootfs/pause '{"Entrypoint": ["/catatonit", "-P"]}'
}

# Has the official image's name and layout, so that a pod spec that works here suits the real one.
valkey_image() { # VERSION
  local root=rootfs/valkey-$1 applet
  install -D -t "$root/usr/local/bin" "valkey-$1"/bin/valkey-{server,cli}
  install "$src/etc/valkey-entrypoint.sh" "$root/usr/local/bin/docker-entrypoint.sh"
  ln -s valkey-server "$root/usr/local/bin/valkey-sentinel"
  copy_libraries "$root" "$PWD/valkey-$1"/bin/valkey-{server,cli}
  install -D deb/bin/busybox "$root/bin/busybox"
  for applet in $(deb/bin/busybox --list); do [[ -e $root/bin/$applet ]] || ln -s busybox "$root/bin/$applet"; done
  install -d -m 1777 "$root/tmp"
  install -d -m 1777 -o 999 -g 999 "$root/data"
  printf '%s\n' root:x:0:0::/:/bin/sh valkey:x:999:999::/data:/bin/sh >"$root/etc/passwd"
  printf '%s\n' root:x:0: valkey:x:999: >"$root/etc/group"
  write_image "images/valkey-$1.tar" "docker.io/valkey/valkey:$1" "$root" \
    '{"Entrypoint": ["docker-entrypoint.sh"], "Cmd": ["valkey-server"], "WorkingDir": "/data"}'
}

stamp=$(cat "$0" "$src/lib/image.sh" "$src/etc/valkey-entrypoint.sh" | sha256sum)
mkdir -p "$SANDBOX_HOME" && cd "$SANDBOX_HOME"
exec {lock}<. && flock "$lock"
[[ -e installed && $(<installed) == "$stamp" ]] && exit
((EUID == 0)) || die "installing needs root"
command -v micromamba >/dev/null || die "micromamba must be on PATH to install Kubernetes, Helm and Valkey"

echo "Installing Kubernetes, Helm and Valkey in $SANDBOX_HOME" >&2
rm -rf installed conda valkey-* deb bin images rootfs
mkdir deb bin images
conda_install conda "${programs[@]}"
unpack_debs
ln -s ../conda/bin/{kubectl,helm,jq} "../valkey-${valkey_versions[-1]}"/bin/valkey-{cli,benchmark} bin/
pause_image
for version in "${valkey_versions[@]}"; do
  conda_install "valkey-$version" "valkey-server=$version"
  valkey_image "$version"
done
rm -rf rootfs
echo "$stamp" >installed
