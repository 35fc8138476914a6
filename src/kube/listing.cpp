#include "kube/listing.hpp"

namespace sw::kube {

Task<Result<json::array>> listAll(Api& api, Ref collection, std::string labelSelector) {
  json::array objects;
  Request request{.verb = Verb::List, .ref = std::move(collection), .labelSelector = std::move(labelSelector)};
  do {
    Result<Json> page = co_await api.send(request);
    if (!page) co_return std::unexpected(page.error());
    request.continueToken = text(*page, "metadata", "continue");
    if (items(*page, "items").empty()) continue;
    for (Json& object : page->at("items").as_array()) objects.push_back(std::move(object));
  } while (!request.continueToken.empty());
  co_return objects;
}

}  // namespace sw::kube
