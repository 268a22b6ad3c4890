//! Images and samplers.

use std::rc::Rc;

use clcompat_kit::{DEFAULT, Refusal, Value, host, json};
use num_traits::FromPrimitive;
use ocl::builders::ImageFormat;
use ocl::enums::MemObjectType;
use ocl::prm::Uint4;
use ocl::{Image, MemFlags, Sampler, core};

use crate::buffers::{buffer_of, flags, host_slice};
use crate::devices::context;
use crate::events::{command, placed};
use crate::{Operation, Reply, Request, enumerator, expressible};

pub const OPERATIONS: &[Operation] = &[
    ("list_image_formats", DEFAULT, list_formats),
    ("create_image", DEFAULT, create),
    ("write_image", DEFAULT, write),
    ("read_image", DEFAULT, read),
    ("copy_image", DEFAULT, copy),
    ("copy_buffer_to_image", DEFAULT, copy_from_buffer),
    ("fill_image", DEFAULT, fill),
    ("create_sampler", DEFAULT, create_sampler),
];

/// A format that the crate cannot name comes back as an error in the list, and is written as zeros.
pub fn format_numbers(format: &core::ImageFormatParseResult) -> Value {
    json!(format.as_ref().map_or([0, 0], |format| [format.channel_order as u32, format.channel_data_type as u32]))
}

fn triple(r: &Request, key: &str) -> Reply<[usize; 3]> {
    r.get(key)
}

fn list_formats(r: &Request) -> Reply {
    let formats = Image::<u8>::supported_formats(&*context(r)?, flags(r)?, enumerator(r, "image_type")?)?;
    Ok(formats.iter().map(format_numbers).collect())
}

fn create(r: &Request) -> Reply {
    let [order, data_type] = r.get("format")?;
    let format = ImageFormat::new(
        expressible(FromPrimitive::from_u32(order))?,
        expressible(FromPrimitive::from_u32(data_type))?,
    );
    let shape: Vec<usize> = r.get("shape")?;
    let side = |axis: usize| shape.get(axis).copied().unwrap_or(1);
    let kind = if shape.len() == 3 { MemObjectType::Image3d } else { MemObjectType::Image2d };
    let (context, flags, data) = (context(r)?, flags(r)?, host_slice::<u8>(r)?);
    let host_flags = flags & (MemFlags::USE_HOST_PTR | MemFlags::COPY_HOST_PTR);
    let builder = Image::<u8>::builder().context(&context).flags(flags - host_flags).image_format(format);
    let builder = builder.image_type(kind).dims((side(0), side(1), side(2))).row_pitch_bytes(r.get("row_pitch")?);
    r.keep(match (host_flags, data) {
        (MemFlags::USE_HOST_PTR, Some(data)) => unsafe { builder.use_host_slice(data) }.build()?,
        (MemFlags::COPY_HOST_PTR, Some(data)) => builder.copy_host_slice(data).build()?,
        (_, None) if host_flags.is_empty() => builder.build()?,
        _ => return Err(Refusal::wrapper_lacks("the builder works out the flags for host memory itself").into()),
    })
}

fn transfer(r: &Request, transfer: ocl::builders::ImageCmd<u8>) -> Reply {
    let transfer = transfer.origin(triple(r, "origin")?).region(triple(r, "region")?);
    let transfer = unsafe { transfer.pitch_bytes(r.get("row_pitch")?, 0) };
    command(r, |queue, wait, event| Ok(placed!(transfer, queue, wait, event).enq()?.into()))
}

fn write(r: &Request) -> Reply {
    transfer(r, r.object::<Image<u8>>("image")?.write(&r.bytes("data")?))
}

fn read(r: &Request) -> Reply {
    let mut data = r.bytes("data")?;
    transfer(r, r.object::<Image<u8>>("image")?.read(&mut data))?;
    Ok(host::to_hex(&data))
}

fn copy(r: &Request) -> Reply {
    let (source, target) = (r.object::<Image<u8>>("source")?, r.object::<Image<u8>>("target")?);
    command(r, |queue, wait, event| {
        let copy = source.cmd().copy(&target, triple(r, "target_origin")?).origin(triple(r, "source_origin")?);
        Ok(placed!(copy.region(triple(r, "region")?), queue, wait, event).enq()?.into())
    })
}

fn copy_from_buffer(r: &Request) -> Reply {
    let (buffer, image) = (r.any("buffer")?, r.object::<Image<u8>>("image")?);
    command(r, |queue, wait, event| {
        let copy = buffer_of::<u8>(&buffer)?.cmd().copy_to_image(&image, triple(r, "origin")?, triple(r, "region")?);
        Ok(placed!(copy.offset(r.get("offset")?), queue, wait, event).enq()?.into())
    })
}

/// A fill takes one element, so the colour decides the image's type.
fn fill(r: &Request) -> Reply {
    let (image, color) = (r.object::<Image<u8>>("image")?, Uint4::from(r.get::<[u32; 4]>("color")?));
    // SAFETY: an Image has its element type only as a marker.
    let image = unsafe { &*Rc::as_ptr(&image).cast::<Image<Uint4>>() };
    command(r, |queue, wait, event| {
        let fill = image.cmd().fill(color).origin(triple(r, "origin")?).region(triple(r, "region")?);
        Ok(placed!(fill, queue, wait, event).enq()?.into())
    })
}

fn create_sampler(r: &Request) -> Reply {
    r.keep(Sampler::new(&*context(r)?, r.get("normalized")?, enumerator(r, "addressing")?, enumerator(r, "filter")?)?)
}
