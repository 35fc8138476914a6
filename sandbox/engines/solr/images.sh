# shellcheck shell=bash
# conda-forge's Solr, with the official image's name and layout, and of its modules only ltr.
: "${recipe:?}"
# shellcheck source=engines/java.sh
source "$recipe/../java.sh"

java_layer
zookeeper_image
for version in 9.7.0 10.0.0; do
  root=rootfs/$version
  conda_install "$version" --no-deps "apache-solr=$version"
  mkdir -p "$root/opt/solr/modules"
  cp -r "$version"/libexec/apache-solr/{bin,lib,server} "$root/opt/solr"
  cp -r "$version"/libexec/apache-solr/modules/ltr "$root/opt/solr/modules"
  chmod -R a+rX "$root"
  install -d -o 8983 -g 8983 "$root/var/solr"
  config=$(java_config /opt/solr/bin SOLR_{PID_DIR=/var/solr,LOGS_DIR=/var/solr/logs,JETTY_HOST=0.0.0.0} |
    jq '.Cmd = ["solr", "start", "-f"]')
  write_image "solr-$version.tar" "docker.io/library/solr:$version" "$config" rootfs/java "$root"
  rm -r "$version"
done
