//! Kernels, their arguments and their launch.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use clcompat_kit::{DEFAULT, Refusal, Value, host};
use opencl3::kernel::{ExecuteKernel, Kernel, create_program_kernels};
use opencl3::memory::{ClMem, Sampler};

use crate::buffers::buffer;
use crate::devices::queue;
use crate::events::wait_list;
use crate::programs::stored;
use crate::{Operation, Reply, Request, svm};

pub const OPERATIONS: &[Operation] = &[
    ("create_kernel", DEFAULT, create),
    ("create_kernels", DEFAULT, create_all),
    ("clone_kernel", DEFAULT, |r| r.keep(Kernel::clone(&*r.object("kernel")?))),
    ("set_arg", DEFAULT, |r| set(&mut (&*r.object("kernel")?, r.get("index")?), &r.part("arg")?)),
    ("launch", &["default", "task"], launch),
    ("launch", &["functor"], execute),
];

/// The crate has two ways to set an argument: by index on the kernel, and in turn on its builder.
trait Slot {
    fn value<T>(&mut self, value: &T) -> Reply;
    fn local(&mut self, size: usize) -> Reply;
    fn svm(&mut self, pointer: *const c_void) -> Reply;
}

impl Slot for (&Kernel, u32) {
    fn value<T>(&mut self, value: &T) -> Reply {
        Ok(unsafe { self.0.set_arg(self.1, value) }?.into())
    }

    fn local(&mut self, size: usize) -> Reply {
        Ok(unsafe { self.0.set_arg_local_buffer(self.1, size) }?.into())
    }

    fn svm(&mut self, pointer: *const c_void) -> Reply {
        Ok(unsafe { self.0.set_arg_svm_pointer(self.1, pointer) }?.into())
    }
}

impl Slot for ExecuteKernel<'_> {
    fn value<T>(&mut self, value: &T) -> Reply {
        unsafe { self.set_arg(value) };
        Ok(Value::Null)
    }

    fn local(&mut self, size: usize) -> Reply {
        unsafe { self.set_arg_local_buffer(size) };
        Ok(Value::Null)
    }

    fn svm(&mut self, pointer: *const c_void) -> Reply {
        unsafe { self.set_arg_svm(pointer) };
        Ok(Value::Null)
    }
}

/// The crate takes a value's size from its type, and nothing else.
fn set_value(slot: &mut impl Slot, bytes: &[u8]) -> Reply {
    macro_rules! by_size {
        ($($size:literal)*) => {
            match bytes.len() {
                $($size => slot.value(&host::value::<[u8; $size]>(bytes)?),)*
                _ => Err(Refusal::adapter_lacks("no type of this size").into()),
            }
        };
    }
    by_size!(0 1 2 3 4 8 12 16 20 24 32 40 48 64 128 200)
}

fn set(slot: &mut impl Slot, arg: &Request) -> Reply {
    if arg.has("value") {
        set_value(slot, &arg.bytes("value")?)
    } else if arg.has("local") {
        slot.local(arg.get("local")?)
    } else if arg.has("svm") {
        slot.svm(svm::pointer(arg, "svm", "offset")?)
    } else if arg.has("sampler") {
        slot.value(&arg.object::<Sampler>("sampler")?.get())
    } else if arg.has("image") {
        slot.value(&buffer::<u8>(arg, "image")?.get())
    } else if arg.get::<Option<u64>>("buffer")?.is_some() {
        slot.value(&*buffer::<u8>(arg, "buffer")?)
    } else {
        slot.value(&null_mut::<c_void>())
    }
}

fn create(r: &Request) -> Reply {
    r.keep(Kernel::create(&stored(r, "program")?.program.borrow(), &r.get::<String>("name")?)?)
}

fn create_all(r: &Request) -> Reply {
    let kernels = create_program_kernels(&stored(r, "program")?.program.borrow())?;
    kernels.iter().map(|kernel| Ok(kernel.function_name()?)).collect()
}

fn sizes(r: &Request, key: &str) -> Reply<Vec<usize>> {
    Ok(r.get::<Option<_>>(key)?.unwrap_or_default())
}

fn launch(r: &Request) -> Reply {
    let (queue, kernel, wait) = (queue(r)?, r.object::<Kernel>("kernel")?, wait_list(r)?);
    for (index, arg) in (0..).zip(r.parts("args")?) {
        set(&mut (&*kernel, index), &arg)?;
    }
    if r.form() == "task" {
        return r.keep_event(unsafe { queue.enqueue_task(kernel.get(), &wait) }?);
    }
    let ranges = [sizes(r, "offset")?, sizes(r, "global")?, sizes(r, "local")?];
    let [offset, global, local] = ranges.each_ref().map(|range| if range.is_empty() { null() } else { range.as_ptr() });
    let dimensions = ranges[1].len() as u32;
    r.keep_event(unsafe { queue.enqueue_nd_range_kernel(kernel.get(), dimensions, offset, global, local, &wait) }?)
}

fn execute(r: &Request) -> Reply {
    let kernel = r.object::<Kernel>("kernel")?;
    let mut call = ExecuteKernel::new(&kernel);
    for arg in r.parts("args")? {
        set(&mut call, &arg)?;
    }
    call.set_global_work_sizes(&sizes(r, "global")?)
        .set_local_work_sizes(&sizes(r, "local")?)
        .set_global_work_offsets(&sizes(r, "offset")?)
        .set_event_wait_list(&wait_list(r)?);
    r.keep_event(unsafe { call.enqueue_nd_range(&*queue(r)?) }?)
}
