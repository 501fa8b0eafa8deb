# The names of the library's files on this platform.
#
#   pqskip_cargo_shared  the shared library, as cargo writes it
#   pqskip_shared        the shared library, as we ship it
#   pqskip_soname        the name that programs record, which build.rs sets
#   pqskip_links         the symbolic links to pqskip_shared
#   pqskip_implib        the import library of a DLL
#   pqskip_static        the static library

set(pqskip_implib "")
set(pqskip_static libpqskip.a)
if(WIN32)
  set(pqskip_cargo_shared pqskip.dll)
  set(pqskip_shared pqskip.dll)
  set(pqskip_soname "")
  set(pqskip_links "")
  if(MINGW)
    set(pqskip_implib libpqskip.dll.a)
  else()
    set(pqskip_implib pqskip.dll.lib)
    set(pqskip_static pqskip.lib)
  endif()
elseif(APPLE)
  set(pqskip_cargo_shared libpqskip.dylib)
  set(pqskip_shared libpqskip.${PROJECT_VERSION}.dylib)
  set(pqskip_soname @rpath/libpqskip.${PROJECT_VERSION_MAJOR}.dylib)
  set(pqskip_links libpqskip.${PROJECT_VERSION_MAJOR}.dylib libpqskip.dylib)
else()
  set(pqskip_cargo_shared libpqskip.so)
  set(pqskip_shared libpqskip.so.${PROJECT_VERSION})
  set(pqskip_soname libpqskip.so.${PROJECT_VERSION_MAJOR})
  set(pqskip_links ${pqskip_soname} libpqskip.so)
endif()
