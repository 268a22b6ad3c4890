# The layer sits in every call of the observed program, so it is optimised in every build type.
file(GLOB_RECURSE layer_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM layer_sources remote.cpp)
add_library(clcompat-layer MODULE ${layer_sources})
target_link_libraries(clcompat-layer PRIVATE clcompat-base ${CMAKE_DL_LIBS})
# Newer headers hide command buffers otherwise.
target_compile_definitions(clcompat-layer PRIVATE CL_ENABLE_BETA_EXTENSIONS)
target_compile_options(clcompat-layer PRIVATE -O1 -Wno-deprecated-declarations)
# A program may call OpenCL until its last moment, so the layer is never unloaded.
target_link_options(clcompat-layer PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:--no-undefined" "LINKER:-z,nodelete")
set_target_properties(clcompat-layer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
