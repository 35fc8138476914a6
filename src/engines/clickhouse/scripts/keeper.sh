# shellcheck shell=sh
# Starts a ClickHouse Keeper server. The list of voters here counts only until it has one of its own.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

id=$((${MEMBER_NAME##*-n} + 1))
data=/var/lib/clickhouse

voter() { echo "<server><id>$1</id><hostname>$2</hostname><port>9234</port>${3:-}</server>"; } # ID HOST [MORE]

if [ ! -e $data/voters.xml ]; then
  await_seat keeper
  {
    for peer in ${peers?}; do
      peer=${peer#server.}
      voter "${peer%%=*}" "$(echo "$peer" | sed 's/.*=\([^:]*\):.*/\1/')"
    done
    # A newcomer never stands for election before the operator has added it.
    voter $id "$MEMBER_HOST" "${peers:+<start_as_follower>true</start_as_follower>}"
  } >$data/voters.new
  mv $data/voters.new $data/voters.xml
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
    <raft_configuration>$(cat $data/voters.xml)</raft_configuration>
  </keeper_server>
</clickhouse>
END

await_name
exec clickhouse-keeper --config-file=/tmp/keeper.xml
