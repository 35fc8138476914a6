# shellcheck shell=bash
# Part of ./dev: the plain manifest and the release archive.
: "${root:?}" "${chart:?}" "${repository:?}"

version() { sed -n 's/^appVersion: //p' "$chart/Chart.yaml"; }

manifest() { # [NAME:TAG]
  local name=${1:-$repository:$(version)}
  [[ ${name##*/} == *:* ]] || die "the image '$name' has no tag"
  need_sandbox >&2 # for Helm
  printf '%s\n' 'apiVersion: v1' 'kind: Namespace' 'metadata:' '  name: shardwarden-system' '  labels:' \
    '    pod-security.kubernetes.io/enforce: restricted'
  helm template shardwarden "$chart" --namespace shardwarden-system --kube-version 1.30.0 \
    --set-string "image.repository=${name%:*},image.tag=${name##*:}"
}

package() { # [NAME:TAG]
  local name folder library package
  name=shardwarden-$(version)-linux-$(dpkg --print-architecture)
  folder=build/package/$name
  image "$@" >/dev/null
  rm -rf build/package
  cmake --install build --prefix "$folder" >/dev/null
  cp -r LICENSE README.md CHANGELOG.md charts docs examples build/shardwarden-image.tar "$folder"
  manifest "$@" >"$folder/shardwarden.yaml"
  for library in "$folder"/lib/shardwarden/*.so*; do
    package=$(dpkg-query --search "*/lib/*-linux-gnu/${library##*/}")
    package=${package%%:*}
    install -D -m 644 "/usr/share/doc/$package/copyright" "$folder/lib/shardwarden/licences/$package"
  done
  tar -C build/package --owner=0 --group=0 -czf "build/$name.tar.gz" "$name"
  rm -r build/package
  echo "build/$name.tar.gz"
}
