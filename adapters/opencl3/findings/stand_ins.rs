//! Stand-ins for a driver's functions. The crate opens the library itself, so they go into the driver's own table.

use std::sync::Mutex;

use opencl3::context::Context;
use opencl3::error_codes::{CL_INVALID_VALUE, CL_OUT_OF_RESOURCES};

/// Places in that table, as CL/cl_icd.h orders it.
pub enum Slot {
    GetDeviceInfo = 3,
    ReleaseContext = 7,
    GetContextInfo = 8,
    ReleaseCommandQueue = 11,
    ReleaseMemObject = 18,
    CreateProgramWithSource = 26,
    GetProgramInfo = 32,
    GetKernelInfo = 39,
    CompileProgram = 98,
    LinkProgram = 99,
    EnqueueFillBuffer = 102,
    EnqueueMarkerWithWaitList = 105,
    CloneKernel = 137,
}

unsafe extern "C" {
    fn mprotect(page: usize, size: usize, access: i32) -> i32;
}

pub fn stand_in(context: &Context, slot: Slot, function: *const ()) {
    const READ_AND_WRITE: i32 = 3;
    const PAGE: usize = 4096;
    unsafe {
        // Every OpenCL object starts with a pointer to the table.
        let entry = context.get().cast::<*mut *const ()>().read().add(slot as usize);
        assert_eq!(mprotect(entry.addr() / PAGE * PAGE, PAGE, READ_AND_WRITE), 0);
        entry.write(function);
    }
}

static NOTES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// The argument that each call of a stand-in has noted.
pub fn notes() -> Vec<usize> {
    NOTES.lock().unwrap().clone()
}

fn note(argument: usize) {
    NOTES.lock().unwrap().push(argument);
}

pub extern "C" fn fail() -> i32 {
    CL_OUT_OF_RESOURCES
}

pub extern "C" fn fail_to_clone(_kernel: usize, status: &mut i32) -> usize {
    *status = CL_OUT_OF_RESOURCES;
    0
}

pub extern "C" fn note_first(first: usize) -> i32 {
    note(first);
    0
}

pub extern "C" fn note_and_refuse(_object: usize, query: u32) -> i32 {
    note(query as usize);
    CL_INVALID_VALUE
}

pub extern "C" fn note_second_source(_context: usize, _count: u32, sources: &[usize; 2]) -> usize {
    note(sources[1]);
    0
}

pub extern "C" fn note_second_name(_: usize, _: u32, _: usize, _: usize, _: u32, _: usize, names: &[usize; 2]) -> i32 {
    note(names[1]);
    CL_INVALID_VALUE
}
