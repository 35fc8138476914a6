# shellcheck shell=sh
# Starts a ClickHouse server on the image's own config.xml. The files that are linked in are reloaded when they change.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

if [ ! -d /var/lib/clickhouse/metadata ]; then await_seat clickhouse; fi

ours=/etc/shardwarden/operator
rm -rf /tmp/etc
mkdir -p /tmp/etc/config.d /tmp/etc/users.d
cd /etc/shardwarden
for file in files/* files/config.d/* files/users.d/*; do
  if [ -f "$file" ]; then ln -s "$PWD/$file" "/tmp/etc/${file#files/}"; fi
done
cd /tmp/etc
ln -sf /etc/clickhouse-server/config.xml $ours/users.xml $ours/legacy_dictionary.xml .

# Later names win.
ln -s $ours/defaults.xml config.d/00-defaults.xml
printf '%s' "$CONFIG" >config.d/01-spec.xml
printf '%s' "$USERS" >users.d/01-spec.xml
ln -s $ours/cluster.xml config.d/zz-cluster.xml
ln -s "$ours/$MEMBER_NAME.xml" users.d/zz-fence.xml
address=${ANNOUNCES_IP:+$POD_IP}
cat >config.d/zz-member.xml <<END
<clickhouse>
  <interserver_http_host>${address:-$MEMBER_HOST}</interserver_http_host>
  <macros>
    <shard>$SHARD</shard>
    <replica>$MEMBER_NAME</replica>
    <started_fenced>$(grep -c '<fenced' users.d/zz-fence.xml)</started_fenced>
  </macros>
</clickhouse>
END

# The server tells a change by a file's time in whole seconds, and so misses a second one within the same second.
seen=
while sleep 1; do
  mounted=$(readlink $ours/..data)
  if [ "$mounted" != "$seen" ]; then touch config.d/01-spec.xml users.d/01-spec.xml; fi
  seen=$mounted
done &

await_name
export CLICKHOUSE_WATCHDOG_ENABLE=0
exec clickhouse-server --config-file=/tmp/etc/config.xml
