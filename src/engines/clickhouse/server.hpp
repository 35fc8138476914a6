#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engines/clickhouse/files.hpp"
#include "engines/clickhouse/host.hpp"

namespace sw::clickhouse {

struct Table {
  std::string engine;
  bool hasRows = false;  // Where they were not counted, a table that can have some has.
  std::string path;      // In the ensemble, if it is replicated.
  bool readOnly = false;
  std::int64_t logEnd = 0;  // The last entry of the log that its replicas share.
  std::int64_t logPointer = 0;
  std::int64_t queued = 0;
};

// How far a server is closed to writes.
struct Fence {
  bool readOnly = false;
  bool writing = false;      // An insert is still under way.
  bool oldSessions = false;  // A native connection may be older than the fence, and so can still write.

  bool holds() const { return readOnly && !writing && !oldSessions; }
};

// A member, and what it said of itself.
struct Server {
  // `closely` adds what only a server that may be destroyed is asked: its fence, and what lies on its disk.
  Task<> ask(bool closely);

  // Gives it a moment to get all that was in the logs, whose ends are by path. Sets `lag` if it does not.
  Task<> catchUp(Clock& clock, const std::map<std::string, std::int64_t>& logEnds);

  const std::string& name() const { return member.name; }
  bool answers() const { return !silence; }

  api::Member member;
  Host host;
  std::optional<Error> silence;       // Why nothing below is known.
  std::map<TableName, Table> tables;  // And the databases.
  Routes routes;
  Fence fence;
  std::vector<std::string> detachedParts;
  std::vector<std::string> unsentInserts;  // Paths, which can hold a password.
  std::optional<std::string> lag;          // Completes "<member> ...".

 private:
  Task<Result<>> askAll(bool closely);
  Task<Result<>> askFence();
  Task<Result<>> askDisk();
  Task<Result<>> askTables(bool closely);
  Task<Result<>> askReplication();
  Task<Result<>> askRoutes();
  Task<bool> hasCaughtUp(const std::map<std::string, std::int64_t>& logEnds, std::optional<json::array>& awaited);
};

}  // namespace sw::clickhouse
