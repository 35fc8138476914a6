#include "engines/clickhouse/xml.hpp"

#include <algorithm>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

namespace sw::clickhouse {
namespace {

using boost::property_tree::ptree;

void add(ptree& parent, const std::string& name, const Json& value) {
  if (value.is_array()) {
    for (const Json& item : value.get_array()) add(parent, name, item);
    return;
  }
  ptree element(value.is_string() ? text(value) : value.is_primitive() && !value.is_null() ? serialize(value) : "");
  ptree attributes;
  for (const auto& [key, child] : fields(value)) {
    add(key.starts_with('@') ? attributes : element, key.substr(key.starts_with('@') ? 1 : 0), child);
  }
  if (!attributes.empty()) element.push_front({"<xmlattr>", attributes});
  parent.push_back({name, element});
}

bool isName(std::string_view name) {
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  };
  return !name.empty() && (std::isalpha(static_cast<unsigned char>(name[0])) != 0 || name[0] == '_') &&
         std::ranges::all_of(name, fits);
}

}  // namespace

std::string toXml(const json::object& settings) {
  ptree document;
  add(document, "clickhouse", settings);
  std::ostringstream out;
  boost::property_tree::write_xml(out, document);
  return out.str();
}

std::optional<std::string> unfitName(const Json& settings) {
  for (const Json& item : items(settings)) {
    if (auto name = unfitName(item)) return name;
  }
  for (const auto& [key, value] : fields(settings)) {
    if (!isName(key.substr(key.starts_with('@') ? 1 : 0))) return key;
    if (auto name = unfitName(value)) return name;
  }
  return std::nullopt;
}

}  // namespace sw::clickhouse
