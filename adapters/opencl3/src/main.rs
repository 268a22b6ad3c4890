//! The adapter for the opencl3 crate. Most of that crate's calls are `unsafe`: the suite keeps their preconditions.

mod buffers;
mod devices;
mod events;
mod images;
mod kernels;
mod programs;
mod queries;
mod svm;

use clcompat_kit::{Adapter, Refusal};
use opencl3::error_codes::ClError;

clcompat_kit::adapter_types!();

impl From<ClError> for Stop {
    fn from(error: ClError) -> Self {
        Self(Refusal::failure("ClError", &error, Some(error.0)))
    }
}

/// From the free functions that opencl3 re-exports.
impl From<i32> for Stop {
    fn from(status: i32) -> Self {
        Self(Refusal::failure("status", "", Some(status)))
    }
}

/// From the calls that create and build a program at once.
impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self(Refusal::failure("String", message, None))
    }
}

fn main() -> std::io::Result<()> {
    clcompat_kit::serve(Adapter {
        wrapper: "opencl3",
        version: clcompat_kit::locked_version(include_str!("../Cargo.lock"), "opencl3"),
        operations: [
            buffers::OPERATIONS,
            devices::OPERATIONS,
            events::OPERATIONS,
            images::OPERATIONS,
            kernels::OPERATIONS,
            programs::OPERATIONS,
            queries::OPERATIONS,
            svm::OPERATIONS,
        ]
        .concat(),
        lacks: &[
            "compile_header",
            "duplicate",
            "reduce",
            "same_object",
            "scan",
            "sort",
            "transpose",
            "release/explicit",
            "get_info/named",
            "create_buffer/from_host",
            "create_sub_buffer/slice",
            "create_sub_buffer/slice_from_end",
            "write_buffer/temporary",
            "copy_buffer/whole",
            "copy_buffer/shorter",
            "map_buffer/typed",
            "build_program/list",
            "build_program/mixed_list",
            "build_program/wrong_type",
            "build_program/uncached",
            "create_built_program/cached",
            "compile_program/list",
            "link_program/pair",
            "create_kernel/member",
            "launch/in_groups",
            "launch/one_dimension",
            "wait/copied_list",
            "svm_alloc/mapped",
        ],
    })
}
