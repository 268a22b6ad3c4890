//! Kernels and their launch.

use clcompat_kit::{DEFAULT, Refusal, Value};
use ocl::core::{self, Status};
use ocl::enums::{KernelArgInfo, KernelInfo, KernelInfoResult};
use ocl::{Image, Kernel, OclCoreError, Program, SpatialDims};

use crate::arguments::Argument;
use crate::events::{command, placed};
use crate::programs::program;
use crate::{Operation, Reply, Request, expressible};

pub const OPERATIONS: &[Operation] = &[
    ("create_kernel", DEFAULT, create),
    ("set_arg", DEFAULT, |r| set(&*r.object("kernel")?, r.get("index")?, r.part("arg")?)),
    ("launch", &["default", "task"], launch),
    ("launch", &["functor"], build_and_launch),
];

pub struct Stored {
    pub kernel: Kernel,
    /// The name of each parameter's type.
    parameters: Vec<String>,
}

impl Stored {
    fn argument(&self, index: u32, request: Request) -> Reply<Argument> {
        Argument::new(request, self.parameters.get(index as usize).map_or("", String::as_str))
    }
}

/// A user reads these in the source. The names are empty where the driver has none, and the crate then checks none.
fn parameters(program: &Program, name: &str) -> Reply<Vec<String>> {
    let kernel = core::create_kernel(program, name)?;
    let KernelInfoResult::NumArgs(count) = core::get_kernel_info(&kernel, KernelInfo::NumArgs)? else {
        return Err(Refusal::bad_request("the kernel has no number of arguments").into());
    };
    let type_name = |index| match core::get_kernel_arg_info(&kernel, index, KernelArgInfo::TypeName, None) {
        Err(OclCoreError::VersionLow(_) | OclCoreError::EmptyInfoResult(_)) => Ok(String::new()),
        Err(error) if error.api_status() == Some(Status::CL_KERNEL_ARG_INFO_NOT_AVAILABLE) => Ok(String::new()),
        answer => Ok(answer?.to_string()),
    };
    (0..count).map(type_name).collect()
}

/// The builder wants every argument, and takes `None` for one that is set later.
fn create(r: &Request) -> Reply {
    let (program, name) = (program(r)?, r.get::<String>("name")?);
    let parameters = parameters(&program, &name)?;
    let mut builder = Kernel::builder();
    for _ in &parameters {
        builder.arg(None::<&Image<u8>>);
    }
    r.keep(Stored { kernel: builder.program(&program).name(name).build()?, parameters })
}

fn set(stored: &Stored, index: u32, request: Request) -> Reply {
    stored.argument(index, request)?.give_to(&mut (&stored.kernel, index))?;
    Ok(Value::Null)
}

fn spatial(r: &Request, key: &str) -> Reply<SpatialDims> {
    expressible(match *r.get::<Option<Vec<usize>>>(key)?.unwrap_or_default() {
        [] => Some(SpatialDims::Unspecified),
        [x] => Some(x.into()),
        [x, y] => Some((x, y).into()),
        [x, y, z] => Some((x, y, z).into()),
        _ => None,
    })
}

fn launch(r: &Request) -> Reply {
    let stored = r.object::<Stored>("kernel")?;
    for (index, request) in (0..).zip(r.parts("args")?) {
        set(&stored, index, request)?;
    }
    command(r, |queue, wait, event| {
        if r.form() == "task" {
            return Ok(unsafe { core::enqueue_task(queue, &stored.kernel, wait, event, None) }?.into());
        }
        let launch = stored.kernel.cmd().global_work_size(spatial(r, "global")?);
        let launch = launch.local_work_size(spatial(r, "local")?).global_work_offset(spatial(r, "offset")?);
        Ok(unsafe { placed!(launch, queue, wait, event).enq() }?.into())
    })
}

/// The builder takes every argument and makes a kernel of its own, here of the same function.
fn build_and_launch(r: &Request) -> Reply {
    let original = r.object::<Stored>("kernel")?;
    let KernelInfoResult::Program(program) = original.kernel.info(KernelInfo::Program)? else {
        return Err(Refusal::bad_request("the kernel has no program").into());
    };
    let program = Program::from(program);
    let arguments = (0..).zip(r.parts("args")?).map(|(index, request)| original.argument(index, request));
    let arguments = arguments.collect::<Reply<Vec<_>>>()?;
    let mut builder = Kernel::builder();
    builder.program(&program).name(original.kernel.name()?);
    for argument in &arguments {
        argument.give_to(&mut builder)?;
    }
    builder.global_work_size(spatial(r, "global")?).local_work_size(spatial(r, "local")?);
    let kernel = builder.global_work_offset(spatial(r, "offset")?).build()?;
    command(r, |queue, wait, event| Ok(unsafe { placed!(kernel.cmd(), queue, wait, event).enq() }?.into()))
}
