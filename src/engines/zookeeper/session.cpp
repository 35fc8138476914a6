#include "engines/zookeeper/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sw::zookeeper {
namespace {

using Code = ZkReply::Code;

constexpr Duration callTimeout = 5s;
constexpr Duration connectTimeout = 1s;

}  // namespace

Task<Result<std::vector<ZkReply>>> Session::read(std::vector<ZkRequest> requests) const {
  for (ZkRequest& request : requests) request.path.insert(0, chroot);
  auto replies = co_await client->send(server, requests, callTimeout);
  if (!replies) co_return fail("ZooKeeper does not answer: " + replies.error().message);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Code code = replies->at(i).code;
    if (code == Code::NoAuth) co_return fail("ZooKeeper denies access to " + requests[i].path);
    if (code != Code::Ok && code != Code::NodeExists && (code != Code::NoNode || requests[i].op == Op::Create)) {
      co_return fail(fmt::format("ZooKeeper refuses with code {}", std::to_underlying(code)));
    }
  }
  co_return replies;
}

Task<Result<>> Session::write(std::vector<ZkRequest> requests) const {
  co_return withoutValue(co_await read(std::move(requests)));
}

Task<Result<>> Session::create(std::string path, std::string data) const {
  const Session unrooted{client, server};
  path.insert(0, chroot);
  // A parent that exists may be in a folder where we have no right to create.
  for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    const auto found = co_await client->send(server, {{Op::Get, path.substr(0, end)}}, callTimeout);
    if (found && found->front().code != Code::NoNode) continue;
    if (Result<> made = co_await unrooted.write({{Op::Create, path.substr(0, end)}}); !made) co_return made;
  }
  co_return co_await unrooted.write({{Op::Create, path, std::move(data)}});
}

Task<Result<>> Session::remove(std::string path) const {
  std::vector<ZkRequest> deletions;
  for (std::vector<ZkRequest> level{{Op::List, path}}; !level.empty();) {
    const auto listed = co_await read(level);
    if (!listed) co_return std::unexpected(listed.error());
    std::vector<ZkRequest> below;
    for (std::size_t i = 0; i < level.size(); ++i) {
      deletions.push_back({Op::Delete, level[i].path});
      for (const std::string& child : listed->at(i).children) below.push_back({Op::List, level[i].path + "/" + child});
    }
    level = std::move(below);
  }
  std::ranges::reverse(deletions);
  co_return co_await write(std::move(deletions));
}

Task<Result<Session>> connect(net::ZooKeeperClient& client, std::string connectString, std::string credential,
                              std::string ns) {
  const std::size_t slash = std::min(connectString.find('/'), connectString.size());
  const std::string servers = connectString.substr(0, slash);
  std::string problems;
  for (const std::string_view address : split(servers, ",")) {
    const std::string host(address.substr(0, address.rfind(':')));
    const auto port = static_cast<std::uint16_t>(toInteger(address.substr(address.rfind(':') + 1)).value_or(0));
    std::vector names{host};
    // As the cluster's own pods would find it.
    if (std::ranges::count(host, '.') <= 1) names.insert(names.begin(), fmt::format("{}.{}.svc", host, ns));
    for (const std::string& name : names) {
      const net::ZkServer server{name, port, credential};
      const auto reply = co_await client.send(server, {{Op::Sync, "/"}}, connectTimeout);
      if (reply) co_return Session{&client, server, connectString.substr(slash)};
      if (&name == &names.front())
        problems += fmt::format("{}{}: {}", problems.empty() ? "" : "; ", address, reply.error().message);
    }
  }
  co_return fail(fmt::format("ZooKeeper does not answer ({})", problems));
}

}  // namespace sw::zookeeper
