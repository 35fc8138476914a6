# Every build compiles the targets, so that they stay current and are linted. With FUZZ_RUNS they are linked too.
set(FUZZ_RUNS 0 CACHE STRING "How many inputs ctest gives the slowest fuzz target; needs the sanitize preset")

# `speed` is how many runs it makes for one of the slowest target's. Further arguments are libraries.
function(fuzz_target name seeds speed)
  if(FUZZ_RUNS)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    # Given as files, the seeds are only read, and no run depends on what an earlier one found.
    file(GLOB files CONFIGURE_DEPENDS ${seeds}/*)
    list(JOIN files "," files)
    math(EXPR runs "${FUZZ_RUNS} * ${speed}")
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=${runs} -timeout=10 -verbosity=0
             -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict -seed_inputs=${files})
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

fuzz_target(review corpus/review 25 webhook)
fuzz_target(watch corpus/watch 5 reconcile)
fuzz_target(resp corpus/resp 10 engines_valkey)
fuzz_target(survey ../data/valkey 1 replay)
fuzz_target(zookeeper corpus/zookeeper 25 engines_zookeeper)
fuzz_target(layout corpus/layout 5 engines_solr engines_clickhouse engines_qdrant engines_yugabyte)
