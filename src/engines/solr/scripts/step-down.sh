# shellcheck shell=bash
# A leader that is stopped under writes can lose some. For a deletion that no gate has seen, each gives way first.

login=$(printf '%s' "shardwarden:$INTERNAL_PASSWORD" | base64 | tr -d '\n')

ask() { # PATH
  exec 3<>"/dev/tcp/127.0.0.1/$SOLR_PORT" || return
  printf 'GET /solr/admin/%s HTTP/1.0\r\nAuthorization: Basic %s\r\n\r\n' "$1" "$login" >&3
  timeout 5 cat <&3
}

leaders=$(ask 'collections?action=CLUSTERSTATUS&indent=off' | tr -d ' \r\n' | grep -o '{[^{}]*"leader":"true"[^{}]*}' |
  grep -F "\"node_name\":\"$MEMBER_HOST:" | sed 's/.*"core":"\([^"]*\)".*/\1/')

for core in $leaders; do
  query=$(sed -n 's/^coreNodeName=/core_node_name=/p; /^collection=/p; /^shard=/p' "/var/solr/data/$core/core.properties" | tr '\n' '&')
  if ((SECONDS < 20)); then ask "cores?action=REJOINLEADERELECTION&${query}core=$core" >/dev/null; fi
done

# The Service takes a moment to stop sending clients. Updates that wait for an election take three seconds.
sleep "$([[ -n $leaders ]] && echo 5 || echo 2)"
