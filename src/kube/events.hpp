#pragma once

#include <deque>
#include <string>

#include "base/clock.hpp"
#include "kube/api.hpp"

namespace sw::kube {

// Writes Events in the background. They are a courtesy, so one that cannot be written is dropped.
class EventRecorder {
 public:
  enum class Type { Normal, Warning };

  EventRecorder(Api& api, Clock& clock, std::string identity)
      : api_(api), clock_(clock), identity_(std::move(identity)) {}

  // Does nothing if the same was recorded in the last ten minutes.
  void record(const Ref& about, const std::string& uid, Type type, std::string reason, std::string message);

 private:
  struct Recorded {
    std::string digest;
    Duration at;
  };

  bool isNews(const std::string& digest);
  Task<> create(Request request);

  Api& api_;
  Clock& clock_;
  std::string identity_;
  std::deque<Recorded> recent_;
  Scope inFlight_;
};

}  // namespace sw::kube
