//! Platforms, devices, contexts and queues.

use std::any::Any;
use std::ptr::null_mut;
use std::rc::Rc;

use clcompat_kit::{DEFAULT, Refusal};
use opencl3::command_queue::CommandQueue;
use opencl3::context::{Context, context::CL_CONTEXT_PLATFORM};
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, SubDevice, get_all_devices};
use opencl3::platform::{Platform, get_platforms};
use opencl3::types::cl_device_id;

use crate::{Operation, Reply, Request};

const CL_DEVICE_PARTITION_EQUALLY: isize = 0x1086;

pub const OPERATIONS: &[Operation] = &[
    ("list_platforms", DEFAULT, |_| get_platforms()?.iter().map(|platform| Ok(platform.name()?)).collect()),
    ("open_platform", DEFAULT, |r| r.keep_indexed(get_platforms()?)),
    ("list_devices", DEFAULT, |r| names(platform(r)?.get_devices(r.get("type")?)?)),
    ("list_devices", &["all_platforms"], |_| names(get_all_devices(CL_DEVICE_TYPE_ALL)?)),
    ("open_device", DEFAULT, open_device),
    ("create_sub_devices", DEFAULT, create_sub_devices),
    ("create_context", &["default", "from_type"], create_context),
    ("create_queue", &["default", "default_device"], create_queue),
    ("flush", DEFAULT, |r| Ok(queue(r)?.flush()?.into())),
    ("finish", DEFAULT, |r| Ok(queue(r)?.finish()?.into())),
    ("host_timer", DEFAULT, |r| Ok(device(r, "device")?.get_host_timer()?.into())),
    ("unload_compiler", DEFAULT, |r| Ok(unsafe { platform(r)?.unload_compiler() }?.into())),
];

fn platform(r: &Request) -> Reply<Rc<Platform>> {
    r.object("platform")
}

pub fn context(r: &Request) -> Reply<Rc<Context>> {
    r.object("context")
}

pub fn queue(r: &Request) -> Reply<Rc<CommandQueue>> {
    r.object("queue")
}

fn device_id(object: Rc<dyn Any>) -> Reply<cl_device_id> {
    let id = object.downcast_ref().map(Device::id).or(object.downcast_ref().map(SubDevice::id));
    Ok(id.ok_or(Refusal::bad_request("not a device"))?)
}

pub fn device(r: &Request, key: &str) -> Reply<Device> {
    device_id(r.any(key)?).map(Device::new)
}

pub fn device_ids(r: &Request) -> Reply<Vec<cl_device_id>> {
    r.all("devices")?.into_iter().map(device_id).collect()
}

fn names(devices: Vec<cl_device_id>) -> Reply {
    devices.into_iter().map(|id| Ok(Device::new(id).name()?)).collect()
}

fn open_device(r: &Request) -> Reply {
    r.keep_indexed(platform(r)?.get_devices(CL_DEVICE_TYPE_ALL)?.into_iter().map(Device::new))
}

fn create_sub_devices(r: &Request) -> Reply {
    let parts = device(r, "device")?.create_sub_devices(&[CL_DEVICE_PARTITION_EQUALLY, r.get("units")?, 0])?;
    let count = parts.len();
    if let Some(first) = parts.into_iter().next() {
        r.keep(first)?;
    }
    Ok(count.into())
}

fn create_context(r: &Request) -> Reply {
    let properties = [CL_CONTEXT_PLATFORM, platform(r)?.id() as isize, 0];
    r.keep(match r.form() {
        "from_type" => Context::from_device_type(r.get("type")?, &properties, None, null_mut())?,
        _ => Context::from_devices(&device_ids(r)?, &properties, None, null_mut())?,
    })
}

/// The crate leaves the choice between the 1.x and the 2.0 call to its user, and only the first works everywhere.
fn create_queue(r: &Request) -> Reply {
    let (context, properties) = (context(r)?, r.get("properties")?);
    r.keep(match r.form() {
        "default_device" => CommandQueue::create_default(&context, properties)?,
        _ => unsafe { CommandQueue::create(&context, device(r, "device")?.id(), properties) }?,
    })
}
