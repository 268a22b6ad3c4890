// Stand-ins for some OpenCL functions, and the native methods with which Findings.java steers them.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>

#define REAL(function) ((typeof(function)*)dlsym(RTLD_NEXT, #function))

// Findings.java knows these codes too.
enum { got_null = -9001, was_called = -9002 };

static atomic_bool failing;
static atomic_int releases;

void Java_Findings_failFromNowOn(void) { failing = 1; }

int Java_Findings_releases(void) { return releases; }

cl_int clReleaseEvent(cl_event event) {
  ++releases;
  return REAL(clReleaseEvent)(event);
}

cl_int clReleaseProgram(cl_program program) {
  ++releases;
  return REAL(clReleaseProgram)(program);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event* event_list) {
  return failing ? CL_OUT_OF_RESOURCES : REAL(clWaitForEvents)(num_events, event_list);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  if (failing && param_name == CL_PROGRAM_BUILD_LOG) return CL_OUT_OF_RESOURCES;
  return REAL(clGetProgramBuildInfo)(program, device, param_name, param_value_size, param_value, param_value_size_ret);
}

// A failed link may still make an object, so that its log can be read.
cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id* device_list, const char* options,
                         cl_uint num_input_programs, const cl_program* input_programs,
                         void(CL_CALLBACK* pfn_notify)(cl_program, void*), void* user_data, cl_int* errcode_ret) {
  cl_program made = REAL(clLinkProgram)(context, num_devices, device_list, options, num_input_programs, input_programs,
                                        pfn_notify, user_data, errcode_ret);
  if (failing && made != NULL) *errcode_ret = CL_LINK_PROGRAM_FAILURE;
  return made;
}

// The last three never reach the driver, which may crash on a null pointer or on a call that it lacks.
cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void* dst_ptr, const void* src_ptr,
                          size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                          cl_event* event) {
  return dst_ptr == NULL || src_ptr == NULL ? got_null : CL_SUCCESS;
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void* svm_ptr, const void* pattern, size_t pattern_size,
                           size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                           cl_event* event) {
  return pattern == NULL ? got_null : CL_SUCCESS;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size, cl_uint pipe_max_packets,
                    const cl_pipe_properties* properties, cl_int* errcode_ret) {
  *errcode_ret = was_called;
  return NULL;
}
