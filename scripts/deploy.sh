# shellcheck shell=bash
# Part of ./dev: builds the operator's image and installs it in the sandbox.
: "${root:?}" "${chart:?}" "${sandbox:?}"
# shellcheck source=sandbox/lib/image.sh
source "$root/sandbox/lib/image.sh"

repository=localhost/shardwarden

write_operator_image() ( # ARCHIVE NAME:TAG
  umask 022
  local rootfs=build/rootfs
  rm -rf $rootfs
  install -D -t $rootfs/usr/local/bin build/shardwarden
  copy_libraries $rootfs build/shardwarden
  write_image "$1" "$2" '{"Entrypoint": ["shardwarden"], "User": "65532:65532"}' $rootfs
  rm -r $rootfs
)

image() { # [NAME:TAG]
  local name=${1:-$repository:$(version)}
  need_debs jq
  build shardwarden
  write_operator_image build/shardwarden-image.tar "$name"
  echo "build/shardwarden-image.tar holds $name"
}

deploy() { # ENGINE...
  local engine tag
  "$sandbox" exec -- true
  for engine in "${@:-valkey}"; do "$sandbox" engine "$engine"; done
  build shardwarden
  step "Installing the operator"
  # The tag follows the binary, so the pods are replaced exactly when it changed.
  tag=$(sha256sum build/shardwarden | cut -c-12)
  write_operator_image "build/operator-$tag.tar" "$repository:$tag"
  "$sandbox" load "build/operator-$tag.tar"
  rm "build/operator-$tag.tar"
  "$sandbox" exec -- helm upgrade --install shardwarden "$chart" --force-conflicts \
    --namespace shardwarden-system --create-namespace --set-string "image.tag=$tag" >/dev/null
  "$sandbox" exec -- kubectl --namespace shardwarden-system rollout status deployment/shardwarden --timeout=90s \
    >/dev/null && return
  "$sandbox" exec -- kubectl --namespace shardwarden-system logs --selector app.kubernetes.io/name=shardwarden --prefix
  die "the operator did not become ready"
}
