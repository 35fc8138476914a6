# shellcheck shell=sh
# Starts a ZooKeeper server. The server keeps the list of voters in a file of its own, which zoo.cfg names.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

id=$((${MEMBER_NAME##*-n} + 1))
voters=$(sed -n 's/^dynamicConfigFile=//p' /data/zoo.cfg 2>/dev/null) || true

if [ -z "$voters" ]; then
  await_seat zookeeper
elif ! grep -q "^server\.$id=" "$voters"; then
  peers=$(grep '^server\.' "$voters")
fi
if [ -n "${peers+set}" ]; then
  # As an observer, a newcomer cannot make a majority with other newcomers. The operator gives it a vote later.
  role=${peers:+observer}
  voters=/data/zoo.cfg.dynamic
  printf '%s\n' "$peers" "server.$id=$MEMBER_HOST:2888:3888:${role:-participant};2181" >$voters
fi

echo $id >/data/myid
cat >/data/zoo.cfg.new <<END
dataDir=/data
tickTime=2000
initLimit=30
syncLimit=5
maxClientCnxns=0
autopurge.purgeInterval=1
quorumListenOnAllIPs=true
standaloneEnabled=false
reconfigEnabled=true
admin.enableServer=false
fastleader.maxNotificationInterval=1000
DigestAuthenticationProvider.superDigest=$(cat /etc/shardwarden/operator/zookeeper.digest)
dynamicConfigFile=$voters
END
mv /data/zoo.cfg.new /data/zoo.cfg

await_name
export JMXDISABLE=true ZOO_LOG_DIR=/tmp ZOOPIDFILE=/tmp/zookeeper.pid
export SERVER_JVMFLAGS="-Djava.security.properties=/etc/shardwarden/operator/dns.properties ${SERVER_JVMFLAGS:-}"
exec zkServer.sh start-foreground /data/zoo.cfg
