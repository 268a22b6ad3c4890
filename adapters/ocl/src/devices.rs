//! Platforms, devices, contexts and queues.

use std::rc::Rc;

use clcompat_kit::DEFAULT;
use ocl::{CommandQueueProperties, Context, Device, DeviceType, Platform, Queue};

use crate::{Operation, Reply, Request, expressible};

pub const OPERATIONS: &[Operation] = &[
    ("list_platforms", DEFAULT, |_| Platform::list().iter().map(|platform| Ok(platform.name()?)).collect()),
    ("open_platform", DEFAULT, |r| r.keep_indexed(Platform::list())),
    ("list_devices", DEFAULT, list_devices),
    ("open_device", DEFAULT, |r| r.keep(Device::list_select(platform(r)?, None, &[r.get("index")?])?[0])),
    ("create_context", DEFAULT, |r| r.keep(Context::builder().platform(platform(r)?).devices(&devices(r)?).build()?)),
    ("create_context", &["from_type"], create_context_from_type),
    ("create_queue", DEFAULT, create_queue),
    ("flush", DEFAULT, |r| Ok(queue(r)?.flush()?.into())),
    ("finish", DEFAULT, |r| Ok(queue(r)?.finish()?.into())),
];

fn platform(r: &Request) -> Reply<Platform> {
    Ok(*r.object("platform")?)
}

pub fn device(r: &Request) -> Reply<Device> {
    Ok(*r.object("device")?)
}

pub fn devices(r: &Request) -> Reply<Vec<Device>> {
    Ok(r.objects("devices")?.iter().map(|device| **device).collect())
}

pub fn context(r: &Request) -> Reply<Rc<Context>> {
    r.object("context")
}

pub fn queue(r: &Request) -> Reply<Rc<Queue>> {
    r.object("queue")
}

fn device_type(r: &Request) -> Reply<DeviceType> {
    expressible(DeviceType::from_bits(r.get("type")?))
}

fn list_devices(r: &Request) -> Reply {
    Device::list(platform(r)?, Some(device_type(r)?))?.iter().map(|device| Ok(device.name()?)).collect()
}

fn create_context_from_type(r: &Request) -> Reply {
    r.keep(Context::builder().platform(platform(r)?).devices(device_type(r)?).build()?)
}

fn create_queue(r: &Request) -> Reply {
    let properties = expressible(CommandQueueProperties::from_bits(r.get("properties")?))?;
    r.keep(Queue::new(&*context(r)?, device(r)?, Some(properties))?)
}
