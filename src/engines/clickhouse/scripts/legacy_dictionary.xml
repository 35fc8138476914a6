<!-- Version 18.16 has no system table for detached parts or unsent inserts, so this lists them from the disk. -->
<dictionaries>
  <dictionary>
    <name>shardwarden_disk</name>
    <source>
      <executable>
        <command>cd /var/lib/clickhouse; printf '1\t%s\n2\t%s\n' "$(find data -path '*/detached/*' -prune | tr '\n' ' ')" "$(find data -path '*@*' -name '*.bin' | sed 's,[^/]*@,,g' | tr '\n' ' ')"</command>
        <format>TabSeparated</format>
      </executable>
    </source>
    <layout><flat/></layout>
    <structure>
      <id><name>id</name></id>
      <attribute><name>paths</name><type>String</type><null_value></null_value></attribute>
    </structure>
    <lifetime>0</lifetime>
  </dictionary>
</dictionaries>
