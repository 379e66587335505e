use std::cell::Cell;

use super::access::check_parameters;
use super::declaration::Declaration;
use super::options::Timing;
use crate::data::heap;
use crate::process::backend::Backend;
use crate::process::catalogue::catalogue;
use crate::process::failure::fail;
use crate::process::naming;
use crate::v1::{self, Trigger};
use crate::{
    Context, Declared, Field, Function, Migration, NextFrame, Output, Payload, Role, State,
    SystemOptions, Type,
};

/// What an attribute on a function leaves for `main` to find.
#[allow(missing_docs)]
pub struct Registration {
    /// The Cargo package that it is in.
    pub origin: &'static str,
    /// File, line and column.
    pub location: (&'static str, u32, u32),
    pub declare: fn(&mut Plugin),
}

inventory::collect!(Registration);

/// Makes the calls of one run, or of one player's part in it.
type Body = Box<dyn Fn(Context<'_>)>;

pub struct System {
    pub declaration: Declaration,
    pub body: Body,
}

/// Declares systems, hooks and the backend. It must be told the same at every start of a build.
pub struct Plugin {
    pub(crate) systems: Vec<System>,
    pub(crate) backend: Option<Backend>,
    follows_catalogue: Cell<bool>,
}

impl Plugin {
    /// With all that is registered, in the order of the source.
    pub(crate) fn from_registrations() -> Self {
        let mut plugin =
            Self { systems: Vec::new(), backend: None, follows_catalogue: false.into() };
        let mut all: Vec<_> = inventory::iter::<Registration>.into_iter().collect();
        all.retain(|one| naming::package_of(one.origin) == naming::package());
        all.sort_by_key(|one| one.location);
        for one in all {
            (one.declare)(&mut plugin);
        }
        plugin
    }

    pub(crate) fn declare(&self) -> v1::Declare {
        v1::Declare {
            systems: self.systems.iter().map(|one| one.declaration.message.clone()).collect(),
            backend: self.backend.is_some(),
            follows_catalogue: self.follows_catalogue.get(),
            ..Default::default()
        }
    }

    /// The name of the package.
    pub fn name(&self) -> &'static str {
        naming::package()
    }

    /// Ticks in a second of game time.
    pub fn tick_rate(&self) -> u32 {
        catalogue().tick_rate()
    }

    /// Whether the game runs with `--headless`, and so wants no window and no sound.
    pub fn headless(&self) -> bool {
        catalogue().is_headless()
    }

    /// False for all while the package is being built, so a declaration must not depend on it.
    pub fn has_scene(&self, name: &str) -> bool {
        catalogue().scene(name).is_ok()
    }

    /// Every type of the game. A plugin that looks gets a new process whenever a swap changes them.
    pub fn types(&self) -> &'static [Type] {
        self.follows_catalogue.set(true);
        catalogue().types()
    }

    /// The one of [`types`](Self::types) with this full name.
    pub fn find_type(&self, name: &str) -> Option<&'static Type> {
        self.types().iter().find(|one| one.name == name)
    }

    /// The components among [`types`](Self::types) that have an attribute, in order of name.
    pub fn components_with(&self, attribute: &str) -> Vec<&'static Type> {
        let has = |one: &&Type| one.role() == Role::Component && one.attribute(attribute).is_some();
        let mut found: Vec<_> = self.types().iter().filter(has).collect();
        found.sort_by_key(|one| &one.name);
        found
    }

    fn add(&mut self, mut declaration: Declaration, options: &SystemOptions, body: Body) {
        declaration.finish(options);
        self.systems.push(System { declaration, body });
    }

    /// Declares a system.
    pub fn system<Marker, F>(&mut self, name: &str, options: SystemOptions, function: F)
    where
        F: Function<Marker, Output: Output>,
    {
        const { check_parameters(F::ACCESS) };
        let mut system = Declaration::new(name, &options);
        let indices = F::declare(&mut system);
        system.message.answer = <F::Output as Output>::Answer::type_name();
        let body = move |context: Context<'_>| {
            let mut answers = Vec::new();
            for row in 0..context.run.calls() {
                let context = Context { row, ..context };
                // SAFETY: the indices are from this system's declaration.
                unsafe { function.call(&context, &indices) }.answer().append_to(&mut answers);
            }
            context.run.done.borrow_mut().answers_offset = heap::write_array(&answers);
        };
        self.add(system, &options, Box::new(body));
    }

    /// The first hook of a kind is called after it, the second has "-2", and so on.
    fn hook(&self, kind: &str, trigger: Trigger) -> (String, SystemOptions) {
        let same = self.systems.iter().filter(|one| one.declaration.message.trigger() == trigger);
        let name = match same.count() {
            0 => kind.into(),
            earlier => format!("{kind}-{}", earlier + 1),
        };
        (name, SystemOptions::new().with_timing(trigger, Timing::Tick))
    }

    /// Runs when the game is saved, and returns the plugin's private state.
    pub fn save<Marker, F: Function<Marker, Output: State>>(&mut self, function: F) {
        let (name, options) = self.hook("save", Trigger::Save);
        let mut system = Declaration::new(&name, &options);
        let indices = F::declare(&mut system);
        let body = move |context: Context<'_>| {
            // SAFETY: the indices are from this system's declaration.
            let state = unsafe { function.call(&context, &indices) }.into_bytes();
            let mut done = context.run.done.borrow_mut();
            (done.state_offset, done.state_size) = (heap::write_array(&state), state.len() as u64);
        };
        self.add(system, &options, Box::new(body));
    }

    /// Runs when a swap or a load finds stored values in another layout.
    pub fn migrate<Marker, F: Migration<Marker>>(&mut self, function: F) {
        let (name, options) = self.hook("migrate", Trigger::Migrate);
        let mut system = Declaration::new(&name, &options);
        F::declare(&mut system);
        system.message.answer = F::New::info().name();
        let body = move |context: Context<'_>| {
            let run = context.run;
            // SAFETY: the kernel gave an array of the answer type, which nothing writes meanwhile.
            let carried: &[F::New] =
                unsafe { run.slice(&run.request.migrated.unwrap_or_default()) };
            let mut answers = vec![0; size_of_val(carried)];
            for (row, mut new) in carried.iter().copied().enumerate() {
                // SAFETY: `F::declare` declared this system.
                unsafe { function.call(&Context { row, ..context }, &mut new) };
                new.store(&mut answers[row * size_of::<F::New>()..]);
            }
            run.done.borrow_mut().answers_offset = heap::write_array(&answers);
        };
        self.add(system, &options, Box::new(body));
    }

    /// Makes the plugin the game's source of frames. The function is called for each, on the thread
    /// that runs the systems and never during one.
    pub fn backend(&mut self, function: impl FnMut(&mut NextFrame) + 'static) {
        if self.backend.replace(Backend::new(Box::new(function))).is_some() {
            fail("a plugin has at most one backend".into());
        }
    }
}

/// Without its module; empty for a closure or a pointer.
fn function_name<F>(function: &F) -> &'static str {
    let last = std::any::type_name_of_val(function).rsplit("::").next().unwrap_or_default();
    if last.chars().all(|character| character.is_alphanumeric() || character == '_') {
        last
    } else {
        ""
    }
}

macro_rules! hooks {
    ($($(#[$doc:meta])* $kind:ident: $trigger:ident,)*) => {
        impl Plugin {$(
            $(#[$doc])*
            pub fn $kind<Marker>(&mut self, function: impl Function<Marker, Output: Output>) {
                let (name, mut options) = self.hook(stringify!($kind), Trigger::$trigger);
                if Trigger::$trigger == Trigger::Start {
                    options.message.identity = function_name(&function).into();
                }
                self.system(&name, options, function);
            }
        )*}
    };
}

hooks! {
    /// Runs in every new process, before any other run but a migration.
    create: Create,
    /// Runs once per world, after the scene is spawned. It is the one hook that changes the world.
    start: Start,
    /// Runs after `create` if there is a saved state, which it takes as `&[u8]`, `&str` or
    /// [`Saved`](crate::Saved).
    load: Load,
    /// Runs when the world has gone back to the game's scene, before `start`.
    reset: Reset,
    /// Runs when `ctx.load` has replaced the world, before `load`. With it, the plugin keeps its
    /// process.
    unload: Unload,
    /// Runs at a clean exit.
    dispose: Dispose,
}
