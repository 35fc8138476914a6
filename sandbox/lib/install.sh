#!/bin/bash
# install.sh SRC [ENGINE]: unpack Kubernetes, or build an engine's stand-in images, under $SANDBOX_HOME.
set -euo pipefail
umask 022
src=$1 engine=${2:-}
# shellcheck source=lib/common.sh
source "$src/lib/common.sh"
# shellcheck source=lib/image.sh
source "$src/lib/image.sh"

programs=(kubernetes-{server,node,client}"=1.34.3" kubernetes-helm=4.2.0 etcd=3.4.16 coredns=1.8.4 crun=1.27 jq=1.8)
debs=(containerd containernetworking-plugins catatonit busybox-static
  nftables libnftables1 libnftnl11 libjansson4 libedit2 libxtables12)

conda_install() { micromamba create -q -y -p "$PWD/$1" --override-channels -c conda-forge "${@:2}"; } # DIR PACKAGE...

unpack_debs() { # DIR PACKAGE...
  local deb download=(apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${@:2}")
  mkdir -p "$1"
  (cd "$1" && { "${download[@]}" 2>/dev/null || { apt-get -qq update && "${download[@]}"; }; })
  for deb in "$1"/*.deb; do dpkg -x "$deb" "$1" && rm "$deb"; done
}

install_kubernetes() {
  rm -rf conda deb bin images
  mkdir bin images
  conda_install conda "${programs[@]}"
  unpack_debs deb "${debs[@]}"
  ln -s ../conda/bin/{kubectl,helm,jq} bin/
  install -D deb/usr/bin/catatonit rootfs/catatonit
  write_image images/pause.tar localhost/pause:1 '{"Entrypoint": ["/catatonit", "-P"]}' rootfs
}

install_engine() {
  rm -rf -- ./*
  # shellcheck source=/dev/null
  source "$recipe/images.sh"
}

folder=$SANDBOX_HOME what=Kubernetes recipe=$src/lib action=install_kubernetes
if [[ -n $engine ]]; then folder+=/engines/$engine what=$engine recipe=$src/engines/$engine action=install_engine; fi
own_program=${engine^^}_BINARY own_home=${engine^^}_HOME
stamp=$({ printf %s "${!own_home:-}"; cat "$0" ${!own_program:+"${!own_program}"}; [[ -z $engine ]] || cat "$src/lib/image.sh" "$recipe"/*.* "$src"/engines/*.sh; } | sha256sum)
mkdir -p "$folder" && cd "$folder"
exec {lock}<. && flock "$lock"
[[ -e installed && $(<installed) == "$stamp" ]] && exit
((EUID == 0)) || die "installing needs root"
command -v micromamba >/dev/null || die "micromamba must be on PATH to install $what"

echo "Installing $what in $folder" >&2
rm -rf installed rootfs
$action
rm -rf rootfs
echo "$stamp" >installed
