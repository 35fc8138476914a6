# shellcheck shell=bash
# conda-forge's Valkey, with the official image's name and layout.
: "${recipe:?}"

for version in 9.0.3 9.1.0; do
  root=rootfs/$version
  conda_install "$version" "valkey-server=$version"
  install -D -t "$root/usr/local/bin" "$version"/bin/valkey-{server,cli}
  install "$recipe/entrypoint.sh" "$root/usr/local/bin/docker-entrypoint.sh"
  ln -s valkey-server "$root/usr/local/bin/valkey-sentinel"
  copy_libraries "$root" "$PWD/$version"/bin/valkey-{server,cli}
  base_layout "$root" valkey 999
  install -d -m 1777 -o 999 -g 999 "$root/data"
  write_image "valkey-$version.tar" "docker.io/valkey/valkey:$version" \
    '{"Entrypoint": ["docker-entrypoint.sh"], "Cmd": ["valkey-server"], "WorkingDir": "/data"}' "$root"
done
ln -sf "../engines/valkey/$version"/bin/valkey-{cli,benchmark} "$SANDBOX_HOME/bin"
