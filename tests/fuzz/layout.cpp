// Where Solr, Qdrant, ClickHouse and YugabyteDB say that their data lies.
#include "base/text.hpp"
#include "engines/clickhouse/move.hpp"
#include "engines/qdrant/view.hpp"
#include "engines/solr/security.hpp"
#include "engines/solr/state.hpp"
#include "engines/yugabyte/universe.hpp"
#include "fuzz/fuzz.hpp"

void sw::fuzz(std::string_view input) {
  const auto lines = split(input, "\n");
  std::ignore = solr::parseCollection("c", lines.empty() ? "" : lines.front(), {lines.begin(), lines.end()});
  clickhouse::engineAt(input, "/path");

  const Json document = parseJson(input).value_or(Json());
  if (auto view = qdrant::View::parse(document)) view->addCollection("c", document);
  yugabyte::Universe::parse({document, document, at(document, "tservers"), document, document});
  yugabyte::parseLags(at(document, "metrics"));
  const Json security = solr::securityFor(document, {"", {"password"}}, "internal");
  require(solr::securityFor(security, {"", {"password"}}, "internal") == security, "security.json comes to rest");
}
