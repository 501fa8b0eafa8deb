# Arrow C++ skipping row groups through an installed pqskip. See docs/cpp.md.
cmake_minimum_required(VERSION 3.20)
project(arrow_scan LANGUAGES CXX)

set(PYARROW_DIR "" CACHE PATH "The folder of a pyarrow wheel, to use in place of an installed Arrow")

add_executable(arrow_scan main.cpp)
target_compile_features(arrow_scan PRIVATE cxx_std_20)

find_package(pqskip 1.0 REQUIRED)
target_link_libraries(arrow_scan PRIVATE pqskip::pqskip)

if(PYARROW_DIR)
  target_include_directories(arrow_scan SYSTEM PRIVATE "${PYARROW_DIR}/include")
  foreach(name parquet arrow_compute arrow)
    # The wheel has only versioned names, which find_library does not look for.
    file(GLOB library "${PYARROW_DIR}/lib${name}.so.*" "${PYARROW_DIR}/lib${name}.*.dylib")
    if(NOT library)
      message(FATAL_ERROR "There is no lib${name} in ${PYARROW_DIR}.")
    endif()
    target_link_libraries(arrow_scan PRIVATE ${library})
  endforeach()
else()
  find_package(ArrowCompute REQUIRED)
  find_package(Parquet REQUIRED)
  target_link_libraries(arrow_scan PRIVATE Parquet::parquet_shared ArrowCompute::arrow_compute_shared)
endif()
