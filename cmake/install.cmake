# Installs the libraries, the headers, and CMake and pkg-config files that find them from wherever the install is moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/pqskip")

set(pqskip_files ${pqskip_static} ${pqskip_implib} ${pqskip_links})
list(TRANSFORM pqskip_files PREPEND "${pqskip_library_dir}/")
install(FILES ${pqskip_files} TYPE LIB)

if(WIN32)
  set(pqskip_shared_dir "${CMAKE_INSTALL_BINDIR}")
else()
  set(pqskip_shared_dir "${CMAKE_INSTALL_LIBDIR}")
endif()
install(PROGRAMS "${pqskip_library_dir}/${pqskip_shared}" DESTINATION "${pqskip_shared_dir}")
if(CMAKE_STRIP AND NOT MSVC)
  # `cmake --install --strip` strips only what CMake itself has linked.
  install(CODE "
    if(CMAKE_INSTALL_DO_STRIP)
      get_filename_component(folder \"${pqskip_shared_dir}\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
      execute_process(COMMAND \"${CMAKE_STRIP}\" -x \"\$ENV{DESTDIR}\${folder}/${pqskip_shared}\"
                      COMMAND_ERROR_IS_FATAL ANY)
    endif()")
endif()

set(pqskip_package "${PROJECT_BINARY_DIR}/package")
set(pqskip_config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pqskip")
configure_package_config_file(cmake/pqskip-config.cmake.in "${pqskip_package}/pqskip-config.cmake"
  INSTALL_DESTINATION "${pqskip_config_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR pqskip_shared_dir
  NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file("${pqskip_package}/pqskip-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${pqskip_package}/pqskip-config.cmake" "${pqskip_package}/pqskip-config-version.cmake"
              cmake/pqskip-targets.cmake
        DESTINATION "${pqskip_config_dir}")

file(RELATIVE_PATH pqskip_pc_includedir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN pqskip_system_libraries " " pqskip_pc_private)
configure_file(cmake/pqskip.pc.in "${pqskip_package}/pqskip.pc" @ONLY)
install(FILES "${pqskip_package}/pqskip.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(pqskip_is_top_level)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
