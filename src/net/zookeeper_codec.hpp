#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/zookeeper.hpp"

// ZooKeeper's frames, without any I/O.
namespace sw::net {

std::string zkConnectFrame();
std::string zkLoginFrame(const std::string& credential);
std::string zkFrame(const ZkRequest& request, std::int32_t id, bool restricted);

// Takes the first frame out of `input`, if all of it has arrived.
Result<std::optional<std::string>> takeZkFrame(std::string& input);

Result<ZkReply> parseZkReply(ZkRequest::Op op, std::string_view frame);

}  // namespace sw::net
