//! Creating, building, compiling and linking programs.

use std::ffi::CString;
use std::rc::Rc;

use clcompat_kit::{DEFAULT, Refusal, host};
use ocl::enums::{ProgramInfo, ProgramInfoResult};
use ocl::{Device, Program, core};

use crate::devices::{context, devices};
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[
    ("create_program", &["default", "pieces"], create),
    ("create_program_with_binary", DEFAULT, create_with_binary),
    ("create_program_with_il", DEFAULT, create_with_il),
    ("build_program", DEFAULT, build),
    ("create_built_program", DEFAULT, create_built),
    ("compile_program", DEFAULT, compile),
    ("link_program", DEFAULT, link),
    ("get_binaries", DEFAULT, get_binaries),
];

const ALL_DEVICES: Option<&[Device]> = None;

pub fn program(r: &Request) -> Reply<Rc<Program>> {
    r.object("program")
}

fn c_string(text: impl Into<Vec<u8>>) -> Reply<CString> {
    Ok(CString::new(text).map_err(|_| Refusal::wrapper_lacks("a CString cannot hold a NUL"))?)
}

fn create(r: &Request) -> Reply {
    let source: String = r.get("source")?;
    let pieces = match r.form() {
        "pieces" => source.split_inclusive('\n').map(c_string).collect::<Reply<_>>()?,
        _ => vec![c_string(source)?],
    };
    r.keep(Program::from(core::create_program_with_source(&*context(r)?, &pieces)?))
}

fn create_with_binary(r: &Request) -> Reply {
    let binaries = r.byte_lists("binaries")?;
    let slices: Vec<_> = binaries.iter().map(Vec::as_slice).collect();
    r.keep(Program::from(core::create_program_with_binary(&*context(r)?, &devices(r)?, &slices)?))
}

fn create_with_il(r: &Request) -> Reply {
    r.keep(Program::from(core::create_program_with_il(context(r)?.as_core(), &r.bytes("il")?, None)?))
}

fn build(r: &Request) -> Reply {
    let devices = r.has("devices").then(|| devices(r)).transpose()?;
    Ok(core::build_program(program(r)?.as_core(), devices.as_deref(), &c_string(r.options()?)?, None, None)?.into())
}

fn create_built(r: &Request) -> Reply {
    r.keep(Program::builder().source(r.get::<String>("source")?).cmplr_opt(r.options()?).build(&*context(r)?)?)
}

fn cores(programs: &[Rc<Program>]) -> Vec<&core::Program> {
    programs.iter().map(|program| program.as_core()).collect()
}

fn compile(r: &Request) -> Reply {
    let (parts, options) = (r.parts("headers")?, c_string(r.options()?)?);
    let headers = parts.iter().map(program).collect::<Reply<Vec<_>>>()?;
    let names = parts.iter().map(|part| c_string(part.get::<String>("name")?)).collect::<Reply<Vec<_>>>()?;
    let program = program(r)?;
    Ok(core::compile_program(&program, ALL_DEVICES, &options, &cores(&headers), &names, None, None, None)?.into())
}

fn link(r: &Request) -> Reply {
    let (context, options, inputs) = (context(r)?, c_string(r.options()?)?, r.objects("programs")?);
    r.keep(Program::from(core::link_program(&*context, ALL_DEVICES, &options, &cores(&inputs), None, None, None)?))
}

fn get_binaries(r: &Request) -> Reply {
    match program(r)?.info(ProgramInfo::Binaries)? {
        ProgramInfoResult::Binaries(binaries) => Ok(binaries.iter().map(|binary| host::to_hex(binary)).collect()),
        other => Ok(other.to_string().into()),
    }
}
