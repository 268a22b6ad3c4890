//! Buffers, transfers and maps. A buffer holds bytes, or 32-bit integers if a typed form made it.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use clcompat_kit::host::{self, count};
use clcompat_kit::{DEFAULT, Refusal, Value};
use ocl::prm::{Ulong2, Ulong4, Ulong8, Ulong16};
use ocl::{Buffer, Image, MapFlags, MemFlags, MemMap, OclPrm, core};

use crate::devices::context;
use crate::events::{command, placed};
use crate::{Operation, Reply, Request, expressible};

/// Calls a generic function with the object under `$key`, whichever element type it has.
macro_rules! by_element {
    ($function:ident, $key:literal, $bytes:ty, $integers:ty) => {
        |r| match r.any($key)?.downcast::<$integers>() {
            Ok(object) => $function(r, &object),
            Err(other) if other.is::<core::Mem>() => Err(Refusal::wrapper_lacks("a queried Mem is no Buffer").into()),
            Err(_) => $function(r, &*r.object::<$bytes>($key)?),
        }
    };
    ($function:ident, $key:literal) => {
        by_element!($function, $key, Buffer<u8>, Buffer<i32>)
    };
}

type Mapping<T> = RefCell<MemMap<T>>;

pub const OPERATIONS: &[Operation] = &[
    ("create_buffer", DEFAULT, create::<u8>),
    ("create_buffer", &["typed"], create::<i32>),
    ("create_sub_buffer", &["default", "typed"], by_element!(create_sub_buffer, "buffer")),
    ("write_buffer", DEFAULT, by_element!(write, "buffer")),
    ("read_buffer", DEFAULT, by_element!(read, "buffer")),
    ("copy_buffer", &["default", "whole"], by_element!(copy, "source")),
    ("fill_buffer", DEFAULT, fill),
    ("write_rect", DEFAULT, by_element!(write_rect, "buffer")),
    ("read_rect", DEFAULT, by_element!(read_rect, "buffer")),
    ("copy_rect", DEFAULT, by_element!(copy_rect, "source")),
    ("map_buffer", DEFAULT, by_element!(map, "buffer")),
    ("write_mapped", DEFAULT, by_element!(write_mapped, "mapping", Mapping<u8>, Mapping<i32>)),
    ("unmap", DEFAULT, by_element!(unmap, "mapping", Mapping<u8>, Mapping<i32>)),
    ("migrate", DEFAULT, migrate),
];

pub fn memory(object: &Rc<dyn Any>) -> Reply<&core::Mem> {
    let found = (object.downcast_ref().map(Buffer::<u8>::as_core))
        .or(object.downcast_ref().map(Buffer::<i32>::as_core))
        .or(object.downcast_ref().map(Image::<u8>::as_core))
        .or(object.downcast_ref());
    Ok(found.ok_or(Refusal::bad_request("not a memory object"))?)
}

/// The buffer as a user would have declared it for elements of type `T`. Its length keeps the units that it had.
pub fn buffer_of<T: OclPrm>(object: &Rc<dyn Any>) -> Reply<&Buffer<T>> {
    let found = (object.downcast_ref().map(std::ptr::from_ref::<Buffer<u8>>).map(<*const _>::cast::<Buffer<T>>))
        .or(object.downcast_ref().map(std::ptr::from_ref::<Buffer<i32>>).map(<*const _>::cast));
    // SAFETY: a Buffer has its element type only as a marker.
    Ok(unsafe { &*found.ok_or(Refusal::wrapper_lacks("this memory object is no Buffer"))? })
}

pub fn flags(r: &Request) -> Reply<MemFlags> {
    expressible(MemFlags::from_bits(r.get("flags")?))
}

pub fn host_slice<T: OclPrm>(r: &Request) -> Reply<Option<&'static [T]>> {
    r.has("data").then(|| Ok(&*host::lasting(&r.bytes("data")?)?)).transpose()
}

fn elements<T>(r: &Request, key: &str) -> Reply<usize> {
    Ok(count::<T>(r.get(key)?)?)
}

/// The builder works out the flags for host memory itself. `Buffer::new` takes what it cannot express.
fn create<T: OclPrm>(r: &Request) -> Reply {
    let (context, flags, length, data) = (context(r)?, flags(r)?, elements::<T>(r, "size")?, host_slice::<T>(r)?);
    let host_flags = flags & (MemFlags::USE_HOST_PTR | MemFlags::COPY_HOST_PTR);
    let builder = Buffer::builder().context(&context).flags(flags - host_flags).len(length);
    r.keep(match (host_flags, data) {
        (MemFlags::USE_HOST_PTR, Some(data)) => unsafe { builder.use_host_slice(data) }.build()?,
        (MemFlags::COPY_HOST_PTR, Some(data)) => builder.copy_host_slice(data).build()?,
        (_, None) if host_flags.is_empty() => builder.build()?,
        _ => unsafe { Buffer::new(&*context, flags, length, data) }?,
    })
}

fn create_sub_buffer<T: OclPrm>(r: &Request, parent: &Buffer<T>) -> Reply {
    let flags = r.has("flags").then(|| flags(r)).transpose()?;
    r.keep(parent.create_sub_buffer(flags, elements::<T>(r, "origin")?, elements::<T>(r, "size")?)?)
}

fn write<T: OclPrm>(r: &Request, buffer: &Buffer<T>) -> Reply {
    let data = &*host::lasting::<T>(&r.bytes("data")?)?;
    command(r, |queue, wait, event| {
        let write = placed!(buffer.write(data).offset(elements::<T>(r, "offset")?), queue, wait, event);
        Ok(unsafe { write.block(r.get("blocking")?) }.enq()?.into())
    })
}

fn read<T: OclPrm>(r: &Request, buffer: &Buffer<T>) -> Reply {
    let data = host::lasting::<T>(&vec![0; r.get("size")?])?;
    command(r, |queue, wait, event| {
        let read = placed!(buffer.read(&mut *data).offset(elements::<T>(r, "offset")?), queue, wait, event);
        Ok(unsafe { read.block(r.get("blocking")?) }.enq()?)
    })?;
    r.read_result(data)
}

fn copy<T: OclPrm>(r: &Request, source: &Buffer<T>) -> Reply {
    let target = r.any("target")?;
    let length = (r.form() != "whole").then(|| elements::<T>(r, "size")).transpose()?;
    let (from, to) = (elements::<T>(r, "source_offset")?, elements::<T>(r, "target_offset")?);
    command(r, |queue, wait, event| {
        let copy = source.copy(memory(&target)?, Some(to), length).offset(from);
        Ok(placed!(copy, queue, wait, event).enq()?.into())
    })
}

/// A fill takes one element, so the pattern decides the buffer's type.
fn fill(r: &Request) -> Reply {
    match r.bytes("pattern")?.len() {
        1 => fill_with::<u8>(r),
        2 => fill_with::<u16>(r),
        4 => fill_with::<u32>(r),
        8 => fill_with::<u64>(r),
        16 => fill_with::<Ulong2>(r),
        32 => fill_with::<Ulong4>(r),
        64 => fill_with::<Ulong8>(r),
        128 => fill_with::<Ulong16>(r),
        _ => expressible(None),
    }
}

fn fill_with<T: OclPrm>(r: &Request) -> Reply {
    let (object, pattern) = (r.any("buffer")?, host::value::<T>(&r.bytes("pattern")?)?);
    if size_of::<T>() < size_of::<i32>() && object.is::<Buffer<i32>>() {
        return Err(Refusal::wrapper_lacks("a pattern is whole elements").into());
    }
    command(r, |queue, wait, event| {
        let fill = buffer_of(&object)?.cmd().fill(pattern, Some(elements::<T>(r, "size")?));
        Ok(placed!(fill.offset(elements::<T>(r, "offset")?), queue, wait, event).enq()?.into())
    })
}

/// Along a row, origins and regions count elements.
fn corner<T>(r: &Request, key: &str) -> Reply<[usize; 3]> {
    let [x, y, z] = r.get(key)?;
    Ok([count::<T>(x)?, y, z])
}

/// Gives a command its rectangle, from the arguments that start with `$first` and with `$second`.
macro_rules! rect {
    ($command:expr, $r:ident, $first:literal, $second:literal) => {{
        let [first_row, first_slice] = $r.get(concat!($first, "_pitches"))?;
        let [second_row, second_slice] = $r.get(concat!($second, "_pitches"))?;
        let origins = (corner::<T>($r, concat!($first, "_origin"))?, corner::<T>($r, concat!($second, "_origin"))?);
        $command.rect(
            origins.0,
            origins.1,
            corner::<T>($r, "region")?,
            first_row,
            first_slice,
            second_row,
            second_slice,
        )
    }};
}

fn write_rect<T: OclPrm>(r: &Request, buffer: &Buffer<T>) -> Reply {
    let data = &*host::lasting::<T>(&r.bytes("data")?)?;
    command(r, |queue, wait, event| {
        Ok(placed!(rect!(buffer.write(data), r, "buffer", "host"), queue, wait, event).enq()?.into())
    })
}

fn read_rect<T: OclPrm>(r: &Request, buffer: &Buffer<T>) -> Reply {
    let data = host::lasting::<T>(&r.bytes("data")?)?;
    command(r, |queue, wait, event| {
        Ok(placed!(rect!(buffer.read(&mut *data), r, "buffer", "host"), queue, wait, event).enq()?)
    })?;
    Ok(host::to_hex(data))
}

fn copy_rect<T: OclPrm>(r: &Request, source: &Buffer<T>) -> Reply {
    let target = r.any("target")?;
    command(r, |queue, wait, event| {
        let copy = rect!(source.copy(memory(&target)?, None, None), r, "source", "target");
        Ok(placed!(copy, queue, wait, event).enq()?.into())
    })
}

fn map<T: OclPrm>(r: &Request, buffer: &Buffer<T>) -> Reply {
    let flags = expressible(MapFlags::from_bits(r.get("flags")?))?;
    let mapping = command(r, |queue, wait, event| {
        let map = buffer.map().flags(flags).offset(elements::<T>(r, "offset")?).len(elements::<T>(r, "size")?);
        Ok(unsafe { placed!(map, queue, wait, event).enq() }?)
    })?;
    let contents = host::to_hex(&mapping);
    r.keep(Mapping::new(mapping))?;
    Ok(contents)
}

fn write_mapped<T: OclPrm>(r: &Request, mapping: &Mapping<T>) -> Reply {
    Ok(host::overwrite(&mut mapping.borrow_mut(), &r.bytes("data")?)?)
}

fn unmap<T: OclPrm>(r: &Request, mapping: &Mapping<T>) -> Reply {
    let mut mapping = mapping.borrow_mut();
    command(r, |queue, wait, event| Ok(placed!(mapping.unmap(), queue, wait, event).enq()?))?;
    r.forget("mapping")
}

fn migrate(r: &Request) -> Reply {
    let buffers = r.all("buffers")?.iter().map(|object| memory(object).cloned()).collect::<Reply<Vec<_>>>()?;
    let flags = expressible(core::MemMigrationFlags::from_bits(r.get("flags")?))?;
    command(r, |queue, wait, event| {
        core::enqueue_migrate_mem_objects(queue, &buffers, flags, wait, event, Some(&queue.device_version()))?;
        Ok(Value::Null)
    })
}
