//! Confirms the findings of ci/baselines/opencl3.toml without clcompat, on the first device:
//!
//!     cargo run --example findings NAME
//!
//! Without NAME it lists them. Each prints what it expected, and then what it got, unless it panics or crashes.

use std::ffi::c_void;
use std::fmt::Debug;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, Ordering};

use opencl3::Result;
use opencl3::command_queue::CommandQueue;
use opencl3::context::{Context, context::CL_CONTEXT_PLATFORM};
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::error_codes::{CL_INVALID_VALUE, CL_OUT_OF_RESOURCES, ClError};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, Pipe, Sampler};
use opencl3::program::{CL_PROGRAM_KERNEL_NAMES, Program};

const SOURCE: &str = "kernel void take(int number) {}\n";

/// A name, what is expected, and the steps.
type Finding = (&'static str, &'static str, fn(&Context) -> Result<()>);

const FINDINGS: &[Finding] = &[
    ("link", "that clLinkProgram gets the context", |context| {
        // Given a program for a context, drivers refuse, crash or hang.
        extern "C" fn show(context: *mut c_void) {
            println!("got {context:?}");
            std::process::exit(0);
        }
        let mut object = Program::create_from_source(context, SOURCE)?;
        object.compile(context.devices(), "", &[], &[])?;
        let mut linked = Program::create_from_source(context, SOURCE)?;
        println!("the context is {:?}, the program {:?}", context.get(), linked.get());
        stand_in(context, Slot::LinkProgram, show as *const ());
        unsafe { linked.link(context.devices(), "", &[object.get()]) }
    }),
    ("two_sources", r#""int a; int b;""#, |context| {
        got(Program::create_from_sources(context, &["int a; ", "int b;"])?.get_source())
    }),
    ("two_headers", "a compiled program", |context| {
        let header = Program::create_from_source(context, "\n")?;
        let mut program = Program::create_from_source(context, SOURCE)?;
        got(program.compile(context.devices(), "", &[header.get(); 2], &[c"one.h", c"two.h"]))
    }),
    ("kernel_names", "a built program, though OpenCL 1.1 has no CL_PROGRAM_KERNEL_NAMES", |context| {
        extern "C" fn refuse(_program: *mut c_void, query: u32) -> i32 {
            println!("asked for CL_PROGRAM_KERNEL_NAMES: {}", query == CL_PROGRAM_KERNEL_NAMES);
            CL_INVALID_VALUE
        }
        stand_in(context, Slot::GetProgramInfo, refuse as *const ());
        got(Program::create_from_source(context, SOURCE)?.build(context.devices(), ""))
    }),
    ("sampler_properties", "an empty list", |context| {
        got(Sampler::create(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)?.sampler_properties())
    }),
    ("queue_leak", "as many references to the context after the failure as before", |context| {
        let before = context.reference_count()?;
        stand_in(context, Slot::GetDeviceInfo, fail as *const ());
        got((CommandQueue::create_default(context, 0).err(), before, context.reference_count()?))
    }),
    ("context_leak", "one release of the context that was made", |context| {
        static RELEASES: AtomicU32 = AtomicU32::new(0);
        extern "C" fn count() -> i32 {
            RELEASES.fetch_add(1, Ordering::Relaxed);
            0
        }
        let properties = [CL_CONTEXT_PLATFORM, Device::new(context.default_device()).platform()? as isize, 0];
        stand_in(context, Slot::GetContextInfo, fail as *const ());
        stand_in(context, Slot::ReleaseContext, count as *const ());
        got((Context::from_device_type(CL_DEVICE_TYPE_ALL, &properties, None, null_mut()).err(), &RELEASES))
    }),
    // Intel's driver accepts no devices if their pointer is not null.
    ("no_devices", "CL_INVALID_VALUE", |context| {
        let properties = [CL_CONTEXT_PLATFORM, Device::new(context.default_device()).platform()? as isize, 0];
        got(Context::from_devices(&[], &properties, None, null_mut()))
    }),
    ("failed_release", "that the process goes on", |context| {
        stand_in(context, Slot::ReleaseMemObject, fail as *const ());
        got(unsafe { Buffer::<u8>::create(context, 0, 64, null_mut()) }.map(drop))
    }),
    ("failed_clone", "an error", |context| {
        extern "C" fn refuse(_kernel: *mut c_void, status: &mut i32) -> *mut c_void {
            *status = CL_OUT_OF_RESOURCES;
            null_mut()
        }
        let kernel = kernel(context)?;
        stand_in(context, Slot::CloneKernel, refuse as *const ());
        got(Kernel::clone(&kernel))
    }),
    ("argument_count", "an error", |context| {
        let kernel = kernel(context)?;
        stand_in(context, Slot::GetKernelInfo, fail as *const ());
        got(ExecuteKernel::new(&kernel))
    }),
    ("bad_argument", "CL_INVALID_ARG_SIZE as an error", |context| {
        got(unsafe { ExecuteKernel::new(&kernel(context)?).set_arg(&7i64).num_args })
    }),
    ("string_error", "an error that holds the code -11", |context| {
        got(Program::create_and_build_from_source(context, "broken", ""))
    }),
    ("no_log", "the compiler's messages", |context| {
        let mut program = Program::create_from_source(context, "broken")?;
        got(program.build(context.devices(), "").map_err(String::from))?;
        got(program.compile(context.devices(), "", &[], &[]).map_err(String::from))
    }),
    ("no_call", "a text that names clCreateBuffer", |context| {
        got(unsafe { Buffer::<u8>::create(context, 0, 0, null_mut()) }.map_err(String::from))
    }),
    ("unknown_code", "a text that tells -9999", |_| got(ClError(-9999).to_string())),
    // These two are for a device that is older than the call.
    ("old_marker", "a marker by clEnqueueMarker, on OpenCL 1.1", |context| {
        extern "C" fn too_new() -> i32 {
            println!("called clEnqueueMarkerWithWaitList");
            CL_INVALID_VALUE
        }
        got(Device::new(context.default_device()).version())?;
        stand_in(context, Slot::EnqueueMarkerWithWaitList, too_new as *const ());
        got(unsafe { CommandQueue::create_default(context, 0)?.enqueue_marker_with_wait_list(&[]) })
    }),
    ("too_new", "a refusal that names OpenCL 2.0, on OpenCL 1.x", |context| {
        got(Device::new(context.default_device()).version())?;
        got(unsafe { Pipe::create(context, 0, 4, 8) })
    }),
];

/// Places in a driver's table of functions, as CL/cl_icd.h orders it.
enum Slot {
    GetDeviceInfo = 3,
    ReleaseContext = 7,
    GetContextInfo = 8,
    ReleaseMemObject = 18,
    GetProgramInfo = 32,
    GetKernelInfo = 39,
    LinkProgram = 99,
    EnqueueMarkerWithWaitList = 105,
    CloneKernel = 137,
}

unsafe extern "C" {
    fn mprotect(page: usize, size: usize, access: i32) -> i32;
}

/// Replaces one of the driver's functions. The crate opens the library itself, so the linker cannot do this.
fn stand_in(context: &Context, slot: Slot, function: *const ()) {
    const READ_AND_WRITE: i32 = 3;
    const PAGE: usize = 4096;
    unsafe {
        // Every OpenCL object starts with a pointer to the table.
        let entry = context.get().cast::<*mut *const ()>().read().add(slot as usize);
        assert_eq!(mprotect(entry.addr() / PAGE * PAGE, PAGE, READ_AND_WRITE), 0);
        entry.write(function);
    }
}

extern "C" fn fail() -> i32 {
    CL_OUT_OF_RESOURCES
}

fn got(value: impl Debug) -> Result<()> {
    println!("got {value:?}");
    Ok(())
}

fn kernel(context: &Context) -> Result<Kernel> {
    let mut program = Program::create_from_source(context, SOURCE)?;
    program.build(context.devices(), "")?;
    Kernel::create(&program, "take")
}

fn main() -> Result<()> {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let Some((_, expected, steps)) = FINDINGS.iter().find(|(name, ..)| *name == wanted) else {
        FINDINGS.iter().for_each(|(name, ..)| println!("{name}"));
        std::process::exit(2);
    };
    let context = Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]))?;
    println!("expected {expected}");
    steps(&context)
}
