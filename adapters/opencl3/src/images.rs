//! Images and samplers.

use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use clcompat_kit::{DEFAULT, host, json};
use opencl3::memory::{CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D, ClMem, Image, Sampler};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use crate::buffers::{buffer, host_pointer, triple};
use crate::devices::{context, queue};
use crate::events::wait_list;
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[
    ("list_image_formats", DEFAULT, list_formats),
    ("create_image", DEFAULT, create),
    ("write_image", DEFAULT, |r| transfer(r, true)),
    ("read_image", DEFAULT, |r| transfer(r, false)),
    ("copy_image", DEFAULT, copy),
    ("copy_buffer_to_image", DEFAULT, copy_from_buffer),
    ("fill_image", DEFAULT, fill),
    ("create_sampler", DEFAULT, create_sampler),
];

/// A borrowed view that can be passed as `&mut`. The stored object stays the owner.
fn image(r: &Request, key: &str) -> Reply<ManuallyDrop<Image>> {
    Ok(ManuallyDrop::new(Image::new(r.object::<Image>(key)?.get())))
}

fn list_formats(r: &Request) -> Reply {
    let formats = context(r)?.get_supported_image_formats(r.get("flags")?, r.get("image_type")?)?;
    Ok(formats.iter().map(|format| json!([format.image_channel_order, format.image_channel_data_type])).collect())
}

fn create(r: &Request) -> Reply {
    let [image_channel_order, image_channel_data_type] = r.get("format")?;
    let format = cl_image_format { image_channel_order, image_channel_data_type };
    let shape: Vec<usize> = r.get("shape")?;
    let side = |axis: usize| shape.get(axis).copied().unwrap_or(0);
    let description = cl_image_desc {
        image_type: if shape.len() == 3 { CL_MEM_OBJECT_IMAGE3D } else { CL_MEM_OBJECT_IMAGE2D },
        image_width: side(0),
        image_height: side(1),
        image_depth: side(2),
        image_array_size: 0,
        image_row_pitch: r.get("row_pitch")?,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: null_mut(),
    };
    r.keep(unsafe { Image::create(&*context(r)?, r.get("flags")?, &format, &description, host_pointer(r)?) }?)
}

fn transfer(r: &Request, writing: bool) -> Reply {
    let (queue, mut image, mut data, wait) = (queue(r)?, image(r, "image")?, r.bytes("data")?, wait_list(r)?);
    let corners = [triple(r, "origin")?, triple(r, "region")?];
    let [origin, region] = corners.each_ref().map(|numbers| numbers.as_ptr());
    let (pitch, memory) = (r.get("row_pitch")?, data.as_mut_ptr().cast());
    if writing {
        return r.keep_event(unsafe {
            queue.enqueue_write_image(&mut image, CL_BLOCKING, origin, region, pitch, 0, memory, &wait)
        }?);
    }
    r.keep_event(unsafe { queue.enqueue_read_image(&image, CL_BLOCKING, origin, region, pitch, 0, memory, &wait) }?)?;
    Ok(host::to_hex(&data))
}

fn copy(r: &Request) -> Reply {
    let (source, mut target) = (image(r, "source")?, image(r, "target")?);
    let corners = [triple(r, "source_origin")?, triple(r, "target_origin")?, triple(r, "region")?];
    let [from, to, region] = corners.each_ref().map(|numbers| numbers.as_ptr());
    r.keep_event(unsafe { queue(r)?.enqueue_copy_image(&source, &mut target, from, to, region, &wait_list(r)?) }?)
}

fn copy_from_buffer(r: &Request) -> Reply {
    let (source, mut target, offset) = (buffer::<u8>(r, "buffer")?, image(r, "image")?, r.get("offset")?);
    let (origin, region, wait) = (triple(r, "origin")?, triple(r, "region")?, wait_list(r)?);
    r.keep_event(unsafe {
        queue(r)?.enqueue_copy_buffer_to_image(&source, &mut target, offset, origin.as_ptr(), region.as_ptr(), &wait)
    }?)
}

fn fill(r: &Request) -> Reply {
    let (mut image, color) = (image(r, "image")?, r.get::<[u32; 4]>("color")?);
    let (origin, region, wait) = (triple(r, "origin")?, triple(r, "region")?, wait_list(r)?);
    r.keep_event(unsafe {
        queue(r)?.enqueue_fill_image(&mut image, color.as_ptr().cast(), origin.as_ptr(), region.as_ptr(), &wait)
    }?)
}

fn create_sampler(r: &Request) -> Reply {
    let normalized = r.get::<bool>("normalized")?.into();
    r.keep(Sampler::create(&*context(r)?, normalized, r.get("addressing")?, r.get("filter")?)?)
}
