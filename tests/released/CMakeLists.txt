# It lies in the home folder, where a suites program looks for the layer, the control and the kernels.
add_executable(clcompat-released-cases cases.cpp)
target_link_libraries(clcompat-released-cases PRIVATE clcompat-api)
add_dependencies(clcompat-released-cases clcompat-layer clcompat-adapter-c)
