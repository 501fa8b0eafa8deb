find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(pqskip_tests ${sources})
target_link_libraries(pqskip_tests PRIVATE pqskip::pqskip GTest::gtest_main)
target_compile_definitions(pqskip_tests PRIVATE "PROJECT_DIR=\"${PROJECT_SOURCE_DIR}\"")
# One translation unit parses GoogleTest once. Our headers are not system headers here, so their warnings show.
set_target_properties(pqskip_tests PROPERTIES
  CXX_STANDARD 17 CXX_EXTENSIONS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 NO_SYSTEM_FROM_IMPORTED ON)

add_test(NAME cpp COMMAND pqskip_tests)
