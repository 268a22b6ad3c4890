/* A small, correct program, into which its argument puts one mistake or oddity. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

static const char* source =
    "/* \"quoted\" \\ ?\?/ caf\xc3\xa9 */\n"
    "kernel void scale(global int *data, int factor, local int *scratch) { data[get_global_id(0)] *= factor; }";
static int numbers[1024];

static void* churn(void* unused) {
  for (int i = 0; i < 2000; ++i) clReleaseMemObject(buffer(64, NULL));
  return unused;
}

static void call_often(int times) {
  for (int i = 0; i < times; ++i) clFlush(queue);
}

static void transfer_every_way(cl_kernel kernel, cl_mem data) {
  const size_t origin[3] = {8, 1, 0};
  const size_t region[3] = {16, 4, 1};
  const int pattern = 7;
  clEnqueueWriteBufferRect(queue, data, CL_FALSE, origin, origin, region, 64, 0, 32, 0, numbers, 0, NULL, NULL);
  clEnqueueFillBuffer(queue, data, &pattern, sizeof pattern, 512, 64, 0, NULL, NULL);
  clEnqueueCopyBuffer(queue, data, data, 0, 1024, 256, 0, NULL, NULL);
  int* mapped = clEnqueueMapBuffer(queue, data, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 2048, 64, 0, NULL, NULL, NULL);
  mapped[3] = -5;
  clEnqueueUnmapMemObject(queue, data, mapped, 0, NULL, NULL);
  launch(kernel, 1024, 16);

  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc size = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .image_row_pitch = 32};
  const size_t corner[3] = {0, 0, 0};
  const size_t pixels[3] = {4, 4, 1};
  static int results[2][256];
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &size, numbers, NULL);
  clEnqueueReadImage(queue, image, CL_FALSE, corner, pixels, 64, 0, results[0], 0, NULL, NULL);
  clEnqueueReadBufferRect(queue, data, CL_FALSE, origin, origin, region, 64, 0, 48, 0, results[1], 0, NULL, NULL);
  clFinish(queue);
  memset(results, 0, sizeof results);
  clReleaseMemObject(image);
}

static void misuse_memory(cl_mem data) {
  const cl_buffer_region region = {is("misaligned") ? 4 : 2048, is("region_end") ? 4096 : 64};
  if (is("misaligned") || is("region_end")) clCreateSubBuffer(data, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  if (is("empty_buffer")) buffer(0, NULL);
  if (is("large_buffer")) buffer(100 << 20, NULL);
  if (is("host_pointer")) clCreateBuffer(context, CL_MEM_READ_ONLY, 64, numbers, NULL);
  if (is("past_end")) clEnqueueReadBuffer(queue, data, CL_TRUE, 4000, 200, numbers, 0, NULL, NULL);
  if (is("null_buffer")) clEnqueueReadBuffer(queue, NULL, CL_TRUE, 0, 4, numbers, 0, NULL, NULL);
  if (is("large_svm")) clSVMAlloc(context, CL_MEM_READ_WRITE, (size_t)1 << 50, 0);
  if (is("svm")) clEnqueueSVMMemcpy(queue, CL_TRUE, numbers, numbers + 1, 64, 0, NULL, NULL);
}

static void hang(void) {
  cl_event never = clCreateUserEvent(context, NULL);
  clEnqueueMarkerWithWaitList(queue, 1, &never, NULL);
  puts("waiting");
  fflush(stdout);
  clFinish(queue);
}

static void misuse_regions(cl_mem data) {
  const size_t origin[3] = {0, 60, 0};
  const size_t region[3] = {64, 8, 1};
  if (is("rectangle")) {
    clEnqueueReadBufferRect(queue, data, CL_TRUE, origin, origin, region, 0, 0, 0, 0, numbers, 0, NULL, NULL);
  }
  if (is("large_image") || is("image_region")) {
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc size = {CL_MEM_OBJECT_IMAGE2D, is("large_image") ? 1000000 : 64, 64};
    cl_mem image = clCreateImage(context, 0, &format, &size, NULL, NULL);
    clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, numbers, 0, NULL, NULL);
  }
}

static void ask_oddly(void) {
  size_t limit;
  const int grows = is("query_grows");
  if (is("narrow_query") || grows) clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(int), &limit, NULL);
  if (grows) clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
  if (is("null_queue")) clGetCommandQueueInfo(NULL, CL_QUEUE_DEVICE, sizeof limit, &limit, NULL);
  if (is("gpu_assumed")) {
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
  }
}

static void go_on_oddly(cl_kernel kernel, cl_mem data) {
  if (is("threads")) {
    pthread_t threads[4];
    for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
  }
  if (is("fork")) {
    if (fork() == 0) _exit(buffer(0, NULL) != NULL);
    wait(NULL);
  }
  if (is("long")) {
    call_often(50000);
    buffer(0, NULL);
    call_often(50000);
    abort();
  }
  if (is("million")) call_often(1000000);
  if (is("transfers")) transfer_every_way(kernel, data);
  if (is("leak")) buffer(64, NULL);
  for (int i = 0; is("event_leak") && i < 150; ++i) {
    cl_event event;
    clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
  }
}

int main(int count, char** words) {
  choice = words[count - 1];
  set_up();
  if (is("no_gpu")) return clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS;
  if (is("own_failure")) return 3;
  if (is("hang")) hang();
  while (is("endless")) usleep(1000 + clFlush(queue));
  ask_oddly();
  for (int i = 0; i < 1024; ++i) numbers[i] = i;
  cl_mem unrelated = buffer(sizeof numbers, numbers);
  cl_mem data = buffer(sizeof numbers, numbers);
  const char* options = is("option") ? "-cl-std=CL2.0" : "";
  cl_kernel kernel = build(is("syntax") ? "kernel void scale() { \x1b oops; }" : source, options,
                           is("kernel_name") ? "scael" : "scale");
  const long factor = 3;
  clSetKernelArg(kernel, 0, is("array_as_buffer") ? 1 << 30 : sizeof(cl_mem), &data);
  if (!is("unset")) clSetKernelArg(kernel, 1, is("wide_argument") ? sizeof factor : sizeof(int), &factor);
  clSetKernelArg(kernel, 2, is("local_memory") ? 40000 : 4, NULL);
  launch(kernel, is("not_dividing") ? 1000 : 1024, is("large_group") ? 128 : 16);
  clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL);
  printf("%d\n", numbers[5]);
  if (is("kernel_crash")) {
    clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL);
    launch(kernel, 1024, 16);
    clFinish(queue);
  }
  misuse_memory(data);
  misuse_regions(data);
  go_on_oddly(kernel, data);
  clFinish(queue);
  clReleaseMemObject(unrelated);
  if (is("released")) clEnqueueReadBuffer(queue, unrelated, CL_TRUE, 0, 4, numbers, 0, NULL, NULL);
  clReleaseMemObject(data);
  clReleaseKernel(kernel);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
