# shellcheck shell=sh
# Sourced by cluster.sh and replica.sh, which define own_settings, hand_over and patrol.
# shellcheck source=src/engines/valkey/scripts/common.sh
. /etc/valkey/operator/common.sh
cd /data || exit

aof_manifest=appendonlydir/appendonly.aof.manifest

# The disk holds all that this server acknowledged, as far as Valkey can promise that.
disk_is_current() { [ -e stopped-cleanly ] || [ -e $aof_manifest ]; }

is_primary() { cli info replication | grep -q '^role:master'; }

await_demotion() { # SECONDS
  deadline=$(($(date +%s) + $1))
  while is_primary; do
    [ "$(date +%s)" -lt "$deadline" ] || return 1
    sleep 0.05
  done
}

# Later lines win, so the user's settings override our defaults and not what we must control.
settings() {
  printf '%s\n' "include /etc/valkey/operator/defaults.conf" "$SETTINGS" "include /etc/valkey/operator/live.conf"
  users
  listen_on 6379
  own_settings
  printf '%s\n' "primaryuser replication" "primaryauth $VALKEYCLI_AUTH" "appendonly $APPENDONLY"
  where_data_is
  # Without a log, a restart keeps the data only if the server saves as it stops, whatever `save` says.
  if [ "$SAVES_ON_STOP" = yes ]; then echo "shutdown-on-sigterm save"; else echo "shutdown-on-sigterm default"; fi
}

where_data_is() {
  printf '%s\n' "daemonize no" "dir /data" "dbfilename dump.rdb" "appenddirname appendonlydir" \
    "appendfilename appendonly.aof"
}

# Valkey loads only the kind of file that `appendonly` names, and would start empty or stale beside the other kind.
convert_data() {
  if [ "$APPENDONLY" = yes ] && [ ! -e $aof_manifest ] && [ -e dump.rdb ]; then mv dump.rdb appendonly.aof; fi
  [ "$APPENDONLY" = no ] && [ -e $aof_manifest ] || return 0
  echo "appendonly is now off. A server that nobody can reach turns the log into a snapshot."
  valkey-server - <<END &
databases 1024
$SETTINGS
$(where_data_is)
appendonly yes
cluster-enabled no
requirepass ""
port 0
unixsocket /data/convert.sock
END
  until [ "$(env -u VALKEYCLI_AUTH valkey-cli -s convert.sock ping 2>&1)" = PONG ]; do
    kill -0 $! || exit
    sleep 0.1
  done
  env -u VALKEYCLI_AUTH valkey-cli -s convert.sock shutdown save && wait $! || exit
  touch stopped-cleanly
  rm $aof_manifest
  rm -r appendonlydir
}

certificate_version() { if [ -d $tls ]; then readlink $tls/..data; fi; }

keep_watch() {
  loaded=$(certificate_version)
  while sleep 5; do
    patrol
    mounted=$(certificate_version)
    if [ "$mounted" != "$loaded" ] && [ "$(cli config set tls-cert-file $tls/tls.crt)" = OK ]; then loaded=$mounted; fi
  done
}

# For deletions that no webhook sees. Valkey declines to stop while it cannot yet save, so it is asked until it does.
stop() {
  trap '' TERM
  hand_over
  while kill "$server" 2>/dev/null; do sleep 0.5; done &
  wait "$server" || exit
  if [ "$SAVES_ON_STOP" = yes ]; then touch stopped-cleanly; fi
  exit 0
}

# The pod's status gets the name of a setting that Valkey rejects, and not its value, which may be a secret.
name_bad_setting() {
  settings | valkey-server - --end-of-settings 2>&1 | sed -n "s/^>>> '\([^ ']*\).*/Valkey rejects the setting \1/p" |
    grep -v end-of-settings >/dev/termination-log
}

serve() {
  convert_data
  rm -f stopped-cleanly
  valkey-server - <<END &
$(settings)
END
  server=$!
  trap stop TERM
  keep_watch &
  wait "$server"
  code=$?
  if [ $code = 1 ]; then name_bad_setting; fi
  exit $code
}
