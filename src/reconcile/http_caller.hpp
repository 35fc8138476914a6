#pragma once

#include <string>

#include "net/http_client.hpp"
#include "reconcile/world.hpp"

namespace sw::reconcile {

// Reaches one cluster's members over HTTP, at the address and port of the pods that really run. It is cheap to copy.
struct HttpCaller {
  // To the port of that name, or else the one named after the pool. An Error completes "<member> ...".
  Task<Result<net::HttpMessage>> send(std::string member, net::HttpCall call, Duration timeout,
                                      std::string portName = "") const;

  net::HttpClient& http;
  Clock& clock;
  const World& world;
};

// The body of a reply with status 200. `complaintAt` is a JSON pointer to where the engine says what went wrong, which
// it may do under any status. An Error completes "<member> ...".
Result<Json> jsonOf(const Result<net::HttpMessage>& reply, std::string_view complaintAt);

net::HttpCall withLogin(net::HttpCall call, const std::string& username, const std::string& password);

}  // namespace sw::reconcile
