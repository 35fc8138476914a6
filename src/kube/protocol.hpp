#pragma once

#include <string>
#include <string_view>

#include "kube/api.hpp"
#include "net/http_client.hpp"

// The API server's wire format, without any I/O.
namespace sw::kube {

// How long the server keeps a watch open. Silence for longer than that means a dead connection.
inline constexpr std::chrono::seconds watchDuration = 60s;

net::HttpCall toCall(const Request& request);
net::HttpCall toWatchCall(const Ref& collection, std::string_view labelSelector, std::string_view resourceVersion);

std::unexpected<Error> statusError(const Resource& resource, int status, std::string_view body);

// An ERROR event becomes the error that it describes.
Result<WatchEvent> parseWatchLine(const Resource& resource, std::string_view line);

}  // namespace sw::kube
