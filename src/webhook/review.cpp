#include "webhook/review.hpp"

#include "base/json.hpp"

namespace sw::webhook {

Result<Eviction> parseReview(std::string_view body) {
  const Result<Json> review = parseJson(body);
  if (!review) return std::unexpected(review.error());
  const Json& request = at(*review, "request");
  // `kubectl drain --dry-run=server` sets only the second.
  const bool dryRun = flag(request, "dryRun") || !items(request, "object", "deleteOptions", "dryRun").empty();
  Eviction eviction{text(request, "uid"), text(request, "namespace"), text(request, "name"), dryRun};
  if (eviction.reviewUid.empty() || eviction.ns.empty() || eviction.pod.empty()) {
    return fail("not an AdmissionReview with a uid, a namespace and a name");
  }
  return eviction;
}

std::string reviewReply(const Eviction& eviction, const Objection& objection) {
  json::object response{{"uid", eviction.reviewUid}, {"allowed", !objection}};
  // Always 429: drains retry on that, give up on a 500, and some take 404 and 409 for success.
  if (objection) response["status"] = {{"code", 429}, {"reason", "TooManyRequests"}, {"message", *objection}};
  return serialize(json::object{
      {"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}, {"response", std::move(response)}});
}

}  // namespace sw::webhook
