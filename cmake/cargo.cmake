# Runs cargo, lays out its libraries in pqskip_library_dir, and defines the targets.

find_program(PQSKIP_CARGO cargo HINTS ENV CARGO_HOME "$ENV{HOME}/.cargo" "$ENV{USERPROFILE}/.cargo" PATH_SUFFIXES bin
             NO_CMAKE_FIND_ROOT_PATH DOC "Rust's build tool")
if(NOT PQSKIP_CARGO)
  message(FATAL_ERROR "pqskip is built by cargo, which was not found. Install Rust, or set PQSKIP_CARGO.")
endif()
cmake_path(GET PQSKIP_CARGO PARENT_PATH pqskip_rust_bin)
find_program(PQSKIP_RUSTC rustc HINTS "${pqskip_rust_bin}" NO_CMAKE_FIND_ROOT_PATH REQUIRED DOC "Rust's compiler")
mark_as_advanced(PQSKIP_CARGO PQSKIP_RUSTC)

set(pqskip_target_flag "")
set(pqskip_cargo_environment --unset=CARGO_BUILD_TARGET)
if(PQSKIP_CARGO_TARGET)
  set(pqskip_target_flag --target=${PQSKIP_CARGO_TARGET})
  if(NOT MSVC)
    string(MAKE_C_IDENTIFIER "CARGO_TARGET_${PQSKIP_CARGO_TARGET}_LINKER" pqskip_linker_variable)
    string(TOUPPER ${pqskip_linker_variable} pqskip_linker_variable)
    list(APPEND pqskip_cargo_environment "${pqskip_linker_variable}=${CMAKE_C_COMPILER}")
  endif()
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "To cross-compile pqskip, set PQSKIP_CARGO_TARGET to the Rust target triple.")
endif()

# Asks rustc which system libraries a static library needs on this target.
function(_pqskip_system_libraries out)
  set(probe "${PROJECT_BINARY_DIR}/probe")
  file(WRITE "${probe}/empty.rs" "")
  execute_process(
    COMMAND "${PQSKIP_RUSTC}" --crate-type=staticlib --print=native-static-libs --color=never ${pqskip_target_flag}
            "--out-dir=${probe}" "${probe}/empty.rs"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    ERROR_VARIABLE report)
  file(REMOVE_RECURSE "${probe}")
  if(NOT report MATCHES "native-static-libs: ([^\r\n]*)")
    message(FATAL_ERROR "${PQSKIP_RUSTC} cannot build a static library:\n${report}")
  endif()
  string(REPLACE " " ";" libraries "${CMAKE_MATCH_1}")
  # The host's compiler adds its own C runtime and unwinder, static or shared as the host prefers.
  list(FILTER libraries EXCLUDE REGEX "^(-lc|-lgcc_s|-lSystem|/defaultlib:.*)$")
  list(REMOVE_DUPLICATES libraries)
  set(${out} "${libraries}" PARENT_SCOPE)
endfunction()
_pqskip_system_libraries(pqskip_system_libraries)

string(REGEX REPLACE "^dev$" debug pqskip_profile_dir "${PQSKIP_CARGO_PROFILE}")
cmake_path(APPEND PQSKIP_CARGO_TARGET_DIR ${PQSKIP_CARGO_TARGET} ${pqskip_profile_dir} OUTPUT_VARIABLE pqskip_built)
set(pqskip_library_dir "${PROJECT_BINARY_DIR}/lib")
set(pqskip_unsealed "${PROJECT_BINARY_DIR}/unsealed/${pqskip_static}")
file(MAKE_DIRECTORY "${pqskip_library_dir}" "${PROJECT_BINARY_DIR}/unsealed")

set(pqskip_steps "")
set(pqskip_copies "")
macro(_pqskip_copy name destination)
  list(APPEND pqskip_steps COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${pqskip_built}/${name}" "${destination}")
  list(APPEND pqskip_copies "${destination}")
endmacro()
_pqskip_copy(${pqskip_cargo_shared} "${pqskip_library_dir}/${pqskip_shared}")
_pqskip_copy(${pqskip_static} "${pqskip_unsealed}")
if(pqskip_implib)
  _pqskip_copy(${pqskip_implib} "${pqskip_library_dir}/${pqskip_implib}")
endif()
foreach(link IN LISTS pqskip_links)
  file(CREATE_LINK ${pqskip_shared} "${pqskip_library_dir}/${link}" SYMBOLIC)
endforeach()

# This runs in every build, since only cargo knows what is stale. Naming the crate types leaves out the rlib, with
# which cargo would skip link-time optimization.
add_custom_target(pqskip_cargo
  COMMAND "${CMAKE_COMMAND}" -E env ${pqskip_cargo_environment}
          "${PQSKIP_CARGO}" rustc --locked --no-default-features --lib --crate-type=cdylib,staticlib
          --profile=${PQSKIP_CARGO_PROFILE} "--target-dir=${PQSKIP_CARGO_TARGET_DIR}" ${pqskip_target_flag}
  ${pqskip_steps}
  BYPRODUCTS ${pqskip_copies}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building pqskip with cargo"
  USES_TERMINAL VERBATIM)

include("${CMAKE_CURRENT_LIST_DIR}/seal.cmake")
_pqskip_seal("${pqskip_unsealed}" "${pqskip_library_dir}/${pqskip_static}")
add_custom_target(pqskip_libraries ALL DEPENDS "${pqskip_library_dir}/${pqskip_static}")
add_dependencies(pqskip_libraries pqskip_cargo)

include("${CMAKE_CURRENT_LIST_DIR}/pqskip-targets.cmake")
_pqskip_import_targets(GLOBAL
  INCLUDE "${PROJECT_SOURCE_DIR}/include"
  SHARED "${pqskip_library_dir}/${pqskip_shared}"
  SONAME "${pqskip_soname}"
  IMPLIB "${pqskip_library_dir}/${pqskip_implib}"
  STATIC "${pqskip_library_dir}/${pqskip_static}"
  SYSTEM_LIBRARIES ${pqskip_system_libraries})
add_dependencies(pqskip::pqskip pqskip_cargo)
add_dependencies(pqskip::static pqskip_libraries)
