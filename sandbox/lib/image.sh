# shellcheck shell=bash
# Builds container images without a container engine.

copy_libraries() { # ROOTFS PROGRAM...
  local library
  ldd "${@:2}" | sed -n 's|^\t[^/]*\(/.*\) (0x.*|\1|p' | sort -u | while read -r library; do
    case $library in
      */bin/../lib/*) install -D -t "$1/usr/local/lib" "$library" ;; # found relative to the program
      "$SANDBOX_HOME"/*) install -D -t "$1/usr/lib" "$library" ;; # from a package that was only unpacked
      *) install -D "$library" "$1$library" ;;
    esac
  done
  # glibc has the files and dns resolvers built in, so getaddrinfo needs only this.
  install -D -m 644 /dev/stdin "$1/etc/nsswitch.conf" <<<'hosts: files dns'
}

# A shell and the usual tools, a /tmp, and a user. Needs the sandbox's own busybox.
base_layout() { # ROOTFS USER UID
  local applet busybox=$SANDBOX_HOME/deb/bin/busybox
  install -D "$busybox" "$1/bin/busybox"
  for applet in $("$busybox" --list); do [[ -e $1/bin/$applet ]] || ln -s busybox "$1/bin/$applet"; done
  install -D -t "$1/usr/bin" /usr/bin/getent
  copy_libraries "$1" /usr/bin/getent
  install -d -m 1777 "$1/tmp"
  printf '%s\n' root:x:0:0::/:/bin/sh "$2:x:$3:$3::/:/bin/sh" >"$1/etc/passwd"
  printf '%s\n' root:x:0: "$2:x:$3:" >"$1/etc/group"
}

# Writes a docker-archive with a layer for each folder. CONFIG is the image's `config` object, as JSON.
write_image() { # ARCHIVE NAME CONFIG FOLDER...
  local work folder layers=() sums=()
  work=$(mktemp -d "$1.XXXXXX")
  for folder in "${@:4}"; do
    layers+=("layer${#layers[@]}.tar")
    tar -C "$folder" --numeric-owner --sort=name --mtime=@0 -cf "$work/${layers[-1]}" .
    sums+=("sha256:$(sha256sum <"$work/${layers[-1]}" | cut -c-64)")
  done
  jq -n --arg arch "$(dpkg --print-architecture)" --argjson config "$3" '{
    architecture: $arch, os: "linux", rootfs: {type: "layers", diff_ids: $ARGS.positional},
    config: ({Env: ["PATH=/usr/local/bin:/usr/bin:/bin"]} + $config)}' --args "${sums[@]}" >"$work/config.json"
  jq -n --arg name "$2" '[{Config: "config.json", RepoTags: [$name], Layers: $ARGS.positional}]' \
    --args "${layers[@]}" >"$work/manifest.json"
  tar -C "$work" --mtime=@0 -cf "$1" manifest.json config.json "${layers[@]}"
  rm -r "$work"
}
