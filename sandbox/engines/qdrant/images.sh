# shellcheck shell=bash
# No package has Qdrant. The image holds the program that $QDRANT_BINARY names, or else a stand-in for it.
: "${recipe:?}"

root=rootfs/qdrant
if [[ -n ${QDRANT_BINARY:-} ]]; then
  install -D "$QDRANT_BINARY" $root/qdrant/qdrant
  copy_libraries $root "$QDRANT_BINARY"
  install -D -m 644 -t $root/etc/ssl/certs /etc/ssl/certs/ca-certificates.crt
else
  install -D "$recipe/standin.py" $root/qdrant/qdrant
  install -D /usr/bin/python3 $root/usr/bin/python3
  mkdir -p $root/usr/lib && cp -rL /usr/lib/python3.11 $root/usr/lib
  copy_libraries $root /usr/bin/python3
fi
base_layout $root qdrant 1000
write_image qdrant.tar docker.io/qdrant/qdrant:v1.18.3-unprivileged \
  '{"Env": ["PATH=/usr/bin:/bin", "QDRANT__TELEMETRY_DISABLED=true"], "WorkingDir": "/qdrant"}' $root
