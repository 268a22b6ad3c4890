// What a program calls in the driver's place. Each call goes through the stages: observe, inject, pose, driver.
#pragma once

#include <CL/cl_icd.h>

namespace clcompat::layer {

// An extension's function gets its hook when the program asks one of these for its address.
void hook_core_functions(cl_icd_dispatch& table);

}  // namespace clcompat::layer
