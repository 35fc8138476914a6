# shellcheck shell=bash
# What the engines that need Java share: a runtime, and ZooKeeper.

# The quick compiler alone, since a dozen JVMs share two cores.
java_config() { # PATH_PREFIX [NAME=VALUE...]
  jq -n --arg path "PATH=$1:/opt/java/openjdk/bin:/usr/bin:/bin" '{Env: ([$path, "JAVA_HOME=/opt/java/openjdk",
    "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1"] + $ARGS.positional)}' --args "${@:2}"
}

java_layer() {
  local root=rootfs/java
  conda_install jdk --no-deps openjdk=21.0
  jdk/lib/jvm/bin/jlink --output $root/opt/java/openjdk --no-header-files --no-man-pages --generate-cds-archive --add-modules \
    java.se,jdk.crypto.ec,jdk.incubator.vector,jdk.jfr,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs,jdk.security.auth
  unpack_debs rootfs/procps procps libproc2-0
  install -D -t $root/bin /bin/bash rootfs/procps/bin/ps
  LD_LIBRARY_PATH=$(echo "$PWD"/rootfs/procps/lib/*) copy_libraries $root $root/bin/{bash,ps} jdk/lib/jvm/{bin/java,lib/server/libjvm.so}
  base_layout $root java 1000
  ln -s /bin/env $root/usr/bin/env
  rm -r jdk
}

# Debian's ZooKeeper 3.8.0, under the name of the image that the operator uses by default.
zookeeper_image() {
  local root=rootfs/zookeeper debs=rootfs/zookeeper-debs
  unpack_debs $debs zookeeper lib{zookeeper,commons-cli,commons-io,dropwizard-metrics,netty,slf4j,snappy}-java libsnappy-jni
  install -D -t $root/zookeeper/bin $debs/usr/share/zookeeper/bin/zkServer.sh
  install -D -m 644 -t $root/zookeeper/lib \
    $debs/usr/share/java/{zookeeper,zookeeper-jute,commons-cli,commons-io,metrics-core,slf4j-api,slf4j-simple,snappy-java}.jar \
    $debs/usr/share/java/netty-{buffer,common,handler,transport}.jar
  # shellcheck disable=SC2016
  echo 'JAVA=java CLASSPATH="/zookeeper/lib/*" SERVER_JVMFLAGS="-Xmx${ZK_SERVER_HEAP:-1000}m $SERVER_JVMFLAGS"' >$root/zookeeper/bin/zkEnv.sh
  write_image zookeeper.tar docker.io/library/zookeeper:3.9.4 "$(java_config /zookeeper/bin ZOOCFGDIR=/conf)" rootfs/java $root
}
