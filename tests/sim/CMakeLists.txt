find_package(Threads REQUIRED)

file(GLOB model CONFIGURE_DEPENDS *.cpp)
list(FILTER model EXCLUDE REGEX "/(main|[a-z_]+_test)\\.cpp$")
add_library(simulator STATIC ${model})
target_include_directories(simulator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(simulator PUBLIC webhook)

add_executable(sim main.cpp)
target_compile_options(sim PRIVATE -O0)
target_link_libraries(sim PRIVATE simulator Threads::Threads)

set(SIM_SEEDS 2000 CACHE STRING "How many seeds ctest runs")
add_test(NAME sim COMMAND sim --seeds ${SIM_SEEDS})
set_tests_properties(sim PROPERTIES PROCESSORS 2)

add_executable(scenario_tests scenarios_test.cpp)
target_compile_options(scenario_tests PRIVATE -O0)
target_link_libraries(scenario_tests PRIVATE simulator GTest::gmock_main)
add_test(NAME scenarios COMMAND scenario_tests)
