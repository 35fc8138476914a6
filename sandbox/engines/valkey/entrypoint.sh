#!/bin/sh
# Like the official image's entrypoint, gives up root only for valkey-server.
case $1 in -* | *.conf) set -- valkey-server "$@" ;; esac
if [ "$1" = valkey-server ] && [ "$(id -u)" = 0 ]; then
  chown -R valkey .
  exec start-stop-daemon --start --chuid valkey --pidfile /dev/null --startas "$0" --exec "$0" -- "$@"
fi
umask 0077
exec "$@"
