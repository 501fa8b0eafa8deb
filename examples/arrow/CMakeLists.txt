# Arrow C++ skipping pages through an installed pqskip. See docs/cpp.md.
cmake_minimum_required(VERSION 3.20)
project(pqskip_arrow LANGUAGES CXX)

set(PYARROW_DIR "" CACHE PATH "The folder of a pyarrow wheel, to use in place of an installed Arrow")

add_library(needs INTERFACE)
target_compile_features(needs INTERFACE cxx_std_20)

find_package(pqskip 1 REQUIRED)
target_link_libraries(needs INTERFACE pqskip::pqskip)

if(PYARROW_DIR)
  target_include_directories(needs SYSTEM INTERFACE "${PYARROW_DIR}/include")
  foreach(name parquet arrow_compute arrow)
    # The wheel has only versioned names, which find_library does not look for.
    file(GLOB library "${PYARROW_DIR}/lib${name}.so.*" "${PYARROW_DIR}/lib${name}.*.dylib")
    if(NOT library)
      message(FATAL_ERROR "There is no lib${name} in ${PYARROW_DIR}.")
    endif()
    target_link_libraries(needs INTERFACE ${library})
  endforeach()
else()
  find_package(ArrowCompute REQUIRED)
  find_package(Parquet REQUIRED)
  target_link_libraries(needs INTERFACE Parquet::parquet_shared ArrowCompute::arrow_compute_shared)
endif()

foreach(example scan table)
  add_executable(arrow_${example} ${example}.cpp)
  target_link_libraries(arrow_${example} PRIVATE needs)
endforeach()
