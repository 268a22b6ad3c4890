//! Runs own checks, which start with `use crate::*;`. They share one context and queue.

use std::sync::OnceLock;

pub use clcompat_kit::{check, checking::*};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::error_codes::ClError;
use opencl3::platform::{Platform, get_platforms};

pub fn platform() -> Outcome<Platform> {
    Ok(get_platforms()?[place().0])
}

pub fn device() -> Outcome<Device> {
    Ok(Device::new(platform()?.get_devices(CL_DEVICE_TYPE_ALL)?[place().1]))
}

pub fn context() -> Outcome<&'static Context> {
    static CONTEXT: OnceLock<Context> = OnceLock::new();
    shared(&CONTEXT, || Ok(Context::from_device(&device()?)?))
}

/// Only the 1.x call works on every version.
#[allow(deprecated)]
pub fn queue() -> Outcome<&'static CommandQueue> {
    static QUEUE: OnceLock<CommandQueue> = OnceLock::new();
    shared(&QUEUE, || Ok(CommandQueue::create_default(context()?, 0)?))
}

fn main() -> std::io::Result<()> {
    serve("opencl3", |error| error.downcast_ref().map(|ClError(code)| *code))
}
