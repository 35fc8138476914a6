folder(base fmt::fmt Boost::headers OpenSSL::Crypto yaml-cpp)
folder(net base OpenSSL::SSL hiredis)
folder(kube net)
folder(safety fmt::fmt)
folder(api base safety)
folder(reconcile api kube)
folder(webhook reconcile)
folder(engines/valkey reconcile)
folder(cli webhook engines_valkey)
target_compile_definitions(cli PUBLIC SHARDWARDEN_VERSION="${PROJECT_VERSION}")

add_executable(shardwarden main.cpp)
target_link_libraries(shardwarden PRIVATE cli)
set_target_properties(shardwarden PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The files that an engine's pods mount stay files, for editors and linters, and are compiled in as `scripts`.
function(embed_scripts engine)
  file(GLOB files CONFIGURE_DEPENDS engines/${engine}/scripts/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(path ${files})
    cmake_path(GET path FILENAME name)
    file(READ ${path} content)
    string(APPEND entries "{\"${name}\", R\"script(${content})script\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/engines_${engine}/${engine}_scripts.hpp @ONLY CONTENT
       "#include <string_view>\n#include <utility>\nnamespace sw::${engine} {
inline constexpr std::pair<std::string_view, std::string_view> scripts[] = {\n@entries@};\n}\n")
endfunction()

embed_scripts(valkey)
