//! A second handle to an object, and comparing two.

use std::convert::identity;

use clcompat_kit::Refusal;
use ocl::{Buffer, Context, Device, Event, Image, Platform, Program, Queue, Sampler, core};

use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] =
    &[("duplicate", &["default", "assign"], duplicate), ("same_object", &["default", "negated"], compare)];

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
    clone_as!(core::Mem);
    Err(Refusal::wrapper_lacks("this object cannot be cloned").into())
}

fn compare(r: &Request) -> Reply {
    let (left, right) = (r.any("left")?, r.any("right")?);
    macro_rules! compare_as {
        ($($kind:ty => $compared:expr),*) => {
            $(if let (Some(left), Some(right)) = (left.downcast_ref::<$kind>(), right.downcast_ref::<$kind>()) {
                let (left, right) = ($compared(left), $compared(right));
                return Ok(if r.form() == "negated" { !left.ne(right) } else { left.eq(right) }.into());
            })*
        };
    }
    compare_as!(Platform => Platform::as_core, Device => identity, Context => Context::as_core, Event => identity);
    Err(Refusal::wrapper_lacks("these objects cannot be compared").into())
}
