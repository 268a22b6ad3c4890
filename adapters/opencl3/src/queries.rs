//! Info queries, each through the crate's accessor for it.

use std::ffi::c_void;

use clcompat_kit::{DEFAULT, Refusal, json};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::event::{CommandExecutionStatus, Event, EventCommandType};
use opencl3::kernel::Kernel;
use opencl3::memory::{ClMem, Image, Pipe, Sampler};
use opencl3::platform::Platform;
use opencl3::types::{cl_image_format, cl_name_version};

use crate::buffers::buffer;
use crate::devices::device;
use crate::programs::stored;
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[("get_info", DEFAULT, get_info)];

/// What an accessor returns, as the protocol writes it.
trait Answer {
    fn answer(self) -> Reply;
}

macro_rules! answers {
    ($($($kind:ty),+ => |$value:ident| $json:expr;)*) => {
        $($(impl Answer for $kind {
            fn answer(self) -> Reply {
                let $value = self;
                Ok(json!($json))
            }
        })+)*
    };
}

answers! {
    bool, i32, u32, u64, isize, usize, String => |value| value;
    *mut c_void => |handle| handle.addr();
    &[*mut c_void] => |handles| handles.iter().map(|handle| handle.addr()).collect::<Vec<_>>();
    CommandExecutionStatus, EventCommandType => |wrapped| wrapped.0;
    cl_image_format => |format| [format.image_channel_order, format.image_channel_data_type];
    cl_name_version => |entry| (until_nul(&entry.name), entry.version);
}

fn until_nul(name: &[u8]) -> String {
    String::from_utf8_lossy(name.split(|&byte| byte == 0).next().unwrap_or_default()).into()
}

impl<T: Answer> Answer for Vec<T> {
    fn answer(self) -> Reply {
        self.into_iter().map(T::answer).collect()
    }
}

impl<T: Answer> Answer for opencl3::Result<T> {
    fn answer(self) -> Reply {
        self?.answer()
    }
}

fn get_info(r: &Request) -> Reply {
    let name: String = r.get("name")?;
    let names_device = name.ends_with("_DEVICE") || name.ends_with("_DEVICES");
    if r.has("id") && !names_device {
        return Err(Refusal::wrapper_lacks("queries return raw handles, which own nothing").into());
    }
    let value = ask(r, &name)?;
    if r.has("id") {
        let address = value.get(0).unwrap_or(&value).as_u64().unwrap_or(0);
        r.keep(Device::new(address as *mut c_void))?;
    }
    Ok(value)
}

fn ask(r: &Request, name: &str) -> Reply {
    macro_rules! accessors {
        ($($object:expr, $arguments:tt => { $($query:ident:$method:ident)* })*) => {
            match name {
                $($(stringify!($query) => $object.$method $arguments.answer(),)*)*
                _ => Err(Refusal::wrapper_lacks("no accessor for this query").into()),
            }
        };
    }
    accessors! {
        r.object::<Platform>("object")?, () => {
            CL_PLATFORM_PROFILE:profile CL_PLATFORM_VERSION:version CL_PLATFORM_NUMERIC_VERSION:numeric_version
            CL_PLATFORM_NAME:name CL_PLATFORM_VENDOR:vendor CL_PLATFORM_EXTENSIONS:extensions
            CL_PLATFORM_EXTENSIONS_WITH_VERSION:extensions_with_version
            CL_PLATFORM_HOST_TIMER_RESOLUTION:host_timer_resolution
        }
        device(r, "object")?, () => {
            CL_DEVICE_TYPE:dev_type CL_DEVICE_VENDOR_ID:vendor_id CL_DEVICE_MAX_COMPUTE_UNITS:max_compute_units
            CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:max_work_item_dimensions
            CL_DEVICE_MAX_WORK_ITEM_SIZES:max_work_item_sizes CL_DEVICE_MAX_WORK_GROUP_SIZE:max_work_group_size
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:max_preferred_vector_width_char
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:max_preferred_vector_width_short
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:max_preferred_vector_width_int
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:max_preferred_vector_width_long
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:max_preferred_vector_width_float
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:max_preferred_vector_width_double
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:preferred_vector_width_half
            CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:native_vector_width_char
            CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:native_vector_width_short
            CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:native_vector_width_int
            CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:native_vector_width_long
            CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:native_vector_width_float
            CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:native_vector_width_double
            CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:native_vector_width_half
            CL_DEVICE_MAX_CLOCK_FREQUENCY:max_clock_frequency CL_DEVICE_ADDRESS_BITS:address_bits
            CL_DEVICE_MAX_MEM_ALLOC_SIZE:max_mem_alloc_size CL_DEVICE_IMAGE_SUPPORT:image_support
            CL_DEVICE_MAX_READ_IMAGE_ARGS:max_read_image_args CL_DEVICE_MAX_WRITE_IMAGE_ARGS:max_write_image_args
            CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:max_read_write_image_args CL_DEVICE_IL_VERSION:il_version
            CL_DEVICE_ILS_WITH_VERSION:ils_with_version CL_DEVICE_IMAGE2D_MAX_WIDTH:image2d_max_width
            CL_DEVICE_IMAGE2D_MAX_HEIGHT:image2d_max_height CL_DEVICE_IMAGE3D_MAX_WIDTH:image3d_max_width
            CL_DEVICE_IMAGE3D_MAX_HEIGHT:image3d_max_height CL_DEVICE_IMAGE3D_MAX_DEPTH:image3d_max_depth
            CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:image_max_buffer_size CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:image_max_array_size
            CL_DEVICE_MAX_SAMPLERS:max_device_samples CL_DEVICE_IMAGE_PITCH_ALIGNMENT:image_pitch_alignment
            CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:image_base_address_alignment CL_DEVICE_MAX_PIPE_ARGS:max_pipe_args
            CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:pipe_max_active_reservations
            CL_DEVICE_PIPE_MAX_PACKET_SIZE:pipe_max_packet_size CL_DEVICE_MAX_PARAMETER_SIZE:max_parameter_size
            CL_DEVICE_MEM_BASE_ADDR_ALIGN:mem_base_addr_align
            CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:min_data_type_align_size CL_DEVICE_SINGLE_FP_CONFIG:single_fp_config
            CL_DEVICE_DOUBLE_FP_CONFIG:double_fp_config CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:global_mem_cache_type
            CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:global_mem_cacheline_size
            CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:global_mem_cache_size CL_DEVICE_GLOBAL_MEM_SIZE:global_mem_size
            CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:max_constant_buffer_size CL_DEVICE_MAX_CONSTANT_ARGS:max_constant_args
            CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:max_global_variable_size
            CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:global_variable_preferred_total_size
            CL_DEVICE_LOCAL_MEM_TYPE:local_mem_type CL_DEVICE_LOCAL_MEM_SIZE:local_mem_size
            CL_DEVICE_ERROR_CORRECTION_SUPPORT:error_correction_support
            CL_DEVICE_HOST_UNIFIED_MEMORY:host_unified_memory
            CL_DEVICE_PROFILING_TIMER_RESOLUTION:profiling_timer_resolution CL_DEVICE_ENDIAN_LITTLE:endian_little
            CL_DEVICE_AVAILABLE:available CL_DEVICE_COMPILER_AVAILABLE:compiler_available
            CL_DEVICE_LINKER_AVAILABLE:linker_available CL_DEVICE_EXECUTION_CAPABILITIES:execution_capabilities
            CL_DEVICE_QUEUE_PROPERTIES:queue_on_host_properties
            CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:queue_on_device_properties
            CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:queue_on_device_preferred_size
            CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:queue_on_device_max_size
            CL_DEVICE_MAX_ON_DEVICE_QUEUES:max_on_device_queues CL_DEVICE_MAX_ON_DEVICE_EVENTS:max_on_device_events
            CL_DEVICE_BUILT_IN_KERNELS:built_in_kernels
            CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:built_in_kernels_with_version CL_DEVICE_PLATFORM:platform
            CL_DEVICE_NAME:name CL_DEVICE_VENDOR:vendor CL_DRIVER_VERSION:driver_version CL_DEVICE_PROFILE:profile
            CL_DEVICE_VERSION:version CL_DEVICE_NUMERIC_VERSION:numeric_version
            CL_DEVICE_OPENCL_C_VERSION:opencl_c_version CL_DEVICE_OPENCL_C_ALL_VERSIONS:opencl_c_all_versions
            CL_DEVICE_OPENCL_C_FEATURES:opencl_c_features CL_DEVICE_EXTENSIONS:extensions
            CL_DEVICE_EXTENSIONS_WITH_VERSION:extensions_with_version CL_DEVICE_PRINTF_BUFFER_SIZE:printf_buffer_size
            CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:preferred_interop_user_sync CL_DEVICE_PARENT_DEVICE:parent_device
            CL_DEVICE_PARTITION_MAX_SUB_DEVICES:partition_max_sub_devices
            CL_DEVICE_PARTITION_PROPERTIES:partition_properties
            CL_DEVICE_PARTITION_AFFINITY_DOMAIN:partition_affinity_domain CL_DEVICE_PARTITION_TYPE:partition_type
            CL_DEVICE_REFERENCE_COUNT:reference_count CL_DEVICE_SVM_CAPABILITIES:svm_capabilities
            CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:preferred_platform_atomic_alignment
            CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:preferred_global_atomic_alignment
            CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:preferred_local_atomic_alignment
            CL_DEVICE_MAX_NUM_SUB_GROUPS:max_num_sub_groups
            CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:sub_group_independent_forward_progress
            CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:atomic_memory_capabilities
            CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:atomic_fence_capabilities
            CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:non_uniform_work_group_support
            CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:work_group_collective_functions_support
            CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:generic_address_space_support
            CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:device_enqueue_capabilities CL_DEVICE_PIPE_SUPPORT:pipe_support
            CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:preferred_work_group_size_multiple
            CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:latest_conformance_version_passed
        }
        r.object::<Context>("object")?, () => {
            CL_CONTEXT_REFERENCE_COUNT:reference_count CL_CONTEXT_NUM_DEVICES:num_devices CL_CONTEXT_DEVICES:devices
            CL_CONTEXT_PROPERTIES:properties
        }
        r.object::<CommandQueue>("object")?, () => {
            CL_QUEUE_CONTEXT:context CL_QUEUE_DEVICE:device CL_QUEUE_REFERENCE_COUNT:reference_count
            CL_QUEUE_PROPERTIES:properties CL_QUEUE_PROPERTIES_ARRAY:properties_array CL_QUEUE_SIZE:size
            CL_QUEUE_DEVICE_DEFAULT:device_default
        }
        buffer::<u8>(r, "object")?, () => {
            CL_MEM_TYPE:mem_type CL_MEM_FLAGS:flags CL_MEM_SIZE:size CL_MEM_HOST_PTR:host_ptr CL_MEM_MAP_COUNT:map_count
            CL_MEM_REFERENCE_COUNT:reference_count CL_MEM_CONTEXT:context
            CL_MEM_ASSOCIATED_MEMOBJECT:associated_memobject CL_MEM_OFFSET:offset
            CL_MEM_USES_SVM_POINTER:uses_svm_pointer CL_MEM_PROPERTIES:properties
        }
        r.object::<Image>("object")?, () => {
            CL_IMAGE_FORMAT:format CL_IMAGE_ELEMENT_SIZE:element_size CL_IMAGE_ROW_PITCH:row_pitch
            CL_IMAGE_SLICE_PITCH:slice_pitch CL_IMAGE_WIDTH:width CL_IMAGE_HEIGHT:height CL_IMAGE_DEPTH:depth
            CL_IMAGE_ARRAY_SIZE:array_size CL_IMAGE_BUFFER:buffer CL_IMAGE_NUM_MIP_LEVELS:num_mip_levels
            CL_IMAGE_NUM_SAMPLES:num_samples
        }
        r.object::<Pipe>("object")?, () => {
            CL_PIPE_PACKET_SIZE:pipe_packet_size CL_PIPE_MAX_PACKETS:pipe_max_packets CL_PIPE_PROPERTIES:pipe_properties
        }
        r.object::<Sampler>("object")?, () => {
            CL_SAMPLER_REFERENCE_COUNT:reference_count CL_SAMPLER_CONTEXT:context
            CL_SAMPLER_NORMALIZED_COORDS:normalized_coords CL_SAMPLER_ADDRESSING_MODE:addressing_mode
            CL_SAMPLER_FILTER_MODE:filter_mode CL_SAMPLER_PROPERTIES:sampler_properties
        }
        stored(r, "object")?.program.borrow(), () => {
            CL_PROGRAM_REFERENCE_COUNT:get_reference_count CL_PROGRAM_CONTEXT:get_context
            CL_PROGRAM_NUM_DEVICES:get_num_devices CL_PROGRAM_DEVICES:get_devices CL_PROGRAM_SOURCE:get_source
            CL_PROGRAM_BINARY_SIZES:get_binary_sizes CL_PROGRAM_NUM_KERNELS:get_num_kernels
            CL_PROGRAM_KERNEL_NAMES:get_kernel_names
            CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:get_program_scope_global_ctors_present
            CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:get_program_scope_global_dtors_present
        }
        stored(r, "object")?.program.borrow(), (device(r, "device")?.id()) => {
            CL_PROGRAM_BUILD_STATUS:get_build_status CL_PROGRAM_BUILD_OPTIONS:get_build_options
            CL_PROGRAM_BUILD_LOG:get_build_log CL_PROGRAM_BINARY_TYPE:get_build_binary_type
            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:get_build_global_variable_total_size
        }
        r.object::<Kernel>("object")?, () => {
            CL_KERNEL_FUNCTION_NAME:function_name CL_KERNEL_NUM_ARGS:num_args CL_KERNEL_REFERENCE_COUNT:reference_count
            CL_KERNEL_CONTEXT:context CL_KERNEL_PROGRAM:program CL_KERNEL_ATTRIBUTES:attributes
        }
        r.object::<Kernel>("object")?, (r.get("index")?) => {
            CL_KERNEL_ARG_ADDRESS_QUALIFIER:get_arg_address_qualifier
            CL_KERNEL_ARG_ACCESS_QUALIFIER:get_arg_access_qualifier CL_KERNEL_ARG_TYPE_NAME:get_arg_type_name
            CL_KERNEL_ARG_TYPE_QUALIFIER:get_arg_type_qualifier CL_KERNEL_ARG_NAME:get_arg_name
        }
        r.object::<Kernel>("object")?, (device(r, "device")?.id()) => {
            CL_KERNEL_WORK_GROUP_SIZE:get_work_group_size CL_KERNEL_COMPILE_WORK_GROUP_SIZE:get_compile_work_group_size
            CL_KERNEL_LOCAL_MEM_SIZE:get_local_mem_size
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:get_work_group_size_multiple
            CL_KERNEL_PRIVATE_MEM_SIZE:get_private_mem_size
        }
        r.object::<Event>("object")?, () => {
            CL_EVENT_COMMAND_QUEUE:command_queue CL_EVENT_CONTEXT:context CL_EVENT_COMMAND_TYPE:command_type
            CL_EVENT_COMMAND_EXECUTION_STATUS:command_execution_status CL_EVENT_REFERENCE_COUNT:reference_count
        }
        r.object::<Event>("object")?, () => {
            CL_PROFILING_COMMAND_QUEUED:profiling_command_queued CL_PROFILING_COMMAND_SUBMIT:profiling_command_submit
            CL_PROFILING_COMMAND_START:profiling_command_start CL_PROFILING_COMMAND_END:profiling_command_end
            CL_PROFILING_COMMAND_COMPLETE:profiling_command_complete
        }
    }
}
