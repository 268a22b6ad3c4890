//! The adapter's side of the clcompat protocol. An adapter lists its operations and calls [`serve`].

pub mod callbacks;
pub mod checking;
pub mod host;
mod request;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::panic::{self, AssertUnwindSafe};
use std::{any::Any, env, rc::Rc};

pub use request::Request;
use request::Session;
pub use serde_json::{Value, json};

/// Any reply but a value.
pub struct Refusal(Value);

impl Refusal {
    pub fn failure(kind: &str, message: impl ToString, code: Option<i32>) -> Self {
        let mut failure = json!({"type": kind, "message": message.to_string()});
        if let Some(code) = code {
            failure["code"] = code.into();
        }
        Self(json!({"failure": failure}))
    }

    pub fn wrapper_lacks(reason: &str) -> Self {
        Self(json!({"unsupported": reason, "lack": "wrapper"}))
    }

    pub fn adapter_lacks(reason: &str) -> Self {
        Self(json!({"unsupported": reason, "lack": "adapter"}))
    }

    pub fn bad_request(reason: impl ToString) -> Self {
        Self(json!({"error": reason.to_string()}))
    }
}

/// A name, the forms that the handler covers, and the handler. `E` is the adapter's own error type, so that `?` can
/// turn the wrapper's errors into it.
pub type Operation<E> = (&'static str, &'static [&'static str], fn(&Request<E>) -> Result<Value, E>);

/// Defines the adapter's error type, `Stop`, and the types that use it. Only a type of the adapter's own crate can be
/// converted from the wrapper's errors.
#[macro_export]
macro_rules! adapter_types {
    () => {
        struct Stop($crate::Refusal);

        type Request = $crate::Request<Stop>;
        type Operation = $crate::Operation<Stop>;
        type Reply<T = $crate::Value> = Result<T, Stop>;

        impl From<$crate::Refusal> for Stop {
            fn from(refusal: $crate::Refusal) -> Self {
                Self(refusal)
            }
        }

        impl From<Stop> for $crate::Refusal {
            fn from(stop: Stop) -> Self {
                stop.0
            }
        }
    };
}

pub const DEFAULT: &[&str] = &["default"];

/// A crate's version, from the text of a `Cargo.lock`.
pub fn locked_version(lock: &'static str, name: &str) -> &'static str {
    let entry = format!("name = \"{name}\"");
    let line = lock.lines().skip_while(|line| *line != entry).nth(1);
    line.and_then(|line| line.split('"').nth(1)).expect("Cargo.lock lists the wrapper")
}

pub struct Adapter<E> {
    pub wrapper: &'static str,
    pub version: &'static str,
    pub operations: Vec<Operation<E>>,
    /// Operations, and forms such as "launch/task". Once it has a form, any form left out is the adapter's own gap.
    pub lacks: &'static [&'static str],
}

impl<E: From<Refusal> + Into<Refusal>> Adapter<E> {
    fn greeting(&self) -> Value {
        let mut operations = std::collections::BTreeMap::<_, Vec<&str>>::new();
        for (name, forms, _) in &self.operations {
            operations.entry(name).or_default().extend(*forms);
        }
        json!({"protocol": 1, "wrapper": self.wrapper, "version": self.version,
               "operations": operations, "lacks": self.lacks,
               "partial": self.lacks.iter().any(|lack| lack.contains('/'))})
    }

    fn carry_out(&self, line: &str, session: &Rc<Session>) -> Result<Value, Refusal> {
        let request = Request::new(serde_json::from_str(line).map_err(Refusal::bad_request)?, session);
        let name: String = request.get("op").map_err(E::into)?;
        let (_, _, handler) = (self.operations.iter())
            .find(|(known, forms, _)| *known == name && forms.contains(&request.form()))
            .ok_or_else(|| Refusal::bad_request("unknown operation or form"))?;
        // Handlers report their own mistakes as bad requests, so a panic is the wrapper's.
        panic::catch_unwind(AssertUnwindSafe(|| handler(&request))).map_err(panicked)?.map_err(E::into)
    }
}

fn panicked(payload: Box<dyn Any + Send>) -> Refusal {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    Refusal::failure("panic", formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default(), None)
}

fn pipe(variable: &str) -> io::Result<String> {
    env::var(variable).map_err(|_| io::Error::other(format!("{variable} is not set")))
}

/// Greets, then answers requests until they end. The operations that need no wrapper are added here.
pub fn serve<E: From<Refusal> + Into<Refusal>>(mut adapter: Adapter<E>) -> io::Result<()> {
    adapter.operations.push(("release", DEFAULT, |request| request.forget("object")));
    adapter.operations.push(("host_data", DEFAULT, Request::host_data));
    adapter.operations.push(("take_callbacks", DEFAULT, |_| Ok(callbacks::take())));

    let requests = BufReader::new(File::open(pipe("CLCOMPAT_REQUESTS")?)?);
    let mut replies = File::create(pipe("CLCOMPAT_REPLIES")?)?;
    let mut send = |message: Value| replies.write_all(format!("{message}\n").as_bytes());
    let session = Rc::default();
    send(adapter.greeting())?;
    for line in requests.lines() {
        send(adapter.carry_out(&line?, &session).map_or_else(|refusal| refusal.0, |value| json!({"value": value})))?;
    }
    Ok(())
}
