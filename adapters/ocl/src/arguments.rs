//! A kernel's arguments, as the Rust types that the crate checks against its parameters.

use std::any::Any;
use std::rc::Rc;

use clcompat_kit::{Refusal, host};
use ocl::builders::KernelBuilder;
use ocl::core::ArgVal;
use ocl::prm::{Float3, Float4, Int2};
use ocl::{Buffer, Image, Kernel, OclPrm, Sampler};

use crate::buffers::buffer_of;
use crate::{Reply, Request};

/// The crate has two ways to set an argument: by index on the kernel, and in turn on its builder.
pub trait Slot<'a> {
    fn value<T: OclPrm>(&mut self, value: T) -> Reply<()>;
    fn buffer<T: OclPrm>(&mut self, buffer: Option<&'a Buffer<T>>) -> Reply<()>;
    fn image(&mut self, image: &'a Image<u8>) -> Reply<()>;
    fn sampler(&mut self, sampler: &'a Sampler) -> Reply<()>;
    fn local(&mut self, size: usize) -> Reply<()>;
}

impl<'a> Slot<'a> for (&Kernel, u32) {
    fn value<T: OclPrm>(&mut self, value: T) -> Reply<()> {
        Ok(self.0.set_arg(self.1, value)?)
    }

    fn buffer<T: OclPrm>(&mut self, buffer: Option<&'a Buffer<T>>) -> Reply<()> {
        Ok(self.0.set_arg(self.1, buffer)?)
    }

    fn image(&mut self, image: &'a Image<u8>) -> Reply<()> {
        Ok(self.0.set_arg(self.1, image)?)
    }

    fn sampler(&mut self, sampler: &'a Sampler) -> Reply<()> {
        Ok(self.0.set_arg_sampler_named(self.1, Some(sampler))?)
    }

    /// A built kernel has no other method for local memory.
    fn local(&mut self, size: usize) -> Reply<()> {
        Ok(unsafe { self.0.set_arg_unchecked(self.1, ArgVal::local::<u8>(&size)) }?)
    }
}

impl<'a> Slot<'a> for KernelBuilder<'a> {
    fn value<T: OclPrm>(&mut self, value: T) -> Reply<()> {
        self.arg(value);
        Ok(())
    }

    fn buffer<T: OclPrm>(&mut self, buffer: Option<&'a Buffer<T>>) -> Reply<()> {
        self.arg(buffer);
        Ok(())
    }

    fn image(&mut self, image: &'a Image<u8>) -> Reply<()> {
        self.arg(image);
        Ok(())
    }

    fn sampler(&mut self, sampler: &'a Sampler) -> Reply<()> {
        self.arg_sampler(sampler);
        Ok(())
    }

    fn local(&mut self, size: usize) -> Reply<()> {
        self.arg_local::<u8>(size);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Structure<const SIZE: usize>([u8; SIZE]);

impl<const SIZE: usize> Default for Structure<SIZE> {
    fn default() -> Self {
        Self([0; SIZE])
    }
}

unsafe impl<const SIZE: usize> OclPrm for Structure<SIZE> {}

/// Evaluates `$then` with `$kind` as the Rust type of an OpenCL C type's name, or `$other` for any other name.
macro_rules! with_type {
    ($name:expr, |$kind:ident| $then:expr, $other:expr) => {
        with_type!($name, $kind, $then, $other, "char" i8, "uchar" u8, "short" i16, "ushort" u16, "int" i32,
            "uint" u32, "long" i64, "ulong" u64, "float" f32, "double" f64, "int2" Int2, "float3" Float3,
            "float4" Float4)
    };
    ($name:expr, $kind:ident, $then:expr, $other:expr, $($known:literal $rust:ty),*) => {
        match $name {
            $($known => {
                type $kind = $rust;
                $then
            })*
            _ => $other,
        }
    };
}

pub enum Argument {
    Value { type_name: String, bytes: Vec<u8> },
    Buffer { element: String, object: Option<Rc<dyn Any>> },
    Image(Rc<Image<u8>>),
    Sampler(Rc<Sampler>),
    Local(usize),
}

impl Argument {
    /// The suite's buffers have no element type, so each gets the one that its parameter points to.
    pub fn new(r: Request, parameter: &str) -> Reply<Self> {
        Ok(if r.has("value") {
            Self::Value { type_name: r.get("type")?, bytes: r.bytes("value")? }
        } else if r.has("local") {
            Self::Local(r.get("local")?)
        } else if r.has("sampler") {
            Self::Sampler(r.object("sampler")?)
        } else if r.has("image") {
            Self::Image(r.object("image")?)
        } else {
            let element = parameter.trim_end_matches(|letter: char| !letter.is_alphabetic()).into();
            Self::Buffer { element, object: r.get::<Option<u64>>("buffer")?.map(|_| r.any("buffer")).transpose()? }
        })
    }

    pub fn give_to<'a>(&'a self, slot: &mut impl Slot<'a>) -> Reply<()> {
        match self {
            Self::Value { type_name, bytes } => {
                with_type!(type_name.as_str(), |T| slot.value(host::value::<T>(bytes)?), structure(slot, bytes))
            }
            Self::Buffer { element, object } => with_type!(
                element.as_str(),
                |T| slot.buffer(object.as_ref().map(buffer_of::<T>).transpose()?),
                slot.buffer(object.as_ref().map(buffer_of::<u8>).transpose()?)
            ),
            Self::Image(image) => slot.image(image),
            Self::Sampler(sampler) => slot.sampler(sampler),
            Self::Local(size) => slot.local(*size),
        }
    }
}

/// The crate takes a value's size from its type.
fn structure<'a>(slot: &mut impl Slot<'a>, bytes: &[u8]) -> Reply<()> {
    match bytes.len() {
        12 => slot.value(host::value::<Structure<12>>(bytes)?),
        200 => slot.value(host::value::<Structure<200>>(bytes)?),
        _ => Err(Refusal::adapter_lacks("no structure of this size").into()),
    }
}
