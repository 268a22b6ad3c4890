//! Events, markers and callbacks.

use clcompat_kit::{DEFAULT, Value, callbacks};
use opencl3::event::{Event, create_user_event, set_user_event_status, wait_for_events};
use opencl3::types::cl_event;

use crate::devices::{context, queue};
use crate::{Operation, Reply, Request};

pub const OPERATIONS: &[Operation] = &[
    ("create_user_event", DEFAULT, |r| r.keep(Event::new(create_user_event(context(r)?.get())?))),
    ("set_event_status", DEFAULT, set_status),
    ("wait", DEFAULT, |r| Ok(wait_for_events(&handles(r, "events")?)?.into())),
    ("wait", &["each"], wait_for_each),
    ("marker", DEFAULT, |r| r.keep_event(unsafe { queue(r)?.enqueue_marker_with_wait_list(&wait_list(r)?) }?)),
    ("barrier", DEFAULT, |r| r.keep_event(unsafe { queue(r)?.enqueue_barrier_with_wait_list(&wait_list(r)?) }?)),
    ("on_event", DEFAULT, on_event),
];

fn handles(r: &Request, key: &str) -> Reply<Vec<cl_event>> {
    Ok(r.objects::<Event>(key)?.iter().map(|event| event.get()).collect())
}

pub fn wait_list(r: &Request) -> Reply<Vec<cl_event>> {
    handles(r, "wait")
}

fn set_status(r: &Request) -> Reply {
    Ok(set_user_event_status(r.object::<Event>("event")?.get(), r.get("status")?)?.into())
}

fn wait_for_each(r: &Request) -> Reply {
    for event in r.objects::<Event>("events")? {
        event.wait()?;
    }
    Ok(Value::Null)
}

fn on_event(r: &Request) -> Reply {
    let tag = callbacks::user_data(r.get("tag")?);
    Ok(r.object::<Event>("event")?.set_callback(r.get("status")?, callbacks::on_event, tag)?.into())
}
