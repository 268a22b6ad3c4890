//! Events, markers and callbacks.

use clcompat_kit::{DEFAULT, Value, callbacks};
use ocl::core::CommandExecutionStatus::Complete;
use ocl::{Event, EventList, core};

use crate::devices::{context, queue};
use crate::{Operation, Reply, Request, enumerator};

pub const OPERATIONS: &[Operation] = &[
    ("create_user_event", DEFAULT, |r| r.keep(Event::user(&*context(r)?)?)),
    ("set_event_status", DEFAULT, set_status),
    ("wait", DEFAULT, |r| Ok(list(r, "events")?.wait_for()?.into())),
    ("wait", &["copied_list"], |r| Ok(list(r, "events")?.clone().wait_for()?.into())),
    ("wait", &["each"], wait_for_each),
    ("marker", DEFAULT, |r| r.keep_event(queue(r)?.enqueue_marker(wait_list(r)?.as_ref())?)),
    ("barrier", DEFAULT, barrier),
    ("on_event", DEFAULT, on_event),
];

fn list(r: &Request, key: &str) -> Reply<EventList> {
    Ok(r.objects::<Event>(key)?.iter().map(|event| Event::clone(event)).collect::<Vec<_>>().into())
}

fn wait_list(r: &Request) -> Reply<Option<EventList>> {
    r.has("wait").then(|| list(r, "wait")).transpose()
}

/// Runs a command with the request's queue, its wait list, and a place for its event if one is asked for.
pub fn command<T>(
    r: &Request,
    enqueue: impl FnOnce(&ocl::Queue, Option<&EventList>, Option<&mut Event>) -> Reply<T>,
) -> Reply<T> {
    let mut event = Event::empty();
    let result = enqueue(&*queue(r)?, wait_list(r)?.as_ref(), r.has("event").then_some(&mut event))?;
    r.keep_event(event)?;
    Ok(result)
}

/// Hands those three to one of the crate's command builders, which share no trait.
macro_rules! placed {
    ($builder:expr, $queue:ident, $wait:ident, $event:ident) => {{
        let mut builder = $builder.queue($queue);
        if let Some(wait) = $wait {
            builder = builder.ewait(wait);
        }
        if let Some(event) = $event {
            builder = builder.enew(event);
        }
        builder
    }};
}
pub(crate) use placed;

fn set_status(r: &Request) -> Reply {
    let event = r.object::<Event>("event")?;
    match enumerator(r, "status")? {
        Complete => event.set_complete()?,
        status => core::set_user_event_status(&*event, status)?,
    }
    Ok(Value::Null)
}

fn wait_for_each(r: &Request) -> Reply {
    for event in r.objects::<Event>("events")? {
        event.wait_for()?;
    }
    Ok(Value::Null)
}

fn barrier(r: &Request) -> Reply {
    command(r, |queue, wait, event| {
        Ok(core::enqueue_barrier_with_wait_list(queue, wait, event, Some(&queue.device_version()))?.into())
    })
}

fn on_event(r: &Request) -> Reply {
    let (event, tag) = (r.object::<Event>("event")?, callbacks::user_data(r.get("tag")?));
    match enumerator(r, "status")? {
        Complete => unsafe { event.set_callback(callbacks::on_event, tag) }?,
        status => unsafe { core::set_event_callback(&*event, status, Some(callbacks::on_event), tag) }?,
    }
    Ok(Value::Null)
}
