//! Kernels, their arguments and their launch.

use clcompat_kit::{DEFAULT, Refusal, Value, host};
use ocl::builders::KernelBuilder;
use ocl::core::{self, ArgVal, KernelInfo, KernelInfoResult};
use ocl::prm::{Float3, Float4, Int2};
use ocl::{Buffer, Image, Kernel, OclPrm, Program, Sampler, SpatialDims};

use crate::buffers::memory;
use crate::events::{command, placed};
use crate::programs::program;
use crate::{Operation, Reply, Request, expressible};

pub const OPERATIONS: &[Operation] = &[
    ("create_kernel", DEFAULT, |r| r.keep(core::create_kernel(program(r)?.as_core(), r.get::<String>("name")?)?)),
    ("set_arg", DEFAULT, |r| set(&*r.object("kernel")?, r.get("index")?, &r.part("arg")?)),
    ("launch", &["default", "task"], launch),
    ("launch", &["functor"], build_and_launch),
];

/// Evaluates `$then` with `$value` as the Rust type that the argument names, or `$other` for a structure.
macro_rules! with_value {
    ($arg:ident, |$value:ident| $then:expr, $other:expr) => {
        with_value!($arg, $value, $then, $other, "char" i8, "uchar" u8, "short" i16, "ushort" u16, "int" i32,
            "uint" u32, "long" i64, "ulong" u64, "float" f32, "double" f64, "int2" Int2, "float3" Float3,
            "float4" Float4)
    };
    ($arg:ident, $value:ident, $then:expr, $other:expr, $($name:literal $kind:ty),*) => {
        match $arg.get::<String>("type")?.as_str() {
            $($name => {
                let $value = host::value::<$kind>(&$arg.bytes("value")?)?;
                $then
            })*
            _ => $other,
        }
    };
}

fn is_null_buffer(arg: &Request) -> Reply<bool> {
    Ok(arg.has("buffer") && arg.get::<Option<u64>>("buffer")?.is_none())
}

fn set(kernel: &core::Kernel, index: u32, arg: &Request) -> Reply {
    let set = |value: ArgVal| Ok(core::set_kernel_arg(kernel, index, value)?.into());
    if arg.has("value") {
        let bytes = arg.bytes("value")?;
        let structure = || unsafe { ArgVal::from_raw(bytes.len(), bytes.as_ptr().cast(), false) };
        with_value!(arg, |value| set(ArgVal::primitive(&value)), set(structure()))
    } else if arg.has("local") {
        set(ArgVal::local::<u8>(&arg.get("local")?))
    } else if arg.has("sampler") {
        set(ArgVal::sampler(&*arg.object::<Sampler>("sampler")?))
    } else if is_null_buffer(arg)? {
        set(ArgVal::mem_null())
    } else {
        set(ArgVal::mem(memory(&arg.any(if arg.has("image") { "image" } else { "buffer" })?)?))
    }
}

/// Sizes have three dimensions at most. Those not given are filled with `rest`.
fn padded(sizes: &[usize], rest: usize) -> Reply<[usize; 3]> {
    expressible((sizes.len() <= 3).then(|| std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(rest))))
}

fn sizes(r: &Request, key: &str) -> Reply<Option<Vec<usize>>> {
    r.get(key)
}

fn launch(r: &Request) -> Reply {
    let kernel = r.object::<core::Kernel>("kernel")?;
    for (index, arg) in (0..).zip(r.parts("args")?) {
        set(&kernel, index, &arg)?;
    }
    command(r, |queue, wait, event| {
        if r.form() == "task" {
            return Ok(unsafe { core::enqueue_task(queue, &kernel, wait, event, None) }?.into());
        }
        let global: Vec<usize> = r.get("global")?;
        let offset = sizes(r, "offset")?.map(|offset| padded(&offset, 0)).transpose()?;
        let local = sizes(r, "local")?.map(|local| padded(&local, 1)).transpose()?;
        let (dimensions, global) = (global.len() as u32, padded(&global, 1)?);
        Ok(unsafe { core::enqueue_kernel(queue, &kernel, dimensions, offset, &global, local, wait, event) }?.into())
    })
}

fn spatial(r: &Request, key: &str) -> Reply<SpatialDims> {
    expressible(match *sizes(r, key)?.unwrap_or_default() {
        [] => Some(SpatialDims::Unspecified),
        [x] => Some(x.into()),
        [x, y] => Some((x, y).into()),
        [x, y, z] => Some((x, y, z).into()),
        _ => None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Structure<const SIZE: usize>([u8; SIZE]);

impl<const SIZE: usize> Default for Structure<SIZE> {
    fn default() -> Self {
        Self([0; SIZE])
    }
}

unsafe impl<const SIZE: usize> OclPrm for Structure<SIZE> {}

/// The builder takes a value's size from its type.
fn add_structure<'s, 'a>(builder: &'s mut KernelBuilder<'a>, bytes: &[u8]) -> Reply<&'s mut KernelBuilder<'a>> {
    match bytes.len() {
        12 => Ok(builder.arg(host::value::<Structure<12>>(bytes)?)),
        200 => Ok(builder.arg(host::value::<Structure<200>>(bytes)?)),
        _ => Err(Refusal::adapter_lacks("no structure of this size").into()),
    }
}

fn add<'a>(builder: &mut KernelBuilder<'a>, arg: &Request, sampler: Option<&'a Sampler>) -> Reply<()> {
    if arg.has("value") {
        with_value!(arg, |value| builder.arg(value), add_structure(builder, &arg.bytes("value")?)?);
    } else if arg.has("local") {
        builder.arg_local::<u8>(arg.get("local")?);
    } else if let Some(sampler) = sampler {
        builder.arg_sampler(sampler);
    } else if arg.has("image") {
        builder.arg(Image::<u8>::clone(&*arg.object("image")?));
    } else if is_null_buffer(arg)? {
        builder.arg(None::<&Buffer<u8>>);
    } else if let Some(buffer) = arg.any("buffer")?.downcast_ref::<Buffer<i32>>() {
        builder.arg(buffer.clone());
    } else {
        builder.arg(Buffer::<u8>::clone(&*arg.object("buffer")?));
    }
    Ok(())
}

/// The crate's usual way: a builder takes every argument and makes a kernel of its own, here of the same function.
fn build_and_launch(r: &Request) -> Reply {
    let original = r.object::<core::Kernel>("kernel")?;
    let KernelInfoResult::Program(program) = core::get_kernel_info(&original, KernelInfo::Program)? else {
        return Err(Refusal::bad_request("the kernel has no program").into());
    };
    let (program, args) = (Program::from(program), r.parts("args")?);
    let samplers = args.iter().map(|arg| arg.has("sampler").then(|| arg.object::<Sampler>("sampler")).transpose());
    let samplers = samplers.collect::<Reply<Vec<_>>>()?;
    let mut builder = Kernel::builder();
    builder.program(&program).name(core::get_kernel_info(&original, KernelInfo::FunctionName)?.to_string());
    // The suite's buffers are bytes, whatever the kernel takes them for.
    unsafe { builder.disable_arg_type_check() };
    for (arg, sampler) in args.iter().zip(&samplers) {
        add(&mut builder, arg, sampler.as_deref())?;
    }
    builder.global_work_size(spatial(r, "global")?).local_work_size(spatial(r, "local")?);
    let kernel = builder.global_work_offset(spatial(r, "offset")?).build()?;
    command(r, |queue, wait, event| {
        unsafe { placed!(kernel.cmd(), queue, wait, event).enq() }?;
        Ok(Value::Null)
    })
}
