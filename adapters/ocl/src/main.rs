//! The adapter for the ocl crate. It uses the crate's standard types, and its `core` module for the steps that those
//! do not offer, such as an unbuilt program, a barrier or a migration.

mod arguments;
mod buffers;
mod devices;
mod events;
mod handles;
mod images;
mod kernels;
mod programs;
mod queries;

use clcompat_kit::{Adapter, Refusal};
use num_traits::FromPrimitive;

clcompat_kit::adapter_types!();

impl From<ocl::Error> for Stop {
    fn from(error: ocl::Error) -> Self {
        Self(Refusal::failure("Error", &error, error.api_status().map(|status| status as i32)))
    }
}

impl From<ocl::OclCoreError> for Stop {
    fn from(error: ocl::OclCoreError) -> Self {
        ocl::Error::from(error).into()
    }
}

/// Flags and enumerations are Rust types, which cannot hold every number.
fn expressible<T>(converted: Option<T>) -> Reply<T> {
    Ok(converted.ok_or(Refusal::wrapper_lacks("the crate's type has no such value"))?)
}

fn enumerator<T: FromPrimitive>(r: &Request, key: &str) -> Reply<T> {
    expressible(T::from_i64(r.get(key)?))
}

fn main() -> std::io::Result<()> {
    clcompat_kit::serve(Adapter {
        wrapper: "ocl",
        version: clcompat_kit::locked_version(include_str!("../Cargo.lock"), "ocl"),
        operations: [
            buffers::OPERATIONS,
            devices::OPERATIONS,
            events::OPERATIONS,
            handles::OPERATIONS,
            images::OPERATIONS,
            kernels::OPERATIONS,
            programs::OPERATIONS,
            queries::OPERATIONS,
        ]
        .concat(),
        lacks: &[
            "clone_kernel",
            "compile_header",
            "create_kernels",
            "create_pipe",
            "create_sub_devices",
            "host_timer",
            "on_destruction",
            "reduce",
            "scan",
            "sort",
            "svm_alloc",
            "svm_copy",
            "svm_fill",
            "svm_map",
            "svm_migrate",
            "svm_read",
            "svm_write",
            "transpose",
            "unload_compiler",
            "list_devices/all_platforms",
            "create_queue/default_device",
            "release/explicit",
            "duplicate/move",
            "duplicate/raw",
            "get_info/named",
            "create_buffer/from_host",
            "create_buffer/with_properties",
            "create_sub_buffer/slice",
            "create_sub_buffer/slice_from_end",
            "write_buffer/range",
            "write_buffer/temporary",
            "read_buffer/range",
            "copy_buffer/shorter",
            "fill_buffer/range",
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
        ],
    })
}
