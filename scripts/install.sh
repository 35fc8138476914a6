# shellcheck shell=bash
# Part of ./dev: installs prerequisites. Each function returns at once when its part is present.
: "${root:?}" "${cache:?}" "${sandbox:?}"

need_debs() { # PACKAGE...
  command -v dpkg-query >/dev/null || die "this needs Debian 12, for its packages $*"
  local package installed missing=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do grep -qxF "installed $package" <<<"$installed" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || die "run this as root, or install these Debian packages: ${missing[*]}"
  step "Installing ${missing[*]}"
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
    "${missing[@]}" >/dev/null
}

need_compiler() {
  need_debs clang-19 lld-19 libclang-rt-19-dev cmake ninja-build ccache \
    libboost1.81-dev libssl-dev libhiredis-dev libyaml-cpp-dev libfmt-dev libcli11-dev prometheus-cpp-dev \
    libgtest-dev libgmock-dev librapidcheck-dev
}

need_linters() { need_debs clang-format-19 clang-tidy-19 shellcheck; }

need_test_tools() { need_debs lua5.1 jq; }

need_python() { need_venv venv "$root/requirements.txt"; }

need_venv() { # NAME REQUIREMENTS
  local venv=$cache/$1
  cmp -s "$2" "$venv/requirements.txt" && return
  need_debs python3-venv ca-certificates
  step "Installing Python tools in $venv"
  /usr/bin/python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --no-deps --requirement "$2"
  [[ $1 != venv ]] || "$venv/bin/pip" check >&2
  cp "$2" "$venv/requirements.txt"
}

need_sandbox() {
  need_debs iproute2 python3 openssl ca-certificates
  "$sandbox" install
}
