#include "engines/clickhouse/dialect.hpp"

namespace sw::clickhouse {

const Dialect& Dialect::of(std::string_view version) {
  static const Dialect current{
      .detachedParts =
          "SELECT concat(database, '.', table, '/', name) AS path FROM system.detached_parts "
          "UNION ALL SELECT concat(database, '.', table) AS path FROM system.detached_tables",
      .unsentInserts =
          "SELECT data_path AS path FROM system.distribution_queue WHERE data_files + broken_data_files > 0",
      .syncMode = "LIGHTWEIGHT",
      .dropMode = "SYNC",
      .showingUuids = {{"show_table_uuid_in_table_create_query_if_not_nil", "1"}}};
  static const Dialect legacy{.refreshDisk = "SYSTEM RELOAD DICTIONARY shardwarden_disk",
                              .detachedParts =
                                  "SELECT arrayJoin(splitByChar(' ', dictGetString('shardwarden_disk', 'paths', "
                                  "toUInt64(1)))) AS path WHERE path != ''",
                              .unsentInserts =
                                  "SELECT arrayJoin(splitByChar(' ', dictGetString('shardwarden_disk', 'paths', "
                                  "toUInt64(2)))) AS path WHERE path != ''",
                              .resolvesOnce = true};
  return version.starts_with("18.") ? legacy : current;
}

}  // namespace sw::clickhouse
