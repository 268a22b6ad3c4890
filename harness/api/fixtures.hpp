// What a case finds ready: the device, a context, a queue and built kernels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/objects.hpp"

namespace clcompat {

const Device& device();

// Shared with other cases, so never released by one.
Object platform_handle();
Object device_handle();
Context context();
// For a program that is only a means. It avoids the wrapper's cache, which defeats the driver's much faster one.
Program plainly_built(const Context& owner, const std::string& text, const BuildOptions& options = {});
// kernels/FILE.cl, built once for each adapter.
Program shared_program(const std::string& file, const BuildOptions& options = {});
// kernels/FILE.cl, compiled but not linked, once for each adapter.
Program shared_compiled(const std::string& file);
// Another device of the platform. Skips the case if there is none.
Object second_device();

// The case's own in-order queue, and a new kernel of a shared program.
Queue queue();
Kernel kernel(const std::string& file, const std::string& name);
// Launches one work-item of the program's kernel `report`, and returns the numbers that it wrote.
Ints report_of(const Program& program, std::size_t count = 1);

std::vector<std::string> list_platforms();
std::vector<std::string> list_devices(cl_device_type type);
// Where the wrapper lists those under test.
int platform_position();
int device_position();
Object open_platform();
Object open_device();
Object split_device(std::size_t units);
Context new_context();
Context new_context(const std::vector<Object>& devices);
void read_host_timer();
void unload_compiler();
void compile_header(int target, std::optional<int> minimum);

// The text of kernels/FILE.cl.
std::string source(const std::string& file);
// Writes a file below a folder that lasts as long as the case, and returns the folder that it lies in.
std::string write_file(const std::string& relative_path, const std::string& text);

// Lets the adapter exit with its objects alive. After the second, a new process goes on with the same caches.
void exit_adapter();
void restart_adapter();

}  // namespace clcompat
