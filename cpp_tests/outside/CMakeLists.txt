# A project that is not pqskip's own. It gets pqskip in the way that WAY names, from SOURCE.
cmake_minimum_required(VERSION 3.20)
project(outside LANGUAGES C CXX)

if(WAY STREQUAL "package")
  find_package(pqskip 1.0 REQUIRED)
elseif(WAY STREQUAL "subdirectory")
  add_subdirectory("${SOURCE}" pqskip)
elseif(WAY STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(pqskip GIT_REPOSITORY "${SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(pqskip)
else()
  message(FATAL_ERROR "Set WAY to package, subdirectory or fetch.")
endif()

add_executable(engine ../../examples/cpp/prune.cpp)
target_compile_features(engine PRIVATE cxx_std_17)
target_link_libraries(engine PRIVATE pqskip::pqskip)

add_executable(engine_static ../../examples/c/prune.c)
target_link_libraries(engine_static PRIVATE pqskip::static)
