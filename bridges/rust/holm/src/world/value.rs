use std::marker::PhantomData;
use std::rc::Rc;

use crate::data::field::{bytes_of, load};
use crate::data::heap::{self, Handle};
use crate::process::suggestion::suggestion;
use crate::{Bool, Entity, Field, Kind, Shape, Text};

/// A component, or a part of one, whose type is known only at run time.
///
/// A method panics on a wrong kind, a number that does not fit, or a write to a term that only
/// reads. The elements of a list are read-only: replace the whole with [`set`](Self::set).
// It gives only copies, so two values may overlap.
#[derive(Clone)]
pub struct Value<'run> {
    shape: &'static Shape,
    bytes: *mut u8,
    writable: bool,
    /// What `bytes` points into, within an element of a list.
    _element: Option<Rc<[u8]>>,
    run: PhantomData<&'run ()>,
}

impl<'run> Value<'run> {
    /// # Safety
    ///
    /// `bytes` must hold a value of `shape` for `'run`, to which no conflicting reference exists.
    pub(crate) unsafe fn new(shape: &'static Shape, bytes: *mut u8, writable: bool) -> Self {
        Self { shape, bytes, writable, _element: None, run: PhantomData }
    }

    /// Its layout.
    pub fn shape(&self) -> &'static Shape {
        self.shape
    }

    fn read<T: Field>(&self) -> T {
        assert!(size_of::<T>() == self.shape.size as usize);
        // SAFETY: so many bytes are there, and any bytes are a valid `T`.
        unsafe { self.bytes.cast::<T>().read_unaligned() }
    }

    #[track_caller]
    fn write(&self, bytes: &[u8]) {
        assert!(self.writable, "this value is read-only: its term only reads, or it is in a list");
        let bytes = &bytes[..self.shape.size as usize];
        // SAFETY: so many bytes are there and writable, and nothing refers to them.
        unsafe { self.bytes.copy_from(bytes.as_ptr(), bytes.len()) };
    }

    #[track_caller]
    fn wrong_kind(&self, wanted: &str) -> ! {
        panic!("this value is of the kind {:?}, not {wanted}", self.shape.kind())
    }

    fn part(&self, shape: &'static Shape, offset: usize) -> Self {
        Self { shape, bytes: self.bytes.wrapping_add(offset), ..self.clone() }
    }

    /// A field of a struct.
    #[track_caller]
    pub fn field(&self, name: &str) -> Self {
        let fields = &self.shape.fields;
        let Some(field) = fields.iter().find(|field| field.name == name) else {
            let hint = suggestion(name, fields.iter().map(|field| field.name.as_str()));
            panic!("this value has no field {name:?}{hint}")
        };
        self.part(field.layout(), field.offset as usize)
    }

    /// The number of elements of an array or a list.
    #[track_caller]
    pub fn len(&self) -> usize {
        match self.shape.kind() {
            Kind::Array => self.shape.count as usize,
            Kind::List => (self.read::<[u32; 2]>()[1] / self.shape.inner().size) as usize,
            _ => self.wrong_kind("an array or a list"),
        }
    }

    /// Whether an array or a list has no elements.
    #[track_caller]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An element of an array or a list.
    #[track_caller]
    pub fn at(&self, index: usize) -> Self {
        let len = self.len();
        assert!(index < len, "there is no element {index} among {len}");
        let shape = self.shape.inner();
        let size = shape.size as usize;
        if self.shape.kind() == Kind::Array {
            return self.part(shape, index * size);
        }
        let [at, bytes] = self.read();
        let element: Rc<[u8]> =
            heap::read(Handle { at, size: bytes }, |all| all[index * size..][..size].into());
        let bytes = element.as_ptr().cast_mut();
        Self { shape, bytes, writable: false, _element: Some(element), run: PhantomData }
    }

    #[track_caller]
    fn check_layout<T: Field>(&self) {
        if T::shape().without_labels() != self.shape.clone().without_labels() {
            self.wrong_kind(&format!("a {}", std::any::type_name::<T>()));
        }
    }

    /// The whole value, as a Rust type that has just its layout, such as `List<f32>`.
    #[track_caller]
    pub fn get<T: Field>(&self) -> T {
        self.check_layout::<T>();
        self.read()
    }

    /// Replaces the whole value by one of a Rust type that has just its layout.
    #[track_caller]
    pub fn set<T: Field>(&self, value: T) {
        self.check_layout::<T>();
        self.write(&bytes_of(&value));
    }

    /// A bool.
    #[track_caller]
    pub fn as_bool(&self) -> bool {
        self.get::<Bool>().get()
    }

    /// Sets a bool.
    #[track_caller]
    pub fn set_bool(&self, value: bool) {
        self.set(Bool::from(value));
    }

    /// An entity.
    #[track_caller]
    pub fn as_entity(&self) -> Entity {
        self.get()
    }

    /// Sets an entity.
    #[track_caller]
    pub fn set_entity(&self, value: Entity) {
        self.set(value);
    }

    /// A string.
    #[track_caller]
    pub fn as_text(&self) -> String {
        self.get::<Text>().into()
    }

    /// Sets a string.
    #[track_caller]
    pub fn set_text(&self, value: &str) {
        self.set(Text::from(value));
    }

    #[track_caller]
    fn integer_in(&self, bytes: &[u8]) -> i128 {
        let stored = if self.shape.kind() == Kind::Enum { self.shape.inner() } else { self.shape };
        match stored.kind() {
            Kind::I8 => load::<i8>(bytes).into(),
            Kind::I16 => load::<i16>(bytes).into(),
            Kind::I32 => load::<i32>(bytes).into(),
            Kind::I64 => load::<i64>(bytes).into(),
            Kind::U8 => load::<u8>(bytes).into(),
            Kind::U16 => load::<u16>(bytes).into(),
            Kind::U32 => load::<u32>(bytes).into(),
            Kind::U64 => load::<u64>(bytes).into(),
            _ => self.wrong_kind("an integer"),
        }
    }

    /// Any integer or enum.
    #[track_caller]
    pub fn as_integer(&self) -> i128 {
        let mut bytes = [0; 8];
        // SAFETY: no more bytes are read than the value has.
        unsafe { self.bytes.copy_to(bytes.as_mut_ptr(), 8.min(self.shape.size as usize)) };
        self.integer_in(&bytes)
    }

    /// Sets any integer or enum.
    #[track_caller]
    pub fn set_integer(&self, value: i128) {
        let bytes = value.to_le_bytes();
        let kind = self.shape.kind();
        assert!(self.integer_in(&bytes) == value, "{value} does not fit in the kind {kind:?}");
        self.write(&bytes);
    }

    /// Any float, integer or enum.
    #[track_caller]
    pub fn as_number(&self) -> f64 {
        match self.shape.kind() {
            Kind::F32 => self.read::<f32>().into(),
            Kind::F64 => self.read(),
            _ => self.as_integer() as f64,
        }
    }

    /// Sets any float, or an integer or enum to a whole number.
    #[track_caller]
    pub fn set_number(&self, value: f64) {
        match self.shape.kind() {
            Kind::F32 => self.write(&(value as f32).to_le_bytes()),
            Kind::F64 => self.write(&value.to_le_bytes()),
            kind => {
                assert!(value.fract() == 0.0, "{value} does not fit in the kind {kind:?}");
                self.set_integer(value as i128);
            }
        }
    }
}
