#pragma once

#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sw::net::openssl {

template <auto release>
struct Deleter {
  void operator()(auto* object) const { release(object); }
};

template <class T, auto release>
using Owned = std::unique_ptr<T, Deleter<release>>;

using Bio = Owned<BIO, BIO_free>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

inline Bio reading(std::string_view pem) { return Bio(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size()))); }

inline Certificate nextCertificate(const Bio& pem) {
  return Certificate(PEM_read_bio_X509(pem.get(), nullptr, nullptr, nullptr));
}

// Adds the library's last reason to `what`.
inline std::unexpected<Error> failure(const std::string& what) {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return fail(reason ? what + ": " + reason : what);
}

}  // namespace sw::net::openssl
