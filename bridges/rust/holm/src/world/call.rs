use crate::Message;
use crate::data::field::load;
use crate::process::naming::type_name;

/// Names a manual system. `#[system(manual)]` makes such a type of the function's own name, and
/// `deps` has one for each manual system of a dependency.
pub trait Call {
    /// "package.system", or "system" within the package.
    const NAME: &'static str;
    /// The Cargo package that defines it.
    #[doc(hidden)]
    const ORIGIN: &'static str = "";
    /// The message that it takes, or `()`.
    type Argument: Payload;
    /// The message that it gives, or `()`.
    type Answer: Payload;
}

pub fn full_name<S: Call>() -> String {
    type_name(S::ORIGIN, S::NAME)
}

/// A [`Message`], or `()` for none.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `holm::Message`")]
pub trait Payload: Copy {
    /// Empty for `()`.
    #[doc(hidden)]
    fn type_name() -> String;

    #[doc(hidden)]
    fn append_to(&self, bytes: &mut Vec<u8>);

    #[doc(hidden)]
    fn load(bytes: &[u8]) -> Self;
}

impl Payload for () {
    fn type_name() -> String {
        String::new()
    }

    #[inline]
    fn append_to(&self, _: &mut Vec<u8>) {}

    fn load(_: &[u8]) {}
}

impl<T: Message> Payload for T {
    fn type_name() -> String {
        T::info().name()
    }

    #[inline]
    fn append_to(&self, bytes: &mut Vec<u8>) {
        let end = bytes.len();
        bytes.resize(end + size_of::<T>(), 0);
        self.store(&mut bytes[end..]);
    }

    fn load(bytes: &[u8]) -> Self {
        load(bytes)
    }
}

#[derive(Clone)]
pub struct Step {
    pub system: String,
    pub argument_type: String,
    pub argument: Vec<u8>,
}

/// Up to 1,024 calls of manual systems. The kernel runs them in order and alone, each seeing the
/// earlier ones' writes, and commits all or none.
#[derive(Clone, Default)]
#[must_use]
pub struct Transaction(pub(crate) Vec<Step>);

impl Transaction {
    /// With no calls yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a call.
    pub fn call<S: Call>(self, argument: S::Argument) -> Self {
        self.call_named(&full_name::<S>(), argument)
    }

    /// Adds a call of a system whose name is known only at run time.
    pub fn call_named<A: Payload>(mut self, system: &str, argument: A) -> Self {
        let mut bytes = Vec::new();
        argument.append_to(&mut bytes);
        let system = type_name("", system);
        self.0.push(Step { system, argument_type: A::type_name(), argument: bytes });
        self
    }
}
