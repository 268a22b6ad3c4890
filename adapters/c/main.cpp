// The control: every operation through the plain C API, with its arguments untouched, so that the driver answers.
#include "control.hpp"

int main() {
  using namespace clcompat::adapter::control;
  clcompat::adapter::Adapter adapter("c", CLCOMPAT_VERSION);
  adapter.act_as_control();
  offer_devices(adapter);
  offer_handles(adapter);
  offer_queries(adapter);
  offer_buffers(adapter);
  offer_programs(adapter);
  offer_kernels(adapter);
  offer_events(adapter);
  offer_images(adapter);
  offer_svm(adapter);
  adapter.lack({"reduce", "scan", "sort", "transpose", "compile_header"});
  return adapter.serve();
}
