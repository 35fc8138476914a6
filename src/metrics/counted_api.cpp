#include <array>

#include "metrics/metrics.hpp"

namespace sw::metrics {
namespace {

class CountedApi : public kube::Api {
 public:
  CountedApi(std::unique_ptr<kube::Api> api, Metrics& metrics) : api_(std::move(api)), metrics_(metrics) {}

  Task<Result<Json>> send(kube::Request request) override {
    static constexpr std::array verbs{"get", "list", "create", "apply", "patch", "patch", "update", "update", "delete"};
    const std::string_view verb = verbs.at(std::to_underlying(request.verb));
    const std::string_view kind = request.ref.resource.kind;
    Result<Json> reply = co_await api_->send(std::move(request));
    metrics_.countCall(verb, kind, outcomeOf(withoutValue(reply)));
    co_return reply;
  }

  Task<Result<>> watch(kube::Ref collection, std::string labelSelector, std::string resourceVersion,
                       std::function<void(const kube::WatchEvent&)> report) override {
    Result<> ended = co_await api_->watch(collection, labelSelector, resourceVersion, std::move(report));
    metrics_.countCall("watch", collection.resource.kind, outcomeOf(ended));
    co_return ended;
  }

 private:
  static std::string_view outcomeOf(const Result<>& result) {
    if (failedWith(result, Error::Kind::NotFound)) return "not_found";
    if (failedWith(result, Error::Kind::Conflict)) return "conflict";
    if (failedWith(result, Error::Kind::Rejected)) return "rejected";
    return result ? "ok" : "error";
  }

  std::unique_ptr<kube::Api> api_;
  Metrics& metrics_;
};

}  // namespace

std::unique_ptr<kube::Api> counted(std::unique_ptr<kube::Api> api, Metrics& metrics) {
  return std::make_unique<CountedApi>(std::move(api), metrics);
}

}  // namespace sw::metrics
