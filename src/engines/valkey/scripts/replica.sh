# shellcheck shell=sh
# Starts and supervises a server of a ValkeySentinel.
# shellcheck source=src/engines/valkey/scripts/server.sh
. /etc/valkey/operator/server.sh

# Every server starts as a replica of nothing, which takes no writes, feeds no replica and cannot be elected. So a
# primary that comes back empty wipes nobody. The operator or the sentinels then give it its place.
own_settings() {
  cat <<END
user replication on >$VALKEYCLI_AUTH ~* &* +@all
replicaof 127.0.0.1 1
replica-priority 0
replica-announce-ip $MEMBER_HOST
END
}

# The old primary must outlive the failover: a sentinel can crash if it goes before they all name the new one.
# shellcheck disable=SC2317 # server.sh calls it.
hand_over() {
  is_primary && cli info replication | grep -q 'state=online' || return 0
  [ "$(cli -h "$SENTINELS_HOST" -p 26379 sentinel failover "$PRIMARY_NAME" coordinated)" = OK ] || return 0
  await_demotion 10 && sleep 3
}

patrol() { :; }

serve
