use std::any::{Any, type_name};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::Rc;

use serde_core::de::DeserializeOwned;

use crate::{Refusal, Value, host};

#[derive(Default)]
pub(crate) struct Session {
    objects: RefCell<BTreeMap<u64, Rc<dyn Any>>>,
    reads: RefCell<BTreeMap<u64, *const [u8]>>,
}

impl Drop for Session {
    /// Newest first, as local variables end.
    fn drop(&mut self) {
        while self.objects.get_mut().pop_last().is_some() {}
    }
}

/// A request's arguments, and the objects that they name.
pub struct Request<E> {
    fields: Value,
    session: Rc<Session>,
    error: PhantomData<E>,
}

impl<E: From<Refusal>> Request<E> {
    pub(crate) fn new(fields: Value, session: &Rc<Session>) -> Self {
        Self { fields, session: session.clone(), error: PhantomData }
    }

    fn bad(key: &str, reason: impl std::fmt::Display) -> E {
        Refusal::bad_request(format!("{key}: {reason}")).into()
    }

    pub fn form(&self) -> &str {
        self.fields["form"].as_str().unwrap_or_default()
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields.get(key).is_some()
    }

    /// Ask for an `Option` where the argument may be absent.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T, E> {
        T::deserialize(&self.fields[key]).map_err(|error| Self::bad(key, error))
    }

    /// A nested object, such as a kernel argument.
    pub fn part(&self, key: &str) -> Result<Self, E> {
        Ok(Self::new(self.get(key)?, &self.session))
    }

    pub fn parts(&self, key: &str) -> Result<Vec<Self>, E> {
        Ok(self.get::<Vec<Value>>(key)?.into_iter().map(|fields| Self::new(fields, &self.session)).collect())
    }

    pub fn bytes(&self, key: &str) -> Result<Vec<u8>, E> {
        hex::decode(self.get::<String>(key)?).map_err(|error| Self::bad(key, error))
    }

    pub fn byte_lists(&self, key: &str) -> Result<Vec<Vec<u8>>, E> {
        self.get::<Vec<String>>(key)?.iter().map(|text| hex::decode(text).map_err(|e| Self::bad(key, e))).collect()
    }

    /// The build options as one string.
    pub fn options(&self) -> Result<String, E> {
        Ok(self.get::<Vec<String>>("options")?.join(" "))
    }

    fn lookup(&self, key: &str, id: u64) -> Result<Rc<dyn Any>, E> {
        self.session.objects.borrow().get(&id).cloned().ok_or_else(|| Self::bad(key, format!("no object {id}")))
    }

    fn downcast<T: Any>(key: &str, object: Rc<dyn Any>) -> Result<Rc<T>, E> {
        object.downcast().map_err(|_| Self::bad(key, format!("not a {}", type_name::<T>())))
    }

    pub fn any(&self, key: &str) -> Result<Rc<dyn Any>, E> {
        self.lookup(key, self.get(key)?)
    }

    /// Empty where the argument is absent.
    pub fn all(&self, key: &str) -> Result<Vec<Rc<dyn Any>>, E> {
        self.get::<Option<Vec<u64>>>(key)?.into_iter().flatten().map(|id| self.lookup(key, id)).collect()
    }

    pub fn object<T: Any>(&self, key: &str) -> Result<Rc<T>, E> {
        Self::downcast(key, self.any(key)?)
    }

    pub fn objects<T: Any>(&self, key: &str) -> Result<Vec<Rc<T>>, E> {
        self.all(key)?.into_iter().map(|object| Self::downcast(key, object)).collect()
    }

    fn store(&self, key: &str, object: impl Any) -> Result<Value, E> {
        let replaced = self.session.objects.borrow_mut().insert(self.get(key)?, Rc::new(object));
        drop(replaced);
        Ok(Value::Null)
    }

    pub fn keep(&self, object: impl Any) -> Result<Value, E> {
        self.store("id", object)
    }

    /// Keeps the element of a list that the request's `index` picks.
    pub fn keep_indexed(&self, list: impl IntoIterator<Item: Any>) -> Result<Value, E> {
        self.keep(list.into_iter().nth(self.get("index")?).ok_or_else(|| Self::bad("index", "out of range"))?)
    }

    /// Keeps a command's event if the request asks for it, and drops it otherwise.
    pub fn keep_event(&self, event: impl Any) -> Result<Value, E> {
        if self.has("event") { self.store("event", event) } else { Ok(Value::Null) }
    }

    pub fn forget(&self, key: &str) -> Result<Value, E> {
        let removed = self.session.objects.borrow_mut().remove(&self.get(key)?);
        removed.map(|_| Value::Null).ok_or_else(|| Self::bad(key, "no such object"))
    }

    /// The value of a read: its bytes if it blocked, and otherwise nothing until `host_data` asks for them.
    pub fn read_result<T>(&self, memory: &'static [T]) -> Result<Value, E> {
        if self.get("blocking")? {
            return Ok(host::to_hex(memory));
        }
        self.session.reads.borrow_mut().insert(self.get("host")?, host::as_bytes(memory));
        Ok(Value::Null)
    }

    pub(crate) fn host_data(&self) -> Result<Value, E> {
        let memory = self.session.reads.borrow().get(&self.get("host")?).copied();
        // SAFETY: the memory is never freed.
        memory.map(|bytes| host::to_hex(unsafe { &*bytes })).ok_or_else(|| Self::bad("host", "no such read"))
    }
}
