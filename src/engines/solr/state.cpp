#include "engines/solr/state.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sw::solr {
namespace {

using zookeeper::Op;

// Solr writes a count as a number or as a string.
int countIn(const Json& value) {
  return static_cast<int>(
      std::clamp<std::int64_t>(value.is_string() ? toInteger(text(value)).value_or(0) : number(value), 0, 1000));
}

// By replica: the words of its latest entry, as in "core_node3:7:A:L".
using Entries = std::map<std::string_view, std::vector<std::string_view>>;

Entries latestEntries(const std::vector<std::string>& names) {
  Entries latest;
  for (const std::string& name : names) {
    const auto words = split(name, ":");
    if (words.size() < 3) continue;
    auto& known = latest[words[0]];
    if (known.empty() || toInteger(words[1]) > toInteger(known[1])) known = words;
  }
  return latest;
}

Replica parseReplica(std::string_view id, const Json& replica, const Entries& entries) {
  Replica parsed{std::string(id),       text(replica, "core"),  text(replica, "node_name"),
                 text(replica, "type"), text(replica, "state"), at(replica, "leader") == "true"};
  if (entries.empty()) return parsed;
  const auto entry = entries.find(id);
  const std::string_view letter = entry == entries.end() ? "D" : entry->second[2];
  parsed.state = letter == "A" ? "active" : letter == "R" ? "recovering" : "down";
  parsed.leader = entry != entries.end() && entry->second.back() == "L";
  return parsed;
}

// From an id such as "72057594037927936-host:8983_solr-n_0000000001".
std::string overseerIn(std::string_view election) {
  const std::string id = text(parseJson(election).value_or(Json()), "id");
  const std::size_t start = id.find('-', 1) + 1;
  return id.substr(start, id.rfind("-n_") - start);
}

Task<Result<std::vector<Slice>>> readCollections(zookeeper::Session session, std::vector<std::string> names) {
  std::vector<zookeeper::ZkRequest> requests;
  for (const std::string& name : names) {
    for (const Op op : {Op::Get, Op::List}) requests.push_back({op, "/collections/" + name + "/state.json"});
  }
  const auto replies = co_await session.read(std::move(requests));
  if (!replies) co_return std::unexpected(replies.error());
  std::vector<Slice> slices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!replies->at(2 * i).ok()) continue;  // It is being created or deleted.
    auto parsed = parseCollection(names[i], replies->at(2 * i).data, replies->at(2 * i + 1).children);
    if (!parsed) co_return parsed;
    std::ranges::move(*parsed, std::back_inserter(slices));
  }
  co_return slices;
}

}  // namespace

std::string termsPath(const Slice& slice) { return "/collections/" + slice.collection + "/terms/" + slice.name; }

void applyTerms(Slice& slice, std::string_view termsJson) {
  const Json terms = parseJson(termsJson).value_or(Json());
  std::int64_t highest = 0;
  for (const Replica& replica : slice.replicas) highest = std::max(highest, number(terms, replica.id));
  // A PULL replica has no term. One that recovers takes the highest at once, and notes its own apart.
  for (Replica& replica : slice.replicas) {
    replica.behind = (at(terms, replica.id).is_number() && number(terms, replica.id) < highest) ||
                     at(terms, replica.id + "_recovering").is_number();
  }
}

Result<std::vector<Slice>> parseCollection(const std::string& name, std::string_view stateJson,
                                           const std::vector<std::string>& perReplica) {
  const Json document = parseJson(stateJson).value_or(Json());
  const Json& collection = at(document, name);
  if (!at(collection, "shards").is_object()) return fail("the state of collection " + name + " cannot be read");
  const Entries entries = latestEntries(perReplica);
  const int leadable = countIn(at(collection, "nrtReplicas")) + countIn(at(collection, "tlogReplicas"));
  std::vector<Slice> slices;
  for (const auto& [shardName, shard] : fields(collection, "shards")) {
    Slice& slice = slices.emplace_back(name, shardName, text(shard, "state"));
    slice.leadable = std::max(leadable, 1);
    slice.pull = countIn(at(collection, "pullReplicas"));
    slice.readOnly = at(collection, "readOnly") == "true";
    for (const auto& [id, replica] : fields(shard, "replicas"))
      slice.replicas.push_back(parseReplica(id, replica, entries));
  }
  return slices;
}

Task<Result<std::vector<Slice>>> readSlices(zookeeper::Session session, std::vector<std::string> collections) {
  auto slices = co_await readCollections(session, std::move(collections));
  if (!slices) co_return slices;
  std::vector<zookeeper::ZkRequest> requests;
  requests.reserve(slices->size());
  for (const Slice& slice : *slices) requests.push_back({Op::Get, termsPath(slice)});
  const auto terms = co_await session.read(std::move(requests));
  if (!terms) co_return std::unexpected(terms.error());
  for (std::size_t i = 0; i < slices->size(); ++i) applyTerms(slices->at(i), terms->at(i).data);
  co_return slices;
}

// A node marks its replicas down before it is live, so the live nodes are read first.
Task<Result<State>> readState(zookeeper::Session session) {
  auto top = co_await session.read({{Op::List, "/live_nodes"},
                                    {Op::List, "/collections"},
                                    {Op::List, fencePath},
                                    {Op::Get, "/overseer_elect/leader"},
                                    {Op::Get, securityPath}});
  if (!top) co_return std::unexpected(top.error());
  auto slices = co_await readSlices(session, top->at(1).children);
  if (!slices) co_return std::unexpected(slices.error());
  const auto children = [&](std::size_t i) { return std::set(top->at(i).children.begin(), top->at(i).children.end()); };
  co_return State{*std::move(slices), children(0), children(2), overseerIn(top->at(3).data), top->at(4)};
}

}  // namespace sw::solr
