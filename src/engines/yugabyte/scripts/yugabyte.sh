# shellcheck shell=sh
# Starts a master or a tserver. Left to itself, a master with an empty disk would found a second universe.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

ours=/etc/shardwarden/operator
bin=/home/yugabyte/bin

if [ ! -e "/mnt/disk0/yb-data/$POOL/instance" ]; then await_seat master; fi

# A server would wait an hour for each name that does not resolve, and learns of the other masters anyway.
reachable_masters() {
  found=
  # shellcheck disable=SC2013 # one line, of names
  for one in $(sed 's/,/ /g' $ours/master.peers); do
    if getent hosts "${one%:*}" >/dev/null; then found=${found:+$found,}$one; fi
  done
  [ -n "$found" ] && echo "$found"
}

# A pod cannot read the labels of its node.
until zone=$(grep "^$NODE_NAME " $ours/zones); do sleep 0.2; done

if [ "$POOL" = master ]; then
  address=$MEMBER_HOST:7100
  masters=$(reachable_masters) || true
  joins=true
  if [ ! -s $ours/master.peers ] && [ "$(cat $ours/master.founder)" = "$MEMBER_NAME" ]; then joins=false; fi
  # The factor holds only until the operator has set the placement, which it does before any client gets in.
  set -- --master_addresses="${masters:-$address}" --master_join_existing_universe=$joins --replication_factor=1
else
  address=$MEMBER_HOST:9100
  until masters=$(reachable_masters); do sleep 0.2; done
  set -- --tserver_master_addrs="$masters" --pgsql_proxy_bind_address=0.0.0.0:5433 \
    --cql_proxy_bind_address=0.0.0.0:9042 --ysql_enable_auth="$AUTH" --use_cassandra_authentication="$AUTH"
fi

printf '%s' "$FLAGS" >/tmp/flags
await_name
cd /tmp
exec "$bin/yb-$POOL" --flagfile=/tmp/flags --fs_data_dirs=/mnt/disk0 --enable_ysql=true \
  --rpc_bind_addresses="$address" --server_broadcast_addresses="$address" --webserver_interface=0.0.0.0 \
  --placement_cloud=kubernetes --placement_region=default --placement_zone="${zone#* }" "$@"
