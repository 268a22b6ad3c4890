//! Shared virtual memory, by pointer: `SvmVec` picks its own flags and alignment.

use std::ffi::c_void;
use std::rc::Rc;

use clcompat_kit::{DEFAULT, host};
use opencl3::context::Context;
use opencl3::memory::{svm_alloc, svm_free};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};

use crate::buffers::{Mapping, keep_mapping};
use crate::devices::{context, queue};
use crate::events::wait_list;
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[
    ("svm_alloc", DEFAULT, allocate),
    ("svm_write", DEFAULT, write),
    ("svm_read", DEFAULT, read),
    ("svm_copy", DEFAULT, copy),
    ("svm_fill", DEFAULT, fill),
    ("svm_map", DEFAULT, map),
    ("svm_migrate", DEFAULT, migrate),
];

struct Allocation {
    context: Rc<Context>,
    start: *mut c_void,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // clSVMFree has no status to report.
        let _ = unsafe { svm_free(self.context.get(), self.start) };
    }
}

pub fn pointer(r: &Request, key: &str, offset: &str) -> Reply<*mut c_void> {
    Ok(r.object::<Allocation>(key)?.start.wrapping_byte_add(r.get(offset)?))
}

fn allocate(r: &Request) -> Reply {
    let context = context(r)?;
    let start = unsafe { svm_alloc(context.get(), r.get("flags")?, r.get("size")?, r.get("alignment")?) }?;
    r.keep(Allocation { context, start })?;
    Ok((!start.is_null()).into())
}

fn transfer(r: &Request, blocking: u32, target: *mut c_void, source: *const c_void, size: usize) -> Reply {
    r.keep_event(unsafe { queue(r)?.enqueue_svm_mem_cpy(blocking, target, source, size, &wait_list(r)?) }?)
}

fn write(r: &Request) -> Reply {
    let data = r.bytes("data")?;
    transfer(r, CL_BLOCKING, pointer(r, "svm", "offset")?, data.as_ptr().cast(), data.len())
}

fn read(r: &Request) -> Reply {
    let mut data = vec![0u8; r.get("size")?];
    transfer(r, CL_BLOCKING, data.as_mut_ptr().cast(), pointer(r, "svm", "offset")?, data.len())?;
    Ok(host::to_hex(&data))
}

fn copy(r: &Request) -> Reply {
    let (source, target) = (pointer(r, "source", "source_offset")?, pointer(r, "target", "target_offset")?);
    transfer(r, CL_NON_BLOCKING, target, source, r.get("size")?)
}

fn fill(r: &Request) -> Reply {
    let (start, pattern) = (pointer(r, "svm", "offset")?, r.bytes("pattern")?);
    r.keep_event(unsafe { queue(r)?.enqueue_svm_mem_fill(start, &pattern, r.get("size")?, &wait_list(r)?) }?)
}

fn map(r: &Request) -> Reply {
    let mapping = Mapping { buffer: None, start: pointer(r, "svm", "offset")?, size: r.get("size")? };
    r.keep_event(unsafe { queue(r)?.enqueue_svm_map(CL_BLOCKING, r.get("flags")?, mapping.bytes(), &wait_list(r)?) }?)?;
    keep_mapping(r, mapping)
}

fn migrate(r: &Request) -> Reply {
    let (start, size) = (r.object::<Allocation>("svm")?.start, r.get("size")?);
    r.keep_event(unsafe { queue(r)?.enqueue_svm_migrate_mem(&[start], &size, r.get("flags")?, &wait_list(r)?) }?)
}
