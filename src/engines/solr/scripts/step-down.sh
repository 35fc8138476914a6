# shellcheck shell=bash
# A leader that is stopped under writes can lose some. For a deletion that no gate has seen, each core gives way first.

login=$(printf '%s' "shardwarden:$INTERNAL_PASSWORD" | base64 | tr -d '\n')

step_down() { # CORE.PROPERTIES
  local query
  query=$(sed -n 's/^name=/core=/p; s/^coreNodeName=/core_node_name=/p; /^collection=/p; /^shard=/p' "$1" | tr '\n' '&')
  exec 3<>"/dev/tcp/127.0.0.1/$SOLR_PORT" || return
  printf 'GET /solr/admin/cores?%saction=REJOINLEADERELECTION HTTP/1.0\r\nAuthorization: Basic %s\r\n\r\n' "$query" "$login" >&3
  read -r -t 2 <&3
}

for core in /var/solr/data/*/core.properties; do
  if [[ -e $core ]] && ((SECONDS < 20)); then step_down "$core"; fi
done

# For updates that are under way, and for the Service to stop sending clients.
sleep 2
