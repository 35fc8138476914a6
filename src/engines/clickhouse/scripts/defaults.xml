<clickhouse>
  <logger replace="replace"><level>information</level><console>true</console></logger>
  <listen_host>::</listen_host>
  <listen_host>0.0.0.0</listen_host>
  <listen_try>1</listen_try>
  <!-- A member returns under its name with a new address. -->
  <disable_internal_dns_cache>1</disable_internal_dns_cache>
  <!-- So that a server which answers has all of its tables. -->
  <async_load_databases>false</async_load_databases>
  <shutdown_wait_unfinished_queries>true</shutdown_wait_unfinished_queries>
  <send_crash_reports><enabled>false</enabled></send_crash_reports>
</clickhouse>
