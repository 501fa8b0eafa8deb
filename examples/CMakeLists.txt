# The Arrow example is a project of its own, since it needs Arrow.
add_executable(pqskip_prune_c c/prune.c)
add_executable(pqskip_prune_cpp cpp/prune.cpp)
target_compile_features(pqskip_prune_c PRIVATE c_std_99)
target_compile_features(pqskip_prune_cpp PRIVATE cxx_std_17)

foreach(example prune_c prune_cpp)
  target_link_libraries(pqskip_${example} PRIVATE pqskip::pqskip)
  set_target_properties(pqskip_${example} PROPERTIES OUTPUT_NAME ${example})
endforeach()
