#include "base/url.hpp"

#include <boost/url/src.hpp>

namespace sw {

std::string urlEncoded(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

}  // namespace sw
