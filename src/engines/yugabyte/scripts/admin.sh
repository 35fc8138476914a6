# shellcheck shell=sh
# A Job: carries out $COMMANDS, one a line. One that fails does not hold up the others.
set -u

ours=/etc/shardwarden/operator
export PATH="/home/yugabyte/bin:$PATH" HOME=/tmp
trap 'exit 1' TERM

# shellcheck disable=SC2317 # set_logins calls it
ysql() { # USER PASSWORD ARGUMENT...
  user=$1 secret=$2 && shift 2
  PGPASSWORD=$secret ysqlsh -h "$host" -U "$user" -d yugabyte -X -q "$@"
}

# shellcheck disable=SC2317 # set_logins calls it
ycql() { # USER PASSWORD ARGUMENT...
  printf '[authentication]\nusername = %s\npassword = %s\n' "$1" "$2" >/tmp/cqlshrc && shift 2
  ycqlsh --cqlshrc=/tmp/cqlshrc "$host" "$@"
}

# The statements' output is dropped, since an error may quote a password.
set_logins() { # CLIENT DEFAULT_USER FILE CHECK...
  client=$1 default=$2 file=$3 && shift 3
  if "$client" shardwarden "$PASSWORD" "$@" >/dev/null 2>&1; then
    "$client" shardwarden "$PASSWORD" -f "$file" >/dev/null 2>&1
  else
    "$client" "$default" "$default" "$@" && "$client" "$default" "$default" -f "$file" >/dev/null 2>&1
  fi && "$client" shardwarden "$PASSWORD" "$@"
}

login() { # HOST DIGEST
  host=$1
  until [ "$(cat $ours/login.wanted)" = "$2" ]; do sleep 0.2; done
  set_logins ysql yugabyte $ours/login.sql -c 'SELECT 1' &&
    set_logins ycql cassandra $ours/login.cql -e 'SELECT now() FROM system.local'
}

run() { # WORD...
  echo "+ $*"
  case $1 in
    login) login "$2" "$3" ;;
    finalize) yb-admin --master_addresses "$MASTERS" --timeout_ms 900000 finalize_upgrade ;;
    *) yb-admin --master_addresses "$MASTERS" --timeout_ms 30000 "$@" ;;
  esac
}

failed=0
while read -r command; do
  # shellcheck disable=SC2086 # the words are names and numbers
  run $command </dev/null || failed=1
done <<END
$COMMANDS
END
exit $failed
