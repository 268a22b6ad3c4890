//! Creating, building, compiling and linking programs.

use std::cell::RefCell;
use std::ffi::CString;
use std::rc::Rc;

use clcompat_kit::{DEFAULT, Refusal, host};
use opencl3::program::Program;
use opencl3::types::cl_device_id;

use crate::devices::{context, device_ids};
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[
    ("create_program", &["default", "pieces"], create),
    ("create_program_with_binary", DEFAULT, create_with_binary),
    ("create_program_with_il", DEFAULT, |r| keep(r, Program::create_from_il(&*context(r)?, &r.bytes("il")?)?)),
    ("build_program", DEFAULT, build),
    ("create_built_program", DEFAULT, create_built),
    ("compile_program", DEFAULT, compile),
    ("link_program", DEFAULT, link),
    ("get_binaries", DEFAULT, get_binaries),
];

pub struct Stored {
    pub program: RefCell<Program>,
    /// Those of its context: the crate's calls always take a list.
    devices: Vec<cl_device_id>,
}

pub fn stored(r: &Request, key: &str) -> Reply<Rc<Stored>> {
    r.object(key)
}

fn keep(r: &Request, program: Program) -> Reply {
    r.keep(Stored { program: program.into(), devices: context(r)?.devices().to_vec() })
}

fn create(r: &Request) -> Reply {
    let (context, source) = (context(r)?, r.get::<String>("source")?);
    let program = match r.form() {
        "pieces" => Program::create_from_sources(&context, &source.split_inclusive('\n').collect::<Vec<_>>())?,
        _ => Program::create_from_source(&context, &source)?,
    };
    keep(r, program)
}

fn create_with_binary(r: &Request) -> Reply {
    let binaries = r.byte_lists("binaries")?;
    let slices: Vec<_> = binaries.iter().map(Vec::as_slice).collect();
    let devices = device_ids(r)?;
    let program = unsafe { Program::create_from_binary(&*context(r)?, &devices, &slices) }?;
    r.keep(Stored { program: program.into(), devices })
}

fn build(r: &Request) -> Reply {
    let stored = stored(r, "program")?;
    let devices = if r.has("devices") { &device_ids(r)? } else { &stored.devices };
    Ok(stored.program.borrow_mut().build(devices, &r.options()?)?.into())
}

fn create_built(r: &Request) -> Reply {
    keep(r, Program::create_and_build_from_source(&*context(r)?, &r.get::<String>("source")?, &r.options()?)?)
}

fn compile(r: &Request) -> Reply {
    let (mut headers, mut names) = (Vec::new(), Vec::new());
    for header in r.parts("headers")? {
        headers.push(stored(&header, "program")?.program.borrow().get());
        names.push(CString::new(header.get::<String>("name")?).map_err(Refusal::bad_request)?);
    }
    let names: Vec<_> = names.iter().map(CString::as_c_str).collect();
    let stored = stored(r, "program")?;
    Ok(stored.program.borrow_mut().compile(&stored.devices, &r.options()?, &headers, &names)?.into())
}

/// Linking is a method that replaces an existing program, so one is made for it to replace.
fn link(r: &Request) -> Reply {
    let context = context(r)?;
    let inputs: Vec<_> = r.objects::<Stored>("programs")?.iter().map(|input| input.program.borrow().get()).collect();
    let mut program = Program::create_from_source(&context, "\n")?;
    unsafe { program.link(context.devices(), &r.options()?, &inputs) }?;
    keep(r, program)
}

fn get_binaries(r: &Request) -> Reply {
    Ok(stored(r, "program")?.program.borrow().get_binaries()?.iter().map(|binary| host::to_hex(binary)).collect())
}
