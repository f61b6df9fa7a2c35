find_package(Catch2 REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
add_executable(unit_tests)
add_sources(unit_tests unit)
set_source_files_properties(unit/api_test.cpp unit/host_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(unit_tests PRIVATE -O0)  # Their own code is all set-up, and compiles twice as fast so.
target_compile_definitions(unit_tests PRIVATE GAPSIM_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE gapsim_words gapsim_field gapsim_api Catch2::Catch2WithMain PkgConfig::Z3)
add_test(NAME unit COMMAND unit_tests)

# The distribution's Python, which its pytest, jsonschema and selenium packages serve.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME commands COMMAND ${SYSTEM_PYTHON} -B -m pytest --numprocesses 2 ${CMAKE_CURRENT_SOURCE_DIR}/commands)
set_tests_properties(commands PROPERTIES ENVIRONMENT GAPSIM=$<TARGET_FILE:gapsim>)

add_executable(outside outside/main.cpp)
target_link_libraries(outside PRIVATE gapsim_api)
add_test(NAME outside COMMAND outside)
add_test(NAME library_links COMMAND ldd $<TARGET_FILE:gapsim_api>)
set_tests_properties(library_links PROPERTIES FAIL_REGULAR_EXPRESSION "libsimgrid|libsqlite|libsodium")

# Only clang has libFuzzer. The readers count the branches that they take, which guides it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND GAPSIM_SANITIZE MATCHES address)
  foreach(folder laws link_logs networks quantities scenario states sweep tables)
    target_compile_options(gapsim_${folder} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(fuzz fuzz/parsers.cpp)
  target_link_libraries(fuzz PRIVATE gapsim_sweep)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  add_executable(fuzz_frames fuzz/frames.cpp)
  target_compile_options(fuzz_frames PRIVATE -fsanitize=fuzzer)
  target_include_directories(fuzz_frames PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_options(fuzz_frames PRIVATE -fsanitize=fuzzer)
endif()
