# shellcheck shell=sh
# Sourced by cluster.sh and replica.sh, which define own_settings, hand_over and patrol.
# shellcheck source=src/engines/valkey/scripts/common.sh
. /etc/valkey/operator/common.sh
cd /data || exit

aof_manifest=appendonlydir/appendonly.aof.manifest

# The disk holds all that this server acknowledged, as far as Valkey can promise that.
disk_is_current() { [ -e stopped-cleanly ] || { [ "$APPENDONLY" = yes ] && [ -e $aof_manifest ]; }; }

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
  printf '%s\n' "dir /data" "primaryuser replication" "primaryauth $VALKEYCLI_AUTH"
  if [ -e $aof_manifest ]; then echo "appendonly yes"; else echo "appendonly $APPENDONLY"; fi
}

# Valkey loads only the kind of file that its setting names, and would start empty beside the other kind.
convert_snapshot_to_log() {
  if [ "$APPENDONLY" = yes ] && [ ! -e $aof_manifest ] && [ -e dump.rdb ]; then mv dump.rdb appendonly.aof; fi
}
convert_log_to_snapshot() {
  [ "$APPENDONLY" = no ] && [ -e $aof_manifest ] || return 0
  until [ "$(cli config set appendonly no)" = OK ] && [ "$(cli save)" = OK ]; do sleep 1; done
  rm -r appendonlydir
}

certificate_version() { if [ -d $tls ]; then readlink $tls/..data; fi; }

keep_watch() {
  loaded=$(certificate_version)
  convert_log_to_snapshot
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
  while kill "$server" 2>/dev/null; do sleep 2; done &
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
  convert_snapshot_to_log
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
