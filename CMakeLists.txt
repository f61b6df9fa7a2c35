cmake_minimum_required(VERSION 3.20)
project(gapsim VERSION 3.0.0 LANGUAGES CXX
        DESCRIPTION "Simulator for self-stabilizing algorithms on real message passing")

option(GAPSIM_WERROR "Treat warnings as errors" OFF)
option(GAPSIM_TESTS "Build the tests" ON)
option(CMAKE_UNITY_BUILD "Compile each folder of sources at once, which reads the libraries' headers only once" ON)
set(GAPSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(GAPSIM_UNOPTIMIZED "$ENV{GAPSIM_UNOPTIMIZED}" CACHE STRING "Folders to compile with -O0, for a quicker build")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Flags for release builds" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# A fused multiply-add rounds differently, and one seed must give one result on every processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${GAPSIM_WERROR}>:-Werror>)

if(GAPSIM_SANITIZE)
  add_compile_options(-fsanitize=${GAPSIM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GAPSIM_SANITIZE})
  add_compile_definitions(GAPSIM_SANITIZED _GLIBCXX_ASSERTIONS)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid>=3.32)
pkg_search_module(Lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(igraph REQUIRED IMPORTED_TARGET igraph>=0.10)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(BuDDy_LIBRARY bdd REQUIRED)
find_program(ESBUILD esbuild REQUIRED)
find_path(Random123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(date_INCLUDE_DIR date/date.h REQUIRED)
find_path(fccp_INCLUDE_DIR libfccp/csv.h REQUIRED)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(sigdescr_np string.h HAVE_GLIBC_2_32)
if(NOT HAVE_GLIBC_2_32)
  message(FATAL_ERROR "gapsim needs glibc 2.32 or later")
endif()

function(add_sources target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(embed target function)
  set(output ${PROJECT_BINARY_DIR}/${function}.cpp)
  string(JOIN "|" files ${ARGN})
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} tools/embed.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -D OUTPUT=${output} -D FUNCTION=${function} -D FILES=${files}
            -P ${PROJECT_SOURCE_DIR}/tools/embed.cmake)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)  # Each file is one string.
endfunction()

# Each folder is reached through a link of its own, so a target sees only the headers of those that it links.
function(own_headers target scope folder name)
  set(link ${PROJECT_BINARY_DIR}/src/${target}/${name})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${link} SYMBOLIC)
  target_include_directories(${target} ${scope} ${PROJECT_BINARY_DIR}/src/${target})
endfunction()

function(choose_optimization target folder)
  set(at_leisure cli cluster field figures report words)  # These spend no time worth saving, and compile much sooner so.
  if(folder IN_LIST GAPSIM_UNOPTIMIZED)
    target_compile_options(${target} PRIVATE -O0)
  elseif(folder IN_LIST at_leisure)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# A folder of src/, ON the folders below it and WITH its libraries.
# Its headers are included without its group, as in "tables/table.hpp".
function(add_folder group path)
  cmake_path(GET path FILENAME name)
  add_library(gapsim_${name} STATIC)
  add_sources(gapsim_${name} src/${group}/${path})
  own_headers(gapsim_${name} PUBLIC ${group}/${path} ${path})
  cmake_parse_arguments(arg "" "" "ON;WITH" ${ARGN})
  list(TRANSFORM arg_ON PREPEND gapsim_)
  target_link_libraries(gapsim_${name} PUBLIC ${arg_ON} ${arg_WITH})
  choose_optimization(gapsim_${name} ${name})
endfunction()

add_library(gapsim_node INTERFACE)
target_include_directories(gapsim_node INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(gapsim_node INTERFACE GAPSIM_REPORTS_BROKEN_PRECONDITIONS)

add_folder(base system ON node WITH fmt::fmt Boost::headers ZLIB::ZLIB Threads::Threads)
add_folder(base random)
add_folder(base topology ON system)
add_folder(base statistics WITH Boost::headers)
add_folder(base text ON system WITH PkgConfig::utf8proc ICU::i18n ICU::uc)
add_folder(base quantities ON text random)

add_folder(model states ON quantities topology)
add_folder(model laws ON states)
add_folder(model algorithms ON states)
add_folder(model lua ON algorithms WITH PkgConfig::Lua)

add_folder(simulation shortcuts ON laws)
add_folder(simulation environment ON laws)
add_folder(simulation links ON environment)
add_folder(simulation monitor ON links shortcuts)
add_folder(simulation batteries ON monitor)
add_folder(simulation transform ON batteries)
add_folder(simulation engines/daemon ON laws)
add_folder(simulation engines/native ON algorithms transform)
add_folder(simulation engines/simgrid ON transform WITH PkgConfig::SimGrid)

add_folder(checking search ON text WITH Threads::Threads ${BuDDy_LIBRARY})
add_folder(checking check ON daemon monitor search)

add_folder(inputs tables ON quantities WITH nlohmann_json::nlohmann_json)
add_folder(inputs platforms ON laws WITH pugixml::pugixml)
add_folder(inputs link_logs ON tables laws)
add_folder(inputs networks ON link_logs WITH PkgConfig::igraph pugixml::pugixml)
add_folder(inputs weather ON link_logs)
add_folder(inputs scenario ON lua networks platforms weather)

add_folder(studies run ON simgrid native check scenario)
add_folder(studies results ON run statistics)
add_folder(studies sweep ON results WITH SQLiteCpp)
add_folder(studies cluster ON sweep)

add_folder(outputs words ON sweep)
add_folder(outputs figures ON words)
add_folder(outputs report ON figures)

add_folder(. field ON words WITH PkgConfig::sodium)

# Compiled apart, so that the library takes in nothing that calls SimGrid or SQLite.
set_source_files_properties(src/studies/run/simulate.cpp src/studies/sweep/risks.cpp src/studies/sweep/all_down.cpp
                            src/studies/sweep/down_chance.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_include_directories(gapsim_random SYSTEM PRIVATE ${Random123_INCLUDE_DIR})
target_include_directories(gapsim_tables SYSTEM PUBLIC ${fccp_INCLUDE_DIR} ${date_INCLUDE_DIR})
target_compile_definitions(gapsim_tables PUBLIC ONLY_C_LOCALE=1)  # Otherwise `date` reads every PM as AM.
target_compile_definitions(gapsim_scenario PRIVATE GAPSIM_VERSION="${PROJECT_VERSION}")
# The modules become one, since a page on disk may not load others.
file(GLOB modules CONFIGURE_DEPENDS src/outputs/report/page/*.js)
add_custom_command(OUTPUT page.js DEPENDS ${modules} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/src/outputs/report/page VERBATIM
  COMMAND ${ESBUILD} main.js --bundle --format=esm --charset=utf8 --log-level=warning --outfile=${PROJECT_BINARY_DIR}/page.js)
file(GLOB page CONFIGURE_DEPENDS src/outputs/report/page/*.css src/outputs/report/page/*.html)
embed(gapsim_report embedded_page ${page} ${PROJECT_BINARY_DIR}/page.js ${PROJECT_SOURCE_DIR}/docs/glossary.md)
file(GLOB lua CONFIGURE_DEPENDS src/model/lua/*.lua)
embed(gapsim_lua embedded_lua ${lua})
file(GLOB node CONFIGURE_DEPENDS include/gapsim/node/*.hpp)
embed(gapsim_field embedded_node ${node})
file(GLOB rules CONFIGURE_DEPENDS include/gapsim/node/rules/*.hpp)
embed(gapsim_field embedded_rules ${rules})
file(GLOB firmware CONFIGURE_DEPENDS firmware/*)
embed(gapsim_field embedded_firmware ${firmware} ${PROJECT_SOURCE_DIR}/LICENSE)
set_source_files_properties(src/simulation/engines/native/quiet_link.cpp PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/base/random/philox/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(src/base/random/philox/avx512.cpp PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()

add_executable(gapsim)
add_sources(gapsim src/cli)
own_headers(gapsim PRIVATE cli cli)
choose_optimization(gapsim cli)
set_source_files_properties(src/cli/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # CLI11 is slow enough alone.
target_link_libraries(gapsim PRIVATE gapsim_cluster gapsim_field gapsim_report CLI11::CLI11)
file(GLOB examples CONFIGURE_DEPENDS scenarios/*)
embed(gapsim embedded_examples ${examples} ${PROJECT_SOURCE_DIR}/docs/scenario.schema.json)

# Shared, so that a program needs none of gapsim's own dependencies to build against it.
add_library(gapsim_api SHARED)
add_sources(gapsim_api src/api)
own_headers(gapsim_api PRIVATE api api)
choose_optimization(gapsim_api api)
target_include_directories(gapsim_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(gapsim_api PUBLIC cxx_std_20)
target_link_libraries(gapsim_api PRIVATE gapsim_words)
target_link_options(gapsim_api PRIVATE LINKER:--as-needed)
set_target_properties(gapsim_api PROPERTIES OUTPUT_NAME gapsim EXPORT_NAME gapsim VERSION ${PROJECT_VERSION}
                                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(tools/packaging/install.cmake)
add_subdirectory(tools/peers)
if(GAPSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
