find_package(GTest REQUIRED)

# One test program per folder of tests/unit.
function(unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  if(sources)
    add_executable(${name}_tests ${sources})
    target_compile_options(${name}_tests PRIVATE -O0)
    target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(${name}_tests PRIVATE TEST_DATA="data")
    target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endfunction()

unit_tests(base base)
unit_tests(net net)
unit_tests(kube kube)
