use crate::data::declared::TypeInfo;
use crate::v1::{self, Access, Trigger};
use crate::{Attribute, Condition, Decimal, Declared, Role, Terms};

#[derive(Clone, Copy, Default)]
pub enum Timing {
    #[default]
    Tick,
    Rate(Decimal),
    Every(Decimal),
}

/// When and where a system runs. By default: in every tick, in the game's default stage.
///
/// The arguments of [`system`](macro@crate::system) call these methods.
#[derive(Clone)]
#[must_use]
pub struct SystemOptions {
    pub(crate) message: v1::System,
    pub(crate) timing: Timing,
    pub(crate) per_player: bool,
    pub(crate) untyped: Vec<Terms>,
    pub(crate) context_access: Vec<(&'static TypeInfo, Role, Access)>,
}

impl Default for SystemOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl SystemOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            message: v1::System { trigger: Trigger::Fixed.into(), ..v1::System::default() },
            timing: Timing::Tick,
            per_player: false,
            untyped: Vec::new(),
            context_access: Vec::new(),
        }
    }

    pub(crate) fn with_timing(mut self, trigger: Trigger, timing: Timing) -> Self {
        self.message.set_trigger(trigger);
        self.timing = timing;
        self
    }

    /// Runs so many times in a second of game time, at most the game's rate.
    pub fn rate(self, per_second: impl Into<Decimal>) -> Self {
        self.with_timing(Trigger::Fixed, Timing::Rate(per_second.into()))
    }

    /// Runs each time that so much game time has passed; at least one tick.
    pub fn every(self, seconds: impl Into<Decimal>) -> Self {
        self.with_timing(Trigger::Fixed, Timing::Every(seconds.into()))
    }

    /// Runs in every frame, after its ticks, also while the game is paused.
    pub fn frame(self) -> Self {
        self.with_timing(Trigger::Frame, Timing::Tick)
    }

    /// Runs when it is asked, or called in a transaction.
    pub fn manual(self) -> Self {
        self.with_timing(Trigger::Manual, Timing::Tick)
    }

    /// Its stage.
    pub fn stage(mut self, stage: impl Into<String>) -> Self {
        self.message.stage = stage.into();
        self
    }

    /// Runs before "package.system", or "system" within the package.
    pub fn before(mut self, system: impl Into<String>) -> Self {
        self.message.before.push(system.into());
        self
    }

    /// Runs after "package.system", or "system" within the package.
    pub fn after(mut self, system: impl Into<String>) -> Self {
        self.message.after.push(system.into());
        self
    }

    /// Takes the place of another package's system, which then does not run.
    pub fn replaces(mut self, system: impl Into<String>) -> Self {
        self.message.replaces = system.into();
        self
    }

    /// Each run calls the function once for each player, in order of number.
    pub fn per_player(mut self) -> Self {
        self.per_player = true;
        self
    }

    /// Runs only while the condition holds. Meanwhile its events wait.
    pub fn when(mut self, condition: Condition) -> Self {
        self.message.conditions.push(condition.into());
        self
    }

    /// The terms of its next [`UntypedQuery`](crate::UntypedQuery).
    pub fn query(mut self, terms: Terms) -> Self {
        self.untyped.push(terms);
        self
    }

    /// A label that only packages interpret.
    pub fn attribute(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.message.attributes.push(Attribute { name: name.into(), value: value.into() });
        self
    }

    /// Reads a component or a resource that its parameters do not show, through the
    /// [`Context`](crate::Context).
    pub fn reads<T: Declared>(self) -> Self {
        self.add_context_access::<T>(Access::Read)
    }

    /// Writes a component or a resource that its parameters do not show, through the
    /// [`Context`](crate::Context) or by [`Commands::add`](crate::Commands::add).
    pub fn writes<T: Declared>(self) -> Self {
        self.add_context_access::<T>(Access::Write)
    }

    fn add_context_access<T: Declared>(mut self, access: Access) -> Self {
        const {
            assert!(
                matches!(T::ROLE, Role::Component | Role::Resource),
                "`reads` and `writes` take components and resources; for events, take a Reader or \
                 a Writer"
            );
        }
        self.context_access.push((T::info(), T::ROLE, access));
        self
    }
}
