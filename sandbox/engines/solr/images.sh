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
  write_image "solr-$version.tar" "docker.io/library/solr:$version" "$(java_config /opt/solr/bin)" rootfs/java "$root"
  rm -r "$version"
done
