# shellcheck shell=sh
# Starts and supervises a member of a ValkeyCluster.
# shellcheck source=src/engines/valkey/scripts/server.sh
. /etc/valkey/operator/server.sh

owns_slots() { grep -qs 'myself,master.* connected [0-9]' nodes.conf; }

replica_addresses() {
  id=$(sed -n 's/^\([0-9a-f]*\) .* myself,.*/\1/p' nodes.conf)
  sed -n "s/^[0-9a-f]* \([^@ ]*\):[0-9]*@.* $id .*/\1/p" nodes.conf
}

# A replica that has synced since it started has data in memory that may exist nowhere else. One that does not answer
# may be such a replica, and has a minute to show it.
a_replica_may_know_more() {
  for address in $(replica_addresses); do
    case $(cli -h "$address" info replication) in
      *role:master*) return 1 ;;
      *master_link_down_since_seconds:-1*) ;;
      *role:slave*) return 0 ;;
      *"timed out"* | *"No route"* | *unreachable* | "") [ "$(date +%s)" -ge "$patience_ends" ] || return 0 ;;
    esac
  done
  return 1
}

# A primary that came back with less than it had would wipe its replicas within two seconds.
hold_until_succeeded() {
  trap 'exit 0' TERM
  patience_ends=$(($(date +%s) + 60))
  while owns_slots && ! disk_is_current && a_replica_may_know_more; do
    echo "This primary has lost data. It waits until a replica has taken over."
    sleep 0.5
  done
}

own_settings() {
  # A blank server may have the address of a lost primary, so nobody syncs from it until the operator says so.
  if owns_slots || grep -qs 'myself,slave' nodes.conf; then replication=on; else replication=off; fi
  cat <<END
user replication $replication >$VALKEYCLI_AUTH ~* &* +@all
cluster-enabled yes
cluster-config-file nodes.conf
cluster-replica-validity-factor 10
cluster-announce-ip $POD_IP
cluster-announce-hostname $MEMBER_HOST
cluster-preferred-endpoint-type hostname
cluster-allow-replica-migration no
END
}

# shellcheck disable=SC2317 # server.sh calls it.
hand_over() {
  owns_slots || return 0
  for address in $(cli info replication | sed -n 's/^slave[0-9]*:ip=\([^,]*\),.*state=online.*/\1/p'); do
    if [ "$(cli -h "$address" cluster failover)" = OK ] && await_demotion 6; then return; fi
  done
}

hears_operator() { cli client list user shardwarden | grep -v ' addr=127.0.0.1:' | grep -q ' idle=[0-9] '; }

# Only the API server itself answers this, with an HTTP error. No password is sent.
reaches_kubernetes() {
  env -u VALKEYCLI_AUTH timeout 4 valkey-cli --tls --insecure -t 2 \
    -h "$KUBERNETES_SERVICE_HOST" -p "$KUBERNETES_SERVICE_PORT" ping 2>&1 | grep -q 'Protocol error'
}

# A primary that is cut off stops taking writes, which is what lets the operator promote a replica where Valkey
# cannot elect one. Only the operator lifts this fence.
patrol() {
  if owns_slots && cli cluster nodes | grep -q ',fail' && ! hears_operator && ! reaches_kubernetes; then
    cli config set min-replicas-to-write 1000 >/dev/null
  fi
}

hold_until_succeeded
serve
