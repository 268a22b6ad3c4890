//! What an own check is written with: its device's place, and comparisons that note a difference and go on.

use std::error::Error;
use std::fmt::{self, Debug, Display};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub use inventory::submit;

use crate::{Adapter, DEFAULT, Refusal, Request, Value, json};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Its source file, its name, and its steps.
pub struct Check(pub &'static str, pub &'static str, pub fn() -> Outcome);

inventory::collect!(Check);

/// `check!(HasItsSize { ... });`, where `?` may be used. The list of the same name as the source file names it too.
#[macro_export]
macro_rules! check {
    ($name:ident $steps:block) => {
        $crate::checking::submit!($crate::checking::Check(file!(), stringify!($name), || {
            $steps;
            Ok(())
        }));
    };
}

/// The error of a check for what this version of the wrapper does not have. The test is skipped.
#[derive(Debug)]
pub struct Lacking(pub &'static str);

impl Display for Lacking {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        text.write_str(self.0)
    }
}

impl Error for Lacking {}

struct Running {
    place: (usize, usize),
    point: String,
    compared: usize,
    observations: Vec<Value>,
}

type CodeOf = fn(&(dyn Error + 'static)) -> Option<i32>;

static CODE_OF: OnceLock<CodeOf> = OnceLock::new();
static RUNNING: Mutex<Running> =
    Mutex::new(Running { place: (0, 0), point: String::new(), compared: 0, observations: Vec::new() });

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The indexes of the platform and of the device.
pub fn place() -> (usize, usize) {
    running().place
}

/// The words of the test's point, such as `["int", "4099"]`.
pub fn point() -> Vec<String> {
    running().point.split_terminator('/').map(String::from).collect()
}

/// What all checks share, made at its first use.
pub fn shared<T>(cell: &'static OnceLock<T>, make: impl FnOnce() -> Outcome<T>) -> Outcome<&'static T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

fn note(observation: Option<Value>) {
    let mut running = running();
    running.compared += 1;
    running.observations.extend(observation);
}

fn difference(data: bool, subject: &str, expected: String, got: String, detail: String) -> Value {
    json!({"data": data, "subject": subject, "expected": expected, "got": got, "detail": detail})
}

/// The texts of both values must be the same on every machine.
pub fn expect<T: PartialEq<U> + Debug, U: Debug>(subject: &str, got: T, expected: U) {
    note((got != expected).then(|| difference(false, subject, format!("{expected:?}"), format!("{got:?}"), "".into())));
}

/// For values that differ between machines. `detail` is only shown.
pub fn expect_that(subject: &str, holds: bool, expected: &str, detail: impl Debug) {
    note(
        (!holds).then(|| {
            difference(false, subject, expected.into(), "something that is not".into(), format!("{detail:?}"))
        }),
    );
}

pub fn expect_elements<T: PartialEq + Debug>(subject: &str, got: &[T], expected: &[T]) {
    let elements = |list: &[T]| format!("{} elements", list.len());
    if got.len() != expected.len() {
        return note(Some(difference(true, subject, elements(expected), elements(got), "".into())));
    }
    let wrong: Vec<_> = (0..got.len()).filter(|&at| got[at] != expected[at]).collect();
    note(wrong.first().map(|&at| {
        let share = format!("{:?}, with {} of {} wrong", got[at], wrong.len(), elements(got));
        difference(true, subject, format!("{:?} at element {at}", expected[at]), share, "".into())
    }));
}

/// Of the calls of this name in the whole check, the last has this argument. clcompat's layer sees to that.
pub fn expect_sent(call: &str, argument: &str, value: u64) {
    note(Some(json!({"call": call, "argument": argument, "value": value})));
}

/// During this check, the driver gets exactly so many.
pub fn expect_calls(call: &str, count: usize) {
    note(Some(json!({"call": call, "count": count})));
}

fn run_check(r: &Request<Refusal>) -> Result<Value, Refusal> {
    let (file, name): (String, String) = (r.get("file")?, r.get("check")?);
    let Check(_, _, steps) = (inventory::iter::<Check>.into_iter())
        .find(|Check(path, its, _)| *its == name && Path::new(path).file_stem() == Some(file.as_ref()))
        .ok_or_else(|| Refusal::bad_request(format!("{file}.rs has no check!({name} ...)")))?;
    let place = (r.get("platform")?, r.get("device")?);
    *running() = Running { place, point: r.get("point")?, compared: 0, observations: Vec::new() };
    steps().map_err(|error| match error.downcast_ref() {
        Some(Lacking(reason)) => Refusal::wrapper_lacks(reason),
        None => Refusal::failure("Error", &error, CODE_OF.get().and_then(|code_of| code_of(&*error))),
    })?;
    let running = running();
    Ok(json!({"compared": running.compared, "observations": running.observations}))
}

/// Runs checks until the requests end. `code_of` gives the OpenCL code in an error of the wrapper.
pub fn serve(wrapper: &'static str, code_of: CodeOf) -> std::io::Result<()> {
    CODE_OF.get_or_init(|| code_of);
    crate::serve(Adapter { wrapper, version: "", operations: vec![("run_check", DEFAULT, run_check)], lacks: &[] })
}
