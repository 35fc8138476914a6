# shellcheck shell=sh
# Sourced by the start scripts. They run in pods made by earlier operators too, so they may rely only on the
# variables that those set. POSIX sh only: the official images have nothing else.

tls=/etc/valkey/tls

cli() { # VALKEY_CLI_ARG...
  if [ -d $tls ]; then set -- --tls --cacert $tls/ca.crt "$@"; fi
  timeout 10 valkey-cli --user shardwarden -t 2 "$@" 2>&1 | tr -d '\r'
}

listen_on() { # PORT
  echo 'protected-mode no'
  if [ ! -d $tls ]; then echo "port $1" && return; fi
  cat <<END
port 0
tls-port $1
tls-cert-file $tls/tls.crt
tls-key-file $tls/tls.key
tls-ca-cert-file $tls/ca.crt
tls-auth-clients no
tls-replication yes
tls-cluster yes
END
}

users() {
  echo "include /etc/valkey/operator/users.conf"
  echo "user shardwarden on >$VALKEYCLI_AUTH ~* &* +@all"
}
