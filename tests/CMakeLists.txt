find_package(Catch2 REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
add_executable(unit_tests)
add_sources(unit_tests unit)
set_source_files_properties(unit/main.cpp unit/api_test.cpp unit/host_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(unit_tests PRIVATE -O0)  # Their own code is all set-up, and compiles twice as fast so.
target_compile_definitions(unit_tests PRIVATE GAPSIM_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE gapsim_words gapsim_api Catch2::Catch2 PkgConfig::Z3)
add_test(NAME unit COMMAND unit_tests)

# The distribution's Python, which its pytest, jsonschema and selenium packages serve.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME commands COMMAND ${SYSTEM_PYTHON} -B -m pytest --numprocesses 2 ${CMAKE_CURRENT_SOURCE_DIR}/commands)
set_tests_properties(commands PROPERTIES ENVIRONMENT GAPSIM=$<TARGET_FILE:gapsim>)

add_executable(outside outside/main.cpp)
target_link_libraries(outside PRIVATE gapsim_api)
add_test(NAME outside COMMAND outside)

# For clang alone, with GAPSIM_SANITIZE. The parsers' folders are built again, with the coverage that guides the fuzzer.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/parsers.cpp)
target_link_libraries(fuzz PRIVATE gapsim_sweep)
if(GAPSIM_SANITIZE)
  add_sources(fuzz ../src/algorithms ../src/check ../src/link_logs ../src/networks ../src/quantities ../src/tables ../src/scenario ../src/sweep)
  target_compile_definitions(fuzz PRIVATE GAPSIM_VERSION="${PROJECT_VERSION}")
  target_compile_options(fuzz PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
