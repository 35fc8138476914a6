#include "net/tls.hpp"

#include <fmt/format.h>
#include <openssl/x509v3.h>

#include "net/openssl.hpp"

namespace sw::net {
namespace {

using namespace openssl;
using BigNumber = Owned<BIGNUM, BN_free>;

// So that a peer whose clock is behind accepts a new certificate.
constexpr std::chrono::seconds backdating = 1h;

bool setRandomSerial(X509* certificate) {
  const BigNumber serial(BN_new());
  return BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate));
}

bool setOwnIssuer(X509* certificate) {
  X509_NAME* subject = X509_get_subject_name(certificate);
  const auto* name = reinterpret_cast<const unsigned char*>("shardwarden");
  return X509_NAME_add_entry_by_NID(subject, NID_commonName, MBSTRING_ASC, name, -1, -1, 0) &&
         X509_set_issuer_name(certificate, subject);
}

bool addExtension(X509* certificate, int nid, const std::string& value) {
  const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(X509V3_EXT_conf_nid(nullptr, nullptr, nid, value.c_str()));
  return extension && X509_add_ext(certificate, extension.get(), -1);
}

std::string contents(const Bio& bio) {
  char* data = nullptr;
  const long size = BIO_get_mem_data(bio.get(), &data);
  return {data, data + size};
}

}  // namespace

Result<KeyPair> selfSigned(std::vector<std::string> dnsNames, Duration validFor) {
  const Key key(EVP_EC_gen("P-256"));
  const Certificate owner(X509_new());
  X509* certificate = owner.get();
  const Bio certificatePem(BIO_new(BIO_s_mem()));
  const Bio keyPem(BIO_new(BIO_s_mem()));
  const bool made =
      key && X509_set_version(certificate, X509_VERSION_3) && setRandomSerial(certificate) &&
      setOwnIssuer(certificate) && X509_gmtime_adj(X509_getm_notBefore(certificate), -backdating.count()) &&
      X509_gmtime_adj(X509_getm_notAfter(certificate), validFor / 1s) && X509_set_pubkey(certificate, key.get()) &&
      addExtension(certificate, NID_basic_constraints, "critical,CA:TRUE") &&
      addExtension(certificate, NID_key_usage, "critical,digitalSignature,keyCertSign") &&
      addExtension(certificate, NID_ext_key_usage, "serverAuth") &&
      addExtension(certificate, NID_subject_alt_name, fmt::format("DNS:{}", fmt::join(dnsNames, ",DNS:"))) &&
      X509_sign(certificate, key.get(), EVP_sha256()) && PEM_write_bio_X509(certificatePem.get(), certificate) &&
      PEM_write_bio_PrivateKey(keyPem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  if (!made) return failure("cannot make a certificate");
  return KeyPair{contents(certificatePem), contents(keyPem)};
}

bool isValidAt(std::string_view pem, Time time) {
  const Certificate certificate = nextCertificate(reading(pem));
  std::time_t then = time.time_since_epoch() / 1s;
  return certificate && X509_cmp_time(X509_get0_notAfter(certificate.get()), &then) > 0;
}

}  // namespace sw::net
