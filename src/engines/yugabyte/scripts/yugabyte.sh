# shellcheck shell=sh
# Starts a master or a tserver. Left to itself, a master with an empty disk would found a second universe.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

ours=/etc/shardwarden/operator
bin=/home/yugabyte/bin

if [ ! -e "/mnt/disk0/yb-data/$POOL/instance" ]; then await_seat master; fi

# A pod cannot read the labels of its node.
until zone=$(grep "^$NODE_NAME " $ours/zones); do sleep 0.2; done

if [ "$POOL" = master ]; then
  address=$MEMBER_HOST:7100
  masters=$(cat $ours/master.peers)
  joins=true
  if [ -z "$masters" ] && [ "$(cat $ours/master.founder)" = "$MEMBER_NAME" ]; then joins=false; fi
  # The factor holds only until the operator has set the placement, which it does before any client gets in.
  set -- --master_addresses="${masters:-$address}" --master_join_existing_universe=$joins --replication_factor=1
else
  address=$MEMBER_HOST:9100
  until masters=$(grep . $ours/master.peers); do sleep 0.2; done
  set -- --tserver_master_addrs="$masters" --pgsql_proxy_bind_address=0.0.0.0:5433 \
    --cql_proxy_bind_address=0.0.0.0:9042 --ysql_enable_auth="$AUTH" --use_cassandra_authentication="$AUTH"
fi

printf '%s' "$FLAGS" >/tmp/flags
await_name
cd /tmp
exec "$bin/yb-$POOL" --flagfile=/tmp/flags --fs_data_dirs=/mnt/disk0 --enable_ysql=true \
  --rpc_bind_addresses="$address" --server_broadcast_addresses="$address" --webserver_interface=0.0.0.0 \
  --placement_cloud=kubernetes --placement_region=default --placement_zone="${zone#* }" "$@"
