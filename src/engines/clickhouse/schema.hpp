#pragma once

#include <set>

#include "engines/clickhouse/host.hpp"

namespace sw::clickhouse {

// Makes the missing databases and tables on `to` as they are on `from`. Its replicated tables then fill by themselves.
Task<Result<>> copySchema(Host from, Host to, std::set<TableName> missing);

}  // namespace sw::clickhouse
