# shellcheck shell=bash
# Debian's ClickHouse, with the official image's name and layout, and ZooKeeper.
: "${recipe:?}"
# shellcheck source=engines/java.sh
source "$recipe/../java.sh"

java_layer
zookeeper_image

root=rootfs/clickhouse debs=$PWD/rootfs/clickhouse-debs
unpack_debs "$debs" clickhouse-{common,server} libpoco{foundation,data,dataodbc,net,mongodb,crypto,json,xml,util,netssl}80 \
  lib{capnp-0.9.2,cctz2,cpuinfo0,double-conversion3,farmhash0,jemalloc2,mariadb3,metrohash1,pcre3,ltdl7,odbc2,rdkafka1} \
  lib{re2-9,icu72,expat1,sasl2-2,boost-{filesystem,program-options}1.74.0} tzdata
install -D -t $root/usr/bin "$debs/usr/sbin/clickhouse-server"
install -D -m 644 -t $root/etc/clickhouse-server "$debs/etc/clickhouse-server/config.xml"
install -D -m 644 "$debs/usr/share/zoneinfo/Etc/UTC" $root/usr/share/zoneinfo/UTC
ln -s /usr/share/zoneinfo/UTC $root/etc/localtime
LD_LIBRARY_PATH=$(printf %s: "$debs"/{,usr/}lib/*-linux-gnu "$debs/usr/lib") copy_libraries $root $root/usr/bin/clickhouse-server
base_layout $root clickhouse 101
install -d -o 101 -g 101 $root/var/lib/clickhouse
write_image clickhouse.tar docker.io/clickhouse/clickhouse-server:18.16.1 '{}' $root
