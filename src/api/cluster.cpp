#include "api/cluster.hpp"

#include "base/text.hpp"

namespace sw::api {
namespace {

std::vector<std::string> listOf(const std::string& annotation) {
  const auto names = split(annotation, ", ");
  return {names.begin(), names.end()};
}

}  // namespace

Cluster Cluster::parse(const Json& object) {
  const Json& meta = at(object, "metadata");
  const Json& annotations = at(meta, "annotations");
  return {
      .kind = text(object, "kind"),
      .ns = text(meta, "namespace"),
      .name = text(meta, "name"),
      .uid = text(meta, "uid"),
      .resourceVersion = text(meta, "resourceVersion"),
      .generation = number(meta, "generation"),
      .deleting = !at(meta, "deletionTimestamp").is_null(),
      .restartedAt = text(annotations, annotation::restartedAt),
      .holdRollout = text(annotations, annotation::holdRollout) == "true",
      .toRestart = listOf(text(annotations, annotation::restartPods)),
      .toReplace = listOf(text(annotations, annotation::replace)),
      .lossAccepted = listOf(text(annotations, annotation::acceptDataLoss)),
      .rawSpec = at(object, "spec"),
      .spec = read<Spec>(at(object, "spec")),
      .status = read<Status>(at(object, "status")),
  };
}

Json Cluster::withStatus(const Status& next) const {
  return {{"apiVersion", apiVersion},
          {"kind", kind},
          {"metadata", {{"namespace", ns}, {"name", name}, {"uid", uid}, {"resourceVersion", resourceVersion}}},
          {"status", write(next)}};
}

}  // namespace sw::api
