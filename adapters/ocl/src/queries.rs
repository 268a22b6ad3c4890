//! Info queries. The crate answers with enumerations, whose contents are written here as the protocol asks.

use std::ffi::c_void;

use clcompat_kit::{DEFAULT, Refusal, json};
use ocl::core::{self, *};

use crate::buffers::buffer_of;
use crate::devices::device;
use crate::images::format_numbers;
use crate::kernels::Stored;
use crate::{Operation, Reply, Request, enumerator};

pub const OPERATIONS: &[Operation] = &[("get_info", DEFAULT, get_info)];

fn get_info(r: &Request) -> Reply {
    macro_rules! ask {
        ($kind:ty, $method:ident $(, $argument:expr)?) => {
            r.object::<$kind>("object")?.$method($($argument,)? enumerator(r, "code")?)?.answer(r)
        };
    }
    let kernel = || r.object::<Stored>("object");
    match r.get::<String>("function")?.as_str() {
        "clGetPlatformInfo" => ask!(ocl::Platform, info),
        "clGetDeviceInfo" => ask!(ocl::Device, info),
        "clGetContextInfo" => ask!(ocl::Context, info),
        "clGetCommandQueueInfo" => ask!(ocl::Queue, info),
        "clGetMemObjectInfo" => memory_info(r),
        "clGetImageInfo" => ask!(ocl::Image<u8>, info),
        "clGetSamplerInfo" => ask!(ocl::Sampler, info),
        "clGetProgramInfo" => ask!(ocl::Program, info),
        "clGetProgramBuildInfo" => ask!(ocl::Program, build_info, device(r)?),
        "clGetKernelInfo" => kernel()?.kernel.info(enumerator(r, "code")?)?.answer(r),
        "clGetKernelArgInfo" => kernel()?.kernel.arg_info(r.get("index")?, enumerator(r, "code")?)?.answer(r),
        "clGetKernelWorkGroupInfo" => work_group_info(r, &kernel()?.kernel),
        "clGetEventInfo" => ask!(ocl::Event, info),
        "clGetEventProfilingInfo" => ask!(ocl::Event, profiling_info),
        _ => Err(Refusal::wrapper_lacks("no such kind of object").into()),
    }
}

fn memory_info(r: &Request) -> Reply {
    let (object, query) = (r.any("object")?, enumerator(r, "code")?);
    if let Some(image) = object.downcast_ref::<ocl::Image<u8>>() {
        image.mem_info(query)?.answer(r)
    } else if let Some(queried) = object.downcast_ref::<Mem>() {
        core::get_mem_object_info(queried, query)?.answer(r)
    } else {
        buffer_of::<u8>(&object)?.mem_info(query)?.answer(r)
    }
}

/// Some of the driver's refusals come back as values of their own.
fn work_group_info(r: &Request, kernel: &ocl::Kernel) -> Reply {
    match kernel.wg_info(device(r)?, enumerator(r, "code")?)? {
        KernelWorkGroupInfoResult::Unavailable(status) => {
            Err(Refusal::failure("status", "", Some(status as i32)).into())
        }
        KernelWorkGroupInfoResult::CustomBuiltinOnly => Err(Refusal::wrapper_lacks("only for built-in kernels").into()),
        result => result.answer(r),
    }
}

trait Answer {
    /// An object also keeps itself, if the request asks for that.
    fn answer(self, r: &Request) -> Reply;
}

macro_rules! values {
    ($($($kind:ty),+ => |$value:ident| $json:expr;)*) => {
        $($(impl Answer for $kind {
            fn answer(self, _: &Request) -> Reply {
                let $value = self;
                Ok(json!($json))
            }
        })+)*
    };
}

values! {
    bool, u32, u64, usize, String, [usize; 3], Vec<usize>, Vec<Vec<u8>> => |value| value;
    DeviceType, DeviceFpConfig, DeviceExecCapabilities, CommandQueueProperties, DeviceAffinityDomain, MemFlags,
        ProgramBinaryType, KernelArgTypeQualifier => |flags| flags.bits();
    DeviceMemCacheType, DeviceLocalMemType, MemObjectType, AddressingMode, FilterMode, ProgramBuildStatus,
        KernelArgAddressQualifier, KernelArgAccessQualifier, CommandType, CommandExecutionStatus => |enumerator|
        enumerator as i64;
    Vec<DevicePartitionProperty> => |list| list.into_iter().map(|each| each as i64).collect::<Vec<_>>();
    OpenclVersion => |version| version.to_string();
    ContextProperties => |properties| properties.to_raw();
    ImageFormatParseResult => |format| format_numbers(&format);
    (*mut c_void, Option<usize>) => |pointer| pointer.0.addr() + pointer.1.unwrap_or(0);
}

macro_rules! objects {
    ($($kind:ty: $address:ident => $kept:expr;)*) => {
        $(impl Answer for $kind {
            fn answer(self, r: &Request) -> Reply {
                let address = self.$address().addr();
                if r.has("id") {
                    r.keep($kept(self))?;
                }
                Ok(address.into())
            }
        })*
    };
}

objects! {
    PlatformId: as_ptr => ocl::Platform::new;
    DeviceId: as_raw => ocl::Device::from;
    Context: as_ptr => ocl::Context::from;
    Program: as_ptr => ocl::Program::from;
    Mem: as_ptr => std::convert::identity;
}

impl Answer for CommandQueue {
    fn answer(self, r: &Request) -> Reply {
        if r.has("id") {
            return Err(Refusal::wrapper_lacks("a queried CommandQueue is no Queue").into());
        }
        Ok(self.as_ptr().addr().into())
    }
}

impl Answer for Vec<DeviceId> {
    fn answer(self, r: &Request) -> Reply {
        self.first().map(|first| first.answer(r)).transpose()?;
        Ok(self.iter().map(|device| device.as_raw().addr()).collect())
    }
}

impl<T: Answer> Answer for Option<T> {
    fn answer(self, r: &Request) -> Reply {
        self.map_or(Ok(0.into()), |value| value.answer(r))
    }
}

macro_rules! results {
    ($($kind:ident: $($variant:ident)*;)*) => {
        $(impl Answer for $kind {
            fn answer(self, r: &Request) -> Reply {
                $(if let Self::$variant(value) = self {
                    return value.answer(r);
                })*
                Ok(self.to_string().into())
            }
        })*
    };
}

results! {
    PlatformInfoResult: Profile Version Name Vendor Extensions;
    DeviceInfoResult: Type VendorId MaxComputeUnits MaxWorkItemDimensions MaxWorkGroupSize MaxWorkItemSizes
        PreferredVectorWidthChar PreferredVectorWidthShort PreferredVectorWidthInt PreferredVectorWidthLong
        PreferredVectorWidthFloat PreferredVectorWidthDouble MaxClockFrequency AddressBits MaxReadImageArgs
        MaxWriteImageArgs MaxMemAllocSize Image2dMaxWidth Image2dMaxHeight Image3dMaxWidth Image3dMaxHeight
        Image3dMaxDepth ImageSupport MaxParameterSize MaxSamplers MemBaseAddrAlign MinDataTypeAlignSize SingleFpConfig
        GlobalMemCacheType GlobalMemCachelineSize GlobalMemCacheSize GlobalMemSize MaxConstantBufferSize MaxConstantArgs
        LocalMemType LocalMemSize ErrorCorrectionSupport ProfilingTimerResolution EndianLittle Available
        CompilerAvailable ExecutionCapabilities QueueProperties Name Vendor DriverVersion Profile Version Extensions
        Platform DoubleFpConfig HalfFpConfig PreferredVectorWidthHalf HostUnifiedMemory NativeVectorWidthChar
        NativeVectorWidthShort NativeVectorWidthInt NativeVectorWidthLong NativeVectorWidthFloat NativeVectorWidthDouble
        NativeVectorWidthHalf OpenclCVersion LinkerAvailable BuiltInKernels ImageMaxBufferSize ImageMaxArraySize
        ParentDevice PartitionMaxSubDevices PartitionProperties PartitionAffinityDomain PartitionType ReferenceCount
        PreferredInteropUserSync PrintfBufferSize ImagePitchAlignment ImageBaseAddressAlignment;
    ContextInfoResult: ReferenceCount Devices Properties NumDevices;
    CommandQueueInfoResult: Context Device ReferenceCount Properties;
    MemInfoResult: Type Flags Size HostPtr MapCount ReferenceCount Context AssociatedMemobject Offset;
    ImageInfoResult: Format ElementSize RowPitch SlicePitch Width Height Depth ArraySize Buffer NumMipLevels NumSamples;
    SamplerInfoResult: ReferenceCount Context NormalizedCoords AddressingMode FilterMode;
    ProgramInfoResult: ReferenceCount Context NumDevices Devices Source BinarySizes Binaries NumKernels KernelNames;
    ProgramBuildInfoResult: BuildStatus BuildOptions BuildLog BinaryType;
    KernelInfoResult: FunctionName NumArgs ReferenceCount Context Program Attributes;
    KernelArgInfoResult: AddressQualifier AccessQualifier TypeName TypeQualifier Name;
    KernelWorkGroupInfoResult: WorkGroupSize CompileWorkGroupSize LocalMemSize PreferredWorkGroupSizeMultiple
        PrivateMemSize GlobalWorkSize;
    EventInfoResult: CommandQueue CommandType ReferenceCount CommandExecutionStatus Context;
    ProfilingInfoResult: Queued Submit Start End;
}
