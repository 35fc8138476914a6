# shellcheck shell=sh
# Starts a ClickHouse Keeper server. The list of voters here counts only until it has one of its own.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

id=$((${MEMBER_NAME##*-n} + 1))
data=/var/lib/clickhouse
roster=/etc/shardwarden/operator

voter() { echo "<server><id>$1</id><hostname>$2</hostname><port>9234</port>${3:-}</server>"; } # ID HOST [MORE]

if [ ! -e $data/voters.xml ]; then
  await_seat keeper
  {
    for peer in ${peers?}; do
      peer=${peer#server.}
      voter "${peer%%=*}" "$(echo "$peer" | sed 's/.*=\([^:]*\):.*/\1/')"
    done
    } >$data/voters.new
  mv $data/voters.new $data/voters.xml
fi

# A newcomer stands for no election until the operator has added it. Its port opens only after startup_timeout.
waits=
if [ -s $data/voters.xml ] && [ -s $roster/keeper.peers ] && ! grep -qF "=$MEMBER_HOST:" $roster/keeper.peers; then
  waits='<start_as_follower>true</start_as_follower>'
fi

cat >/tmp/keeper.xml <<END
<clickhouse>
  <logger><level>information</level><console>true</console></logger>
  <listen_host>$POD_IP</listen_host>
  <interserver_listen_host>$POD_IP</interserver_listen_host>
  <disable_internal_dns_cache>1</disable_internal_dns_cache>
  <path>$data/</path>
  <keeper_server>
    <tcp_port>2181</tcp_port>
    <server_id>$id</server_id>
    <log_storage_path>$data/coordination/log</log_storage_path>
    <snapshot_storage_path>$data/coordination/snapshots</snapshot_storage_path>
    <enable_reconfiguration>true</enable_reconfiguration>
    <hostname_checks_enabled>false</hostname_checks_enabled>
    <coordination_settings><startup_timeout>1000</startup_timeout></coordination_settings>
    <raft_configuration>$(cat $data/voters.xml)$(voter $id "$MEMBER_HOST" "$waits")</raft_configuration>
  </keeper_server>
</clickhouse>
END

await_name
exec clickhouse-keeper --config-file=/tmp/keeper.xml
