# Adds the rule that makes `output` from cargo's archive `input`, with only pqskip's functions left global.
#
# A Rust static library carries its own standard library, whose symbols (rust_eh_personality above all) clash with those
# of any other Rust library in the program. So we link the archive into one object, and make all else in it local.
function(_pqskip_seal input output)
  if(WIN32)
    # COFF has no partial link.
    add_custom_command(OUTPUT "${output}" COMMAND "${CMAKE_COMMAND}" -E copy "${input}" "${output}"
                       DEPENDS "${input}" VERBATIM)
    return()
  endif()

  set(header "${PROJECT_SOURCE_DIR}/include/pqskip.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  file(READ "${header}" declarations)
  string(REGEX REPLACE "//[^\n]*" "" declarations "${declarations}")
  string(REGEX MATCHALL "pqskip_[a-z0-9_]+\\(" functions "${declarations}")
  list(TRANSFORM functions REPLACE "\\(" "")

  set(object "${input}.o")
  if(APPLE)
    list(TRANSFORM functions PREPEND "-Wl,-u,_" OUTPUT_VARIABLE roots)
    list(TRANSFORM CMAKE_OSX_ARCHITECTURES PREPEND "-arch;" OUTPUT_VARIABLE architectures)
    set(link COMMAND "${CMAKE_C_COMPILER}" ${architectures} -r -nostdlib ${roots} "-Wl,-exported_symbol,_pqskip_*"
                     "${input}" -o "${object}")
  else()
    list(TRANSFORM functions PREPEND "--undefined=" OUTPUT_VARIABLE roots)
    if(NOT PQSKIP_CARGO_PROFILE STREQUAL "dev")
      set(strip --strip-debug)
    endif()
    # The section groups go too. The final link would keep only one library's DW.ref.rust_eh_personality, and the
    # other could no longer catch a panic.
    set(link COMMAND "${CMAKE_LINKER}" -r ${roots} "${input}" -o "${object}"
             COMMAND "${CMAKE_OBJCOPY}" --wildcard "--keep-global-symbol=pqskip_*" --remove-section=.group
                     --remove-section=.llvmbc --remove-section=.llvmcmd ${strip} "${object}")
  endif()

  add_custom_command(OUTPUT "${output}"
    ${link}
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${output}"
    COMMAND "${CMAKE_AR}" rcs "${output}" "${object}"
    DEPENDS "${input}" "${header}"
    COMMENT "Hiding the Rust symbols of the static pqskip"
    VERBATIM)
endfunction()
