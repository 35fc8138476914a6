# shellcheck shell=sh
# What a member with an empty disk may do, by the files that the operator keeps beside this one.

roster=/etc/shardwarden/operator

# Returns with $peers set to the members to join, or empty for the one member that is to found the cluster.
# A member that has been admitted before has lost its data. Its peers still count on what it had, and on how it voted,
# so it must not start: the operator takes exit code 86 as the sign to replace it.
await_seat() { # POOL
  while :; do
    if grep -qxF "$MEMBER_NAME" "$roster/admitted"; then
      echo "the disk of $MEMBER_NAME is empty, though it has been a member" | tee /dev/termination-log >&2
      exit 86
    fi
    peers=$(cat "$roster/$1.peers" 2>/dev/null) || true
    if [ -n "$peers" ] || [ "$(cat "$roster/$1.founder" 2>/dev/null)" = "$MEMBER_NAME" ]; then return; fi
    sleep 0.2
  done
}

# A server that starts before its name leads to it is out of its peers' reach, and may not know itself among them.
await_name() {
  until getent hosts "$MEMBER_HOST" | grep -q "^$POD_IP "; do sleep 0.1; done
}

# As process 1, a shell ignores the signal unless it is told otherwise.
trap 'exit 0' TERM
