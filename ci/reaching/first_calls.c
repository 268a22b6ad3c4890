// Preloaded into an instrumented program. Appends the place of each function that it enters to $CLCOMPAT_REACH_LOG.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { slots = 1 << 20 };
// Two places that share a slot are only written more than once.
static _Atomic uintptr_t seen[slots];

static void note(void* place) {
  const uintptr_t address = (uintptr_t)place;
  Dl_info module;
  if (atomic_exchange(&seen[address % slots], address) == address || !dladdr(place, &module)) return;
  const int log = open(getenv("CLCOMPAT_REACH_LOG"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  dprintf(log, "%#jx %s\n", (uintmax_t)(address - (uintptr_t)module.dli_fbase), module.dli_fname);
  close(log);
}

// Called by code that GCC compiled with -finstrument-functions.
void __cyg_profile_func_enter(void* function, void* caller) {  // NOLINT(bugprone-reserved-identifier)
  (void)caller;
  note(function);
}

// Called by code that rustc compiled with -Zinstrument-mcount. The byte before the return address is of the call.
void mcount(void) { note((char*)__builtin_return_address(0) - 1); }
