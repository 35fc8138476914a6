# shellcheck shell=sh
# Starts a Qdrant peer. Without a peer to bootstrap from, one with an empty disk would found a second cluster.
set -eu
# shellcheck source=/dev/null
. /etc/shardwarden/operator/roster.sh

ours=/etc/shardwarden/operator

peers=$(cat $ours/qdrant.peers)
if [ ! -e /data/storage/raft_state.json ]; then await_seat qdrant; fi
if [ -n "$peers" ]; then export QDRANT_BOOTSTRAP="$peers"; fi

mkdir -p /tmp/config
printf '%s' "$CONFIG" >/tmp/config/production.json
for file in /etc/shardwarden/files/local.*; do
  if [ -e "$file" ]; then ln -sf "$file" /tmp/config; fi
done

if [ -n "${QDRANT__SERVICE__API_KEY:-}" ]; then
  QDRANT__SERVICE__ALT_API_KEY=$(cat $ours/api-key)
  export QDRANT__SERVICE__ALT_API_KEY QDRANT__SERVICE__ENFORCE_INTERNAL_AUTH=true
fi
export RUN_MODE=production QDRANT_URI="http://$MEMBER_HOST:6335" QDRANT_INIT_FILE_PATH=/tmp/initialized
export QDRANT__CLUSTER__ENABLED=true QDRANT__SERVICE__STATIC_CONTENT_DIR=/qdrant/static
export QDRANT__STORAGE__STORAGE_PATH=/data/storage QDRANT__STORAGE__SNAPSHOTS_PATH=/data/snapshots

# Not through the image's entrypoint, which can end before the server has stopped.
await_name
cd /tmp
exec /qdrant/qdrant
