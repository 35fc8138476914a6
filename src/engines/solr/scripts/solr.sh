# shellcheck shell=sh
# Starts a Solr node, with the variables of both Solr 9 and Solr 10.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

# The first start waits until ZooKeeper has security.json, so that no node is ever open.
if [ ! -d /var/solr/data ]; then await_seat solr; fi
mkdir -p /var/solr/data /var/solr/logs

files=/etc/shardwarden/files
rm -f /var/solr/data/solr.xml
if [ -e $files/solr.xml ]; then cp $files/solr.xml /var/solr/data; fi
LOG4J_PROPS=/opt/solr/server/resources/log4j2.xml
if [ -e $files/log4j2.xml ]; then LOG4J_PROPS=$files/log4j2.xml; fi

# SOLR_OPTS is split at spaces, and a file of arguments is not. Solr's security policy lets it read /tmp.
printf '%s\n' "$PROPERTIES" -Djava.security.properties=/etc/shardwarden/operator/dns.properties >/tmp/arguments
if [ -s /etc/shardwarden/operator/zookeeper.properties ]; then
  cat /etc/shardwarden/operator/zookeeper.properties >/tmp/zookeeper.properties
  cat >>/tmp/arguments <<END
-DzkDigestCredentialsFile=/tmp/zookeeper.properties
-DzkCredentialsInjector=org.apache.solr.common.cloud.VMParamsZkCredentialsInjector
-DzkCredentialsProvider=org.apache.solr.common.cloud.DigestZkCredentialsProvider
-DzkACLProvider=org.apache.solr.common.cloud.DigestZkACLProvider
END
fi

export LOG4J_PROPS SOLR_OPTS="${SOLR_OPTS:-} @/tmp/arguments" SOLR_PID_DIR=/tmp
export SOLR_HOME=/var/solr/data SOLR_LOGS_DIR=/var/solr/logs
export SOLR_HOST="$MEMBER_HOST" SOLR_HOST_ADVERTISE="$MEMBER_HOST" SOLR_JETTY_HOST=0.0.0.0 SOLR_HOST_BIND=0.0.0.0
export SOLR_PORT_LISTEN="${SOLR_PORT:?}"
await_name
exec solr start -f
