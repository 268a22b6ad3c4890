//! Host memory. `T` is always a number or a vector of numbers, for which any bytes are a value.

use std::alloc::{self, Layout};
use std::slice;

use crate::{Refusal, Value};

const ALIGNMENT: usize = 4096;

/// A size in bytes as a number of `T`.
pub fn count<T>(bytes: usize) -> Result<usize, Refusal> {
    match bytes % size_of::<T>() {
        0 => Ok(bytes / size_of::<T>()),
        _ => Err(Refusal::wrapper_lacks("sizes and offsets are whole elements")),
    }
}

/// An aligned copy that is never freed, since a driver may use it at any later time.
pub fn lasting<T: Copy>(bytes: &[u8]) -> Result<&'static mut [T], Refusal> {
    let length = count::<T>(bytes.len())?;
    let layout = Layout::from_size_align(bytes.len().max(1), ALIGNMENT).map_err(Refusal::bad_request)?;
    // SAFETY: the layout is not empty, and the copy fills all that the slice covers.
    unsafe {
        let start = alloc::alloc(layout);
        if start.is_null() {
            alloc::handle_alloc_error(layout);
        }
        start.copy_from(bytes.as_ptr(), bytes.len());
        Ok(slice::from_raw_parts_mut(start.cast(), length))
    }
}

pub fn value<T: Copy>(bytes: &[u8]) -> Result<T, Refusal> {
    if bytes.len() != size_of::<T>() {
        return Err(Refusal::bad_request("the value does not have the size of its type"));
    }
    // SAFETY: the size was just checked.
    Ok(unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}

pub fn as_bytes<T>(elements: &[T]) -> &[u8] {
    // SAFETY: the same memory, for the same lifetime.
    unsafe { slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

pub fn to_hex<T>(elements: &[T]) -> Value {
    hex::encode(as_bytes(elements)).into()
}

pub fn overwrite<T: Copy>(target: &mut [T], bytes: &[u8]) -> Result<Value, Refusal> {
    if bytes.len() > size_of_val(target) {
        return Err(Refusal::bad_request("more data than mapped memory"));
    }
    // SAFETY: the size was just checked.
    unsafe { target.as_mut_ptr().cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
    Ok(Value::Null)
}
