# Defines pqskip::pqskip and pqskip::static over libraries that cargo built. A build tree and an installed package both
# call this, so that they give the same targets. Further arguments go to add_library.
function(_pqskip_import_targets)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "INCLUDE;SHARED;SONAME;IMPLIB;STATIC" SYSTEM_LIBRARIES)

  add_library(pqskip::pqskip SHARED IMPORTED ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(pqskip::pqskip PROPERTIES
    IMPORTED_LOCATION "${arg_SHARED}"
    INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}")
  if(WIN32)
    set_target_properties(pqskip::pqskip PROPERTIES IMPORTED_IMPLIB "${arg_IMPLIB}")
  else()
    set_target_properties(pqskip::pqskip PROPERTIES IMPORTED_SONAME "${arg_SONAME}")
  endif()

  add_library(pqskip::static STATIC IMPORTED ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(pqskip::static PROPERTIES
    IMPORTED_LOCATION "${arg_STATIC}"
    INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}"
    INTERFACE_LINK_LIBRARIES "${arg_SYSTEM_LIBRARIES}")
endfunction()
