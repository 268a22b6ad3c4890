//! C callbacks that record their own runs, on whichever thread the driver picks.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Value, json};

static RUNS: Mutex<Vec<Value>> = Mutex::new(Vec::new());

fn runs() -> MutexGuard<'static, Vec<Value>> {
    RUNS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The user data for either callback.
pub fn user_data(tag: usize) -> *mut c_void {
    std::ptr::without_provenance_mut(tag)
}

pub extern "C" fn on_event(_event: *mut c_void, status: i32, tag: *mut c_void) {
    runs().push(json!({"tag": tag.addr(), "status": status}));
}

pub extern "C" fn on_destruction(_memory: *mut c_void, tag: *mut c_void) {
    runs().push(json!({"tag": tag.addr()}));
}

pub(crate) fn take() -> Value {
    std::mem::take(&mut *runs()).into()
}
