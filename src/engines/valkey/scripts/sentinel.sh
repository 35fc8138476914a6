# shellcheck shell=sh
# Starts a sentinel. It rewrites its own file; what it has learnt is kept from there, and the rest is made anew.
# shellcheck source=src/engines/valkey/scripts/common.sh
. /etc/valkey/operator/common.sh
cd /data || exit
set -e
umask 077

{
  printf '%s\n' "$SETTINGS"
  users
  listen_on 26379
  cat <<END
sentinel resolve-hostnames yes
sentinel announce-hostnames yes
sentinel announce-ip $MEMBER_HOST
sentinel sentinel-user shardwarden
sentinel sentinel-pass $VALKEYCLI_AUTH
END
  grep -s '^sentinel ' sentinel.conf | grep -Ev '^sentinel (resolve-|announce-|sentinel-|auth-pass )' || true
  if grep -qs '^sentinel monitor ' sentinel.conf; then echo "sentinel auth-pass $PRIMARY_NAME $VALKEYCLI_AUTH"; fi
} >sentinel.conf.new
mv sentinel.conf.new sentinel.conf
exec valkey-server /data/sentinel.conf --sentinel
