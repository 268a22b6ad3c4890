//! Confirms the findings of ci/baselines/ocl.toml without clcompat, on the first device:
//!
//!     cargo run --example findings NAME
//!
//! Without NAME it lists them. Each prints what it expected, and then what it got or a panic.

mod stand_ins;

use std::ffi::CString;
use std::fmt::Debug;
use std::time::Duration;

use ocl::core::{self, ContextInfo, DeviceInfoResult};
use ocl::enums::{AddressingMode, DeviceInfo, EventInfo, FilterMode, ProgramInfo};
use ocl::{Buffer, Context, Device, Event, Image, MemFlags, Platform, ProQue, Program, Queue, Result, Sampler};
use stand_ins::{fail, pose_as};

const SOURCE: &str = "kernel void touch(global int* data) { if (data) data[0] = 1; }\n";
const OUT_OF_RESOURCES: i32 = -5;
const ALL_DEVICES: Option<&[Device]> = None;

/// A name, what is expected, and the steps.
type Finding = (&'static str, &'static str, fn(&ProQue) -> Result<()>);

const FINDINGS: &[Finding] = &[
    ("unknown_code", "an error with CL_INVALID_SPEC_ID", |all| {
        fail("clFinish", -71);
        got(code(all.finish()))
    }),
    ("build_code", "CL_BUILD_PROGRAM_FAILURE", |all| got(code(build(all.context(), "broken")))),
    ("empty_log", "a failed build", |all| {
        fail("clBuildProgram", -11);
        got(build(all.context(), SOURCE).map(drop))
    }),
    ("link_object", "as many references to the context after the failed link as before", |all| {
        let references = || all.context().info(ContextInfo::ReferenceCount);
        let before = references()?;
        fail("clLinkProgram", -17);
        got((code(link(all.context(), SOURCE)), before, references()?))
    }),
    ("link_log", "a log that names `absent`", |all| {
        got(link(all.context(), "void absent(void); kernel void run() { absent(); }").map(drop))
    }),
    ("failed_release", "that the process goes on", |all| {
        fail("clReleaseMemObject", OUT_OF_RESOURCES);
        got(all.create_buffer::<i32>().map(drop))
    }),
    ("failed_retain", "that the process goes on", |all| {
        let buffer = all.create_buffer::<i32>()?;
        fail("clRetainMemObject", OUT_OF_RESOURCES);
        got(Buffer::clone(&buffer).len())
    }),
    // Intel's driver refuses to retain the program, which only the kernel keeps alive.
    ("released_owner", "the argument's name", |all| {
        let kernel = core::create_kernel(build(all.context(), SOURCE)?.as_core(), "touch")?;
        got(core::get_kernel_arg_info(&kernel, 0, core::KernelArgInfo::Name, None))
    }),
    ("failed_sampler", "CL_OUT_OF_RESOURCES", |all| {
        fail("clCreateSampler", OUT_OF_RESOURCES);
        got(code(Sampler::new(all.context(), false, AddressingMode::Clamp, FilterMode::Nearest)))
    }),
    ("failed_user_event", "CL_OUT_OF_RESOURCES", |all| {
        fail("clCreateUserEvent", OUT_OF_RESOURCES);
        got(code(Event::user(all.context())))
    }),
    ("platform_list", "an error or an empty list", |_| {
        fail("clGetPlatformIDs", OUT_OF_RESOURCES);
        got(Platform::list())
    }),
    ("device_list", "CL_OUT_OF_RESOURCES", |_| {
        fail("clGetDeviceIDs", OUT_OF_RESOURCES);
        got(Device::list_all(Platform::first()?))
    }),
    ("context_devices", "CL_OUT_OF_RESOURCES", |all| {
        fail("clGetContextInfo", OUT_OF_RESOURCES);
        got(code(build(all.context(), SOURCE)))
    }),
    ("empty_buffer", "an error", |all| got(code(Buffer::<u8>::builder().context(all.context()).len(0usize).build()))),
    ("inherited_access", "a read-only sub-buffer", |all| {
        let parent = all.buffer_builder::<i32>().flags(MemFlags::READ_ONLY).build()?;
        got(code(parent.create_sub_buffer(None, 0usize, 1)))
    }),
    ("sub_buffer_host_flags", "an error", |all| {
        got(code(all.create_buffer::<i32>()?.create_sub_buffer(Some(MemFlags::ALLOC_HOST_PTR), 0usize, 1)))
    }),
    ("unmap_wait_list", "false: the unmap waits for an event that is not complete", |all| {
        let (gate, mut unmapped) = (Event::user(all.context())?, Event::empty());
        let mut mapping = unsafe { all.create_buffer::<i32>()?.map().read().enq() }?;
        mapping.unmap().ewait(&gate).enew(&mut unmapped).enq()?;
        all.flush()?;
        std::thread::sleep(Duration::from_secs(1));
        got(unmapped.is_complete()?)?;
        Ok(gate.set_complete()?)
    }),
    ("user_event_queue", "no queue", |all| got(Event::user(all.context())?.info(EventInfo::CommandQueue)?)),
    ("null_argument", "a launch", |all| {
        let kernel = all.kernel_builder("touch").arg(None::<&Buffer<i32>>).build()?;
        got(code(unsafe { kernel.enq() }))
    }),
    ("partition_properties", "the list that the raw bytes beside it hold", |all| {
        let query = DeviceInfo::PartitionProperties;
        got((all.device().info(query)?, all.device().info_raw(query as u32)?))
    }),
    ("empty_answer", "an empty list, as a root device may give", |_| {
        got(DeviceInfoResult::from_bytes(DeviceInfo::PartitionType, Vec::new()))
    }),
    // PoCL has two devices with POCL_DEVICES="basic pthread".
    ("first_log", "as many logs as devices", |_| {
        let context = Context::builder().devices(ocl::DeviceType::ALL).build()?;
        let failure = build(&context, "#error planted").unwrap_err().to_string();
        got((failure.matches("planted").count(), context.devices().len()))
    }),
    ("four_dimensions", "four sizes", |_| {
        let answer = [512usize, 256, 64, 2].map(usize::to_ne_bytes).concat();
        got(DeviceInfoResult::from_bytes_max_work_item_sizes(DeviceInfo::MaxWorkItemSizes, answer, 4))
    }),
    ("latin1", "the text, perhaps with a byte replaced", |all| {
        got(unbuilt(all.context(), b"// caf\xE9")?.info(ProgramInfo::Source))
    }),
    ("trimmed", r#""\n\nint a;\n""#, |all| {
        got(unbuilt(all.context(), b"\n\nint a;\n")?.info(ProgramInfo::Source)?.to_string())
    }),
    ("opencl_1_1", "a marker and an image, both of which OpenCL 1.1 has", |all| {
        pose_as("OpenCL 1.1");
        let queue = Queue::new(all.context(), all.device(), None)?;
        got(queue.enqueue_marker(None::<&Event>))?;
        got(Image::<u8>::builder().dims((4, 4)).queue(queue).build().map(drop))
    }),
    ("opencl_1_0", "a refusal, since sub-buffers need OpenCL 1.1", |all| {
        pose_as("OpenCL 1.0");
        let queue = Queue::new(all.context(), all.device(), None)?;
        got(code(Buffer::<u8>::builder().queue(queue).len(64).build()?.create_sub_buffer(None, 0usize, 1)))
    }),
];

fn got(value: impl Debug) -> Result<()> {
    println!("got {value:?}");
    Ok(())
}

fn code<T>(result: Result<T>) -> std::result::Result<(), Option<core::Status>> {
    result.map(drop).map_err(|error| error.api_status())
}

fn build(context: &Context, source: &str) -> Result<Program> {
    Program::builder().source(source).build(context)
}

fn unbuilt(context: &Context, source: &[u8]) -> Result<Program> {
    Ok(core::create_program_with_source(context, &[CString::new(source)?])?.into())
}

fn link(context: &Context, source: &str) -> Result<core::Program> {
    let (object, options) = (unbuilt(context, source.as_bytes())?, CString::default());
    core::compile_program(&object, ALL_DEVICES, &options, &[], &[], None, None, None)?;
    Ok(core::link_program(context, ALL_DEVICES, &options, &[&object], None, None, None)?)
}

fn main() -> Result<()> {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let Some((_, expected, steps)) = FINDINGS.iter().find(|(name, ..)| *name == wanted) else {
        FINDINGS.iter().for_each(|(name, ..)| println!("{name}"));
        std::process::exit(2);
    };
    let all = ProQue::builder().src(SOURCE).dims(64).build()?;
    println!("expected {expected}");
    steps(&all)
}
