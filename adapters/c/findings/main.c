// Shows the drivers' faults that ci/baselines/drivers.toml lists, with nothing but the OpenCL C API.
//
//   cc -o findings *.c -lOpenCL
//   OCL_ICD_VENDORS=FOLDER_WITH_ONE_ICD_FILE ./findings [NAME...]
//
// Each check runs in a process of its own, on the first device of the first platform. Without names, all run.
// Exit status: 0 if all was as the specification says, 1 after a fault, 2 for an unknown name or no device.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "findings.h"

enum { as_specified, fault, cannot_run, most_checks = 128, seconds_allowed = 60 };

static struct check {
  const char* name;
  int needs_version;
  void (*run)(void);
} checks[most_checks];
static int check_count;
static int verdict = as_specified;

void add_check(const char* name, int needs_version, void (*run)(void)) {
  if (check_count == most_checks) abort();
  checks[check_count++] = (struct check){name, needs_version, run};
}

void report(const char* what, const char* expected, long got, int as_expected) {
  printf("  %s %s: expected %s, got %ld\n", as_expected ? "ok   " : "FAULT", what, expected, got);
  if (!as_expected) verdict = fault;
}

void expect_equal(const char* what, const char* expected_name, long expected, long got) {
  report(what, expected_name, got, got == expected);
}

void skip(const char* why) {
  printf("  skip  %s\n", why);
  _exit(verdict);
}

void must(cl_int result) {
  if (result == CL_SUCCESS) return;
  printf("  error a preparing call failed with %d\n", result);
  _exit(cannot_run);
}

// The checks end with _exit, so only a driver comes here.
static void report_exit(void) {
  puts("  FAULT the driver called exit");
  _exit(fault);
}

static _Noreturn void run_here(const struct check* check) {
  alarm(seconds_allowed);
  atexit(report_exit);
  must(clGetPlatformIDs(1, &platform, NULL));
  must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  if (device_version() < check->needs_version) skip("the device's OpenCL version is too old");
  context = new_context();
  queue = clCreateCommandQueue(context, device, 0, &status);
  must(status);
  check->run();
  clFinish(queue);
  _exit(verdict);
}

static int run_apart(const struct check* check) {
  puts(check->name);
  const pid_t child = fork();
  if (child == 0) run_here(check);
  int ending = 0;
  if (child < 0 || waitpid(child, &ending, 0) < 0) return cannot_run;
  if (WIFEXITED(ending)) return WEXITSTATUS(ending);
  printf("  FAULT the process died: %s\n", strsignal(WTERMSIG(ending)));
  return fault;
}

static int run_named(const char* name) {
  for (int index = 0; index < check_count; ++index) {
    if (strcmp(checks[index].name, name) == 0) return run_apart(&checks[index]);
  }
  fprintf(stderr, "There is no check called %s\n", name);
  return cannot_run;
}

int main(int argc, char** argv) {
  setbuf(stdout, NULL);
  int worst = as_specified;
  for (int index = 0; index < (argc > 1 ? argc - 1 : check_count); ++index) {
    const int result = argc > 1 ? run_named(argv[index + 1]) : run_apart(&checks[index]);
    if (result > worst) worst = result;
  }
  return worst;
}
