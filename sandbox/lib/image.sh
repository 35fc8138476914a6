# shellcheck shell=bash
# Builds container images without a container engine.

copy_libraries() { # ROOTFS PROGRAM...
  local library
  ldd "${@:2}" | sed -n 's|^\t[^/]*\(/.*\) (0x.*|\1|p' | sort -u | while read -r library; do
    case $library in
      */bin/../lib/*) install -D -t "$1/usr/local/lib" "$library" ;; # found relative to the program
      *) install -D "$library" "$1$library" ;;
    esac
  done
  # glibc has the files and dns resolvers built in, so getaddrinfo needs only this.
  install -D -m 644 /dev/stdin "$1/etc/nsswitch.conf" <<<'hosts: files dns'
}

# Writes a one-layer docker-archive. CONFIG is the image's `config` object, as JSON.
write_image() { # ARCHIVE NAME ROOTFS CONFIG
  local work
  work=$(mktemp -d "$1.XXXXXX")
  tar -C "$3" --numeric-owner --sort=name --mtime=@0 -cf "$work/layer.tar" .
  jq -n --arg arch "$(dpkg --print-architecture)" --arg sum "$(sha256sum <"$work/layer.tar")" --argjson config "$4" '{
    architecture: $arch, os: "linux", rootfs: {type: "layers", diff_ids: ["sha256:" + $sum[:64]]},
    config: ({Env: ["PATH=/usr/local/bin:/usr/bin:/bin"]} + $config)}' >"$work/config.json"
  jq -n --arg name "$2" '[{Config: "config.json", RepoTags: [$name], Layers: ["layer.tar"]}]' >"$work/manifest.json"
  tar -C "$work" --mtime=@0 -cf "$1" manifest.json config.json layer.tar
  rm -r "$work"
}
