//! Runs own checks, which start with `use crate::*;`. They share one context and queue.

use std::sync::OnceLock;

pub use clcompat_kit::{check, checking::*};
use ocl::{Context, Device, OclCoreError, Platform, Queue};

pub fn platform() -> Platform {
    Platform::list()[place().0]
}

pub fn device() -> Outcome<Device> {
    Ok(Device::list_all(platform())?[place().1])
}

pub fn context() -> Outcome<&'static Context> {
    static CONTEXT: OnceLock<Context> = OnceLock::new();
    shared(&CONTEXT, || Ok(Context::builder().platform(platform()).devices(device()?).build()?))
}

pub fn queue() -> Outcome<&'static Queue> {
    static QUEUE: OnceLock<Queue> = OnceLock::new();
    shared(&QUEUE, || Ok(Queue::new(context()?, device()?, None)?))
}

fn main() -> std::io::Result<()> {
    serve("ocl", |error| {
        let of_core = || error.downcast_ref().and_then(OclCoreError::api_status);
        error.downcast_ref().and_then(ocl::Error::api_status).or_else(of_core).map(|status| status as i32)
    })
}
