// Stand-ins for two OpenCL functions. Findings.java says how to use them.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

// The log of a build cannot be read.
cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  if (param_name == CL_PROGRAM_BUILD_LOG) return CL_OUT_OF_RESOURCES;
  typeof(clGetProgramBuildInfo)* real = dlsym(RTLD_NEXT, "clGetProgramBuildInfo");
  return real(program, device, param_name, param_value_size, param_value, param_value_size_ret);
}

// A link fails and still makes an object, as a driver may so that the log can be read.
cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id* device_list, const char* options,
                         cl_uint num_input_programs, const cl_program* input_programs,
                         void(CL_CALLBACK* pfn_notify)(cl_program, void*), void* user_data, cl_int* errcode_ret) {
  typeof(clLinkProgram)* real = dlsym(RTLD_NEXT, "clLinkProgram");
  *errcode_ret = CL_LINK_PROGRAM_FAILURE;
  return real(context, num_devices, device_list, options, num_input_programs, input_programs, pfn_notify, user_data,
              NULL);
}
