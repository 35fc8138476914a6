# shellcheck shell=bash
# Part of ./dev: linters and formatters.
: "${cache:?}" "${chart:?}"
export RUFF_CACHE_DIR=$cache/ruff MYPY_CACHE_DIR=$cache/mypy

on_cpp_files() { find src tests bench -name '*.[ch]pp' -exec "$@" {} +; } # CMD...

format() {
  need_linters
  need_python
  on_cpp_files clang-format-19 -i
  ruff check --quiet --fix-only
  ruff format --quiet
}

# The quick checks come first, so that a slip is reported before the build.
lint() {
  need_linters
  need_python
  need_sandbox
  step clang-format
  on_cpp_files clang-format-19 --dry-run --Werror
  step shellcheck
  find src sandbox scripts -name '*.sh' -exec \
    shellcheck --external-sources --source-path=sandbox dev .ci/run sandbox/sandbox {} +
  step ruff
  ruff check --quiet
  ruff format --quiet --diff
  step mypy
  mypy --no-error-summary
  step helm lint
  helm lint --quiet --strict "$chart" --set monitoring.podMonitor=true,monitoring.alerts=true,monitoring.dashboard=true
  step "generated files"
  build
  build/shardwarden crds | cmp -s - "$chart/files/crds.yaml" || die "the chart's CRDs are stale; run './dev generate'"
  python scripts/reference.py <"$chart/files/crds.yaml" | cmp -s - docs/reference.md ||
    die "docs/reference.md is stale; run './dev generate'"
  step clang-tidy
  python scripts/tidy.py "$cache/tidy"
}
