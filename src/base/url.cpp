#include "base/url.hpp"

#include <boost/url/src.hpp>

namespace sw {

std::string urlEncoded(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

std::string queryString(const std::map<std::string, std::string>& parameters) {
  std::string query;
  for (const auto& [name, value] : parameters) query += (query.empty() ? "" : "&") + name + "=" + urlEncoded(value);
  return query;
}

}  // namespace sw
