#pragma once

#include <map>
#include <optional>

#include "net/socket.hpp"

namespace sw::net {

// Connections between uses, by where they lead. Each is closed after 30 seconds here.
template <class Destination>
class IdleSockets {
 public:
  explicit IdleSockets(Clock& clock) : clock_(clock) {}
  IdleSockets(IdleSockets&&) = delete;

  void keep(Destination destination, Socket socket) {
    socket.input().shrink_to_fit();
    const auto kept = idle_.emplace(std::move(destination), Idle{std::move(socket), nullptr});
    kept->second.expiry = clock_.after(30s, [this, kept] { idle_.erase(kept); });
  }

  // The latest one that the peer has not closed, so that those left over from a burst expire.
  std::optional<Socket> take(const Destination& destination) {
    while (idle_.contains(destination)) {
      auto latest = idle_.extract(std::prev(idle_.upper_bound(destination)));
      if (latest.mapped().socket.quiet()) return std::move(latest.mapped().socket);
    }
    return std::nullopt;
  }

 private:
  struct Idle {
    Socket socket;
    Clock::Timer expiry;
  };

  Clock& clock_;
  std::multimap<Destination, Idle> idle_;
};

}  // namespace sw::net
