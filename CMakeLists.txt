# Builds pqskip with cargo, and gives the targets pqskip::pqskip (shared) and pqskip::static. See docs/cmake.md.
cmake_minimum_required(VERSION 3.20...3.31)

file(STRINGS Cargo.toml pqskip_version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" pqskip_version "${pqskip_version}")
project(pqskip VERSION ${pqskip_version} LANGUAGES C
        DESCRIPTION "Tells a query engine which parts of Parquet files cannot match a predicate")

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" pqskip_is_top_level)
option(PQSKIP_INSTALL "Add pqskip to the install rules" ${pqskip_is_top_level})
option(PQSKIP_BUILD_EXAMPLES "Build the C and C++ examples" ${pqskip_is_top_level})
option(PQSKIP_BUILD_TESTS "Build the C++ tests, which need GoogleTest" OFF)
set(PQSKIP_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds. Build trees may share one")
set(PQSKIP_CARGO_PROFILE dist CACHE STRING "The cargo profile: dist, release or dev")
set(PQSKIP_CARGO_TARGET "" CACHE STRING "The Rust target triple, when cross-compiling")

include(cmake/platform.cmake)
include(cmake/cargo.cmake)

if(PQSKIP_INSTALL)
  include(cmake/install.cmake)
endif()
if(PQSKIP_BUILD_EXAMPLES OR PQSKIP_BUILD_TESTS)
  enable_language(CXX)
endif()
if(PQSKIP_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PQSKIP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(cpp_tests)
endif()
