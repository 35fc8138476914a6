#pragma once

#include <expected>
#include <string>
#include <utility>

namespace sw {

// An expected failure. The message is a phrase for a person and never holds a secret.
struct Error {
  enum class Kind {
    Other,
    Refused,   // The host answered that nothing listens there.
    Closed,    // The peer has ended the connection.
    Timeout,   // The call may or may not have taken effect.
    NotFound,  // 404
    Conflict,  // 409: a precondition failed, or the name is taken.
    Expired,   // 410: list again.
    Rejected,  // 400, 403, 422: the same request will fail again.
  };

  std::string message;
  Kind kind = Kind::Other;
};

template <class T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(std::string message, Error::Kind kind = Error::Kind::Other) {
  return std::unexpected(Error{std::move(message), kind});
}

// For an error that completes "<who> ...".
inline std::unexpected<Error> blame(const std::string& who, const Error& error) {
  return fail(who + " " + error.message);
}

template <class T>
Result<> withoutValue(const Result<T>& result) {
  return result ? Result<>() : std::unexpected(result.error());
}

template <class T>
bool failedWith(const Result<T>& result, Error::Kind kind) {
  return !result && result.error().kind == kind;
}

}  // namespace sw
