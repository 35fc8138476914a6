cmake_minimum_required(VERSION 3.25)
project(shardwarden VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -ffunction-sections)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-Wl,--gc-sections)

find_package(Boost 1.81 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)

# One library per folder of src/. A folder sees the headers of the folders that it depends on and of no others,
# so an include that points the wrong way does not compile.
function(folder path)
  string(REPLACE "/" "_" name ${path})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${path}/*.cpp)
  set(visible ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${visible}/${parent})
  file(RELATIVE_PATH source ${visible}/${parent} ${PROJECT_SOURCE_DIR}/src/${path})
  file(CREATE_LINK ${source} ${visible}/${path} SYMBOLIC)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${visible})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_subdirectory(src)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
