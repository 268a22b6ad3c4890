//! Buffers and pipes, transfers and maps.

use std::any::Any;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::rc::Rc;
use std::slice;

use clcompat_kit::{DEFAULT, Refusal, callbacks, host};
use opencl3::memory::{Buffer, ClMem, Image, Pipe, set_mem_object_destructor_callback};
use opencl3::types::{CL_BLOCKING, cl_mem};

use crate::devices::{context, queue};
use crate::events::wait_list;
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[
    ("create_buffer", &["default", "with_properties"], create::<u8>),
    ("create_buffer", &["typed"], create::<i32>),
    ("create_sub_buffer", DEFAULT, create_sub_buffer::<u8>),
    ("create_sub_buffer", &["typed"], create_sub_buffer::<i32>),
    ("write_buffer", DEFAULT, write::<u8>),
    ("write_buffer", &["range"], write::<i32>),
    ("read_buffer", DEFAULT, read::<u8>),
    ("read_buffer", &["range"], read::<i32>),
    ("copy_buffer", DEFAULT, copy),
    ("fill_buffer", DEFAULT, fill::<u8>),
    ("fill_buffer", &["range"], fill::<i32>),
    ("write_rect", DEFAULT, |r| transfer_rect(r, true)),
    ("read_rect", DEFAULT, |r| transfer_rect(r, false)),
    ("copy_rect", DEFAULT, copy_rect),
    ("map_buffer", DEFAULT, map),
    ("write_mapped", DEFAULT, |r| Ok(host::overwrite(r.object::<Mapping>("mapping")?.bytes(), &r.bytes("data")?)?)),
    ("unmap", DEFAULT, unmap),
    ("migrate", DEFAULT, migrate),
    ("create_pipe", DEFAULT, create_pipe),
    ("on_destruction", DEFAULT, on_destruction),
];

pub struct Mapping {
    /// None for shared virtual memory.
    pub buffer: Option<cl_mem>,
    pub start: *mut c_void,
    pub size: usize,
}

impl Mapping {
    pub fn bytes(&self) -> &'static mut [u8] {
        unsafe { slice::from_raw_parts_mut(self.start.cast(), self.size) }
    }
}

fn handle(object: Rc<dyn Any>) -> Reply<cl_mem> {
    let found = (object.downcast_ref().map(Buffer::<u8>::get))
        .or(object.downcast_ref().map(Buffer::<i32>::get))
        .or(object.downcast_ref().map(Image::get))
        .or(object.downcast_ref().map(Pipe::get));
    Ok(found.ok_or(Refusal::bad_request("not a memory object"))?)
}

/// A borrowed view with the element type that the form needs. The stored object stays the owner.
pub fn buffer<T>(r: &Request, key: &str) -> Reply<ManuallyDrop<Buffer<T>>> {
    Ok(ManuallyDrop::new(Buffer::new(handle(r.any(key)?)?)))
}

pub fn host_pointer(r: &Request) -> Reply<*mut c_void> {
    Ok(if r.has("data") { host::lasting::<u8>(&r.bytes("data")?)?.as_mut_ptr().cast() } else { null_mut() })
}

fn create<T: 'static>(r: &Request) -> Reply {
    let (context, flags, count, data) =
        (context(r)?, r.get("flags")?, host::count::<T>(r.get("size")?)?, host_pointer(r)?);
    r.keep(match r.form() {
        "with_properties" => unsafe { Buffer::<T>::create_with_properties(&context, null(), flags, count, data) }?,
        _ => unsafe { Buffer::<T>::create(&context, flags, count, data) }?,
    })
}

fn create_sub_buffer<T: 'static>(r: &Request) -> Reply {
    let (origin, count) = (host::count::<T>(r.get("origin")?)?, host::count::<T>(r.get("size")?)?);
    let flags = r.get::<Option<u64>>("flags")?.unwrap_or(0);
    r.keep(unsafe { buffer::<T>(r, "buffer")?.create_sub_buffer(flags, origin, count) }?)
}

fn write<T: Copy + 'static>(r: &Request) -> Reply {
    let (mut buffer, data) = (buffer(r, "buffer")?, host::lasting::<T>(&r.bytes("data")?)?);
    let (blocking, offset) = (r.get::<bool>("blocking")?.into(), r.get("offset")?);
    r.keep_event(unsafe { queue(r)?.enqueue_write_buffer(&mut buffer, blocking, offset, data, &wait_list(r)?) }?)
}

fn read<T: Copy + 'static>(r: &Request) -> Reply {
    let (buffer, data) = (buffer(r, "buffer")?, host::lasting::<T>(&vec![0; r.get("size")?])?);
    let (blocking, offset) = (r.get::<bool>("blocking")?.into(), r.get("offset")?);
    r.keep_event(unsafe { queue(r)?.enqueue_read_buffer(&buffer, blocking, offset, data, &wait_list(r)?) }?)?;
    r.read_result(data)
}

fn copy(r: &Request) -> Reply {
    let (source, mut target) = (buffer::<u8>(r, "source")?, buffer(r, "target")?);
    let (from, to, size) = (r.get("source_offset")?, r.get("target_offset")?, r.get("size")?);
    r.keep_event(unsafe { queue(r)?.enqueue_copy_buffer(&source, &mut target, from, to, size, &wait_list(r)?) }?)
}

fn fill<T: Copy + 'static>(r: &Request) -> Reply {
    let (mut buffer, pattern) = (buffer(r, "buffer")?, host::lasting::<T>(&r.bytes("pattern")?)?);
    let (offset, size) = (r.get("offset")?, r.get("size")?);
    r.keep_event(unsafe { queue(r)?.enqueue_fill_buffer(&mut buffer, pattern, offset, size, &wait_list(r)?) }?)
}

pub fn triple(r: &Request, key: &str) -> Reply<[usize; 3]> {
    r.get(key)
}

fn transfer_rect(r: &Request, writing: bool) -> Reply {
    let (queue, mut buffer, mut data, wait) = (queue(r)?, buffer::<u8>(r, "buffer")?, r.bytes("data")?, wait_list(r)?);
    let corners = [triple(r, "buffer_origin")?, triple(r, "host_origin")?, triple(r, "region")?];
    let [origin, host_origin, region] = corners.each_ref().map(|numbers| numbers.as_ptr());
    let ([row, slice], [host_row, host_slice]) = (r.get("buffer_pitches")?, r.get("host_pitches")?);
    let memory = data.as_mut_ptr().cast();
    macro_rules! enqueue {
        ($method:ident) => {
            unsafe {
                queue.$method(
                    &mut buffer,
                    CL_BLOCKING,
                    origin,
                    host_origin,
                    region,
                    row,
                    slice,
                    host_row,
                    host_slice,
                    memory,
                    &wait,
                )
            }
        };
    }
    if writing {
        return r.keep_event(enqueue!(enqueue_write_buffer_rect)?);
    }
    r.keep_event(enqueue!(enqueue_read_buffer_rect)?)?;
    Ok(host::to_hex(&data))
}

fn copy_rect(r: &Request) -> Reply {
    let (source, mut target) = (buffer::<u8>(r, "source")?, buffer(r, "target")?);
    let ([source_row, source_slice], [target_row, target_slice]) = (r.get("source_pitches")?, r.get("target_pitches")?);
    r.keep_event(unsafe {
        queue(r)?.enqueue_copy_buffer_rect(
            &source,
            &mut target,
            triple(r, "source_origin")?.as_ptr(),
            triple(r, "target_origin")?.as_ptr(),
            triple(r, "region")?.as_ptr(),
            source_row,
            source_slice,
            target_row,
            target_slice,
            &wait_list(r)?,
        )
    }?)
}

fn map(r: &Request) -> Reply {
    let (buffer, flags, offset, size) = (buffer::<u8>(r, "buffer")?, r.get("flags")?, r.get("offset")?, r.get("size")?);
    let (mut start, wait) = (null_mut(), wait_list(r)?);
    r.keep_event(unsafe {
        queue(r)?.enqueue_map_buffer(&buffer, CL_BLOCKING, flags, offset, size, &mut start, &wait)
    }?)?;
    keep_mapping(r, Mapping { buffer: Some(buffer.get()), start, size })
}

pub fn keep_mapping(r: &Request, mapping: Mapping) -> Reply {
    let contents = host::to_hex(mapping.bytes());
    r.keep(mapping)?;
    Ok(contents)
}

fn unmap(r: &Request) -> Reply {
    let (queue, mapping, wait) = (queue(r)?, r.object::<Mapping>("mapping")?, wait_list(r)?);
    r.keep_event(match mapping.buffer {
        Some(buffer) => unsafe { queue.enqueue_unmap_mem_object(buffer, mapping.start, &wait) }?,
        None => unsafe { queue.enqueue_svm_unmap(mapping.bytes(), &wait) }?,
    })?;
    r.forget("mapping")
}

fn migrate(r: &Request) -> Reply {
    let buffers = r.all("buffers")?.into_iter().map(handle).collect::<Reply<Vec<_>>>()?;
    let (count, flags) = (buffers.len() as u32, r.get("flags")?);
    r.keep_event(unsafe { queue(r)?.enqueue_migrate_mem_object(count, buffers.as_ptr(), flags, &wait_list(r)?) }?)
}

fn create_pipe(r: &Request) -> Reply {
    r.keep(unsafe { Pipe::create(&*context(r)?, 0, r.get("packet_size")?, r.get("packets")?) }?)
}

fn on_destruction(r: &Request) -> Reply {
    let (buffer, tag) = (handle(r.any("buffer")?)?, callbacks::user_data(r.get("tag")?));
    Ok(unsafe { set_mem_object_destructor_callback(buffer, callbacks::on_destruction, tag) }?.into())
}
