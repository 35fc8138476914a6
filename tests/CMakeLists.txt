find_package(GTest REQUIRED)

# One test program per folder of tests/unit.
function(unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*_test.cpp)
  if(sources)
    add_executable(${name}_tests ${sources})
    target_compile_options(${name}_tests PRIVATE -O0)
    target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(${name}_tests PRIVATE TEST_DATA="data")
    target_link_libraries(${name}_tests PRIVATE GTest::gmock_main ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    # Run by hand, a program draws a new seed for its properties.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=1000")
  endif()
endfunction()

# The Valkey engines on recorded replies.
add_library(replay STATIC unit/valkey/replay.cpp)
target_compile_options(replay PRIVATE -O0)
target_include_directories(replay PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(replay PUBLIC engines_valkey)

unit_tests(base base)
unit_tests(net net)
unit_tests(kube kube)
unit_tests(safety safety rapidcheck)
target_sources(safety_tests PRIVATE unit/safety/scene.cpp)
unit_tests(api api)
unit_tests(reconcile reconcile)
unit_tests(webhook webhook)
unit_tests(valkey replay rapidcheck)
unit_tests(solr engines_solr)
unit_tests(clickhouse engines_clickhouse)
unit_tests(qdrant engines_qdrant)
unit_tests(yugabyte engines_yugabyte)
unit_tests(cli cli)

add_executable(gate_bench ../bench/gate.cpp)
target_link_libraries(gate_bench PRIVATE safety)

add_subdirectory(fuzz)
add_subdirectory(sim)

add_executable(chdb_probe chdb/probe.cpp)
target_compile_options(chdb_probe PRIVATE -O0)
target_link_libraries(chdb_probe PRIVATE engines_clickhouse)
