//! A second handle to an object.

use clcompat_kit::Refusal;
use ocl::{Buffer, Context, Device, Event, Image, Platform, Program, Queue, Sampler, core};

use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[("duplicate", &["default", "assign"], duplicate)];

fn duplicate(r: &Request) -> Reply {
    let original = r.any("object")?;
    macro_rules! clone_as {
        ($($kind:ty),*) => {
            $(if let Some(object) = original.downcast_ref::<$kind>() {
                return r.keep(Clone::clone(object));
            })*
        };
    }
    clone_as!(Platform, Device, Context, Queue, Buffer<u8>, Buffer<i32>, Image<u8>, Sampler, Program, Event);
    clone_as!(core::Kernel, core::Mem);
    Err(Refusal::wrapper_lacks("this object cannot be cloned").into())
}
