# shellcheck shell=bash
# No package has YugabyteDB. The image holds the unpacked distribution that $YUGABYTE_HOME names, or else
# a stand-in for it (see yb_server.py) under two versions. The first way has never been run.
: "${recipe:?}"

root=rootfs/yugabyte home=home/yugabyte

yugabyte_image() { # VERSION_METADATA FOLDER...
  local version
  version=$(jq -r '"\(.version_number)-b\(.build_number)"' "$1")
  write_image "yugabyte-$version.tar" "docker.io/yugabytedb/yugabyte:$version" \
    '{"Env": ["PATH=/home/yugabyte/bin:/usr/bin:/bin"], "WorkingDir": "/home/yugabyte"}' "${@:2}"
}

install -D /usr/bin/python3 $root/usr/bin/python3 # the real ycqlsh needs it too
mkdir -p $root/usr/lib $root/$home $root/mnt/disk0
cp -rL /usr/lib/python3.11 $root/usr/lib
rm -rf $root/usr/lib/python3.11/{config-*,test,lib2to3,idlelib,pydoc_data}
copy_libraries $root /usr/bin/python3
base_layout $root yugabyte 10001

if [[ -n ${YUGABYTE_HOME:-} ]]; then
  cp -a "$YUGABYTE_HOME"/. $root/$home
  cp -rL /usr/lib/locale $root/usr/lib
  install -D -t $root/usr/bin /usr/bin/env
  install -t $root/bin /bin/bash
  copy_libraries $root /bin/bash /usr/lib/python3.11/lib-dynload/*.so \
    "$YUGABYTE_HOME"/bin/yb-{master,tserver,admin} "$YUGABYTE_HOME"/postgres/bin/{postgres,ysqlsh}
  chmod -R a+rX $root
  yugabyte_image $root/$home/version_metadata.json $root
  return
fi

install -D -m 644 -t $root/$home/standin "$recipe"/yb_*.py
for entry in yb-master:yb_master yb-tserver:yb_tserver yb-admin:yb_tools ysqlsh:yb_tools ycqlsh:yb_tools; do
  program=${entry%:*} module=${entry#*:}
  install -D /dev/stdin "$root/$home/bin/$program" <<END
#!/usr/bin/python3 -IS
import sys
sys.path.append(sys.argv[0].rpartition("/")[0] + "/../standin")
import $module
$module.${program//-/_}()
END
done
# A layer keeps no file times and the root is read-only, so other bytecode would be compiled at every start.
/usr/bin/python3 -I -m compileall -qf --invalidation-mode unchecked-hash -s $root -p / $root/usr/lib $root/$home
for version in 2025.1.2.0-b110 2025.2.0.0-b131; do
  metadata=rootfs/$version/$home/version_metadata.json
  install -D -m 644 /dev/stdin $metadata <<<"{\"version_number\": \"${version%-b*}\", \"build_number\": \"${version#*-b}\"}"
  yugabyte_image $metadata $root rootfs/$version
done
