use crate::data::entity::{Slot, find_slot};
use crate::process::failure::Refusal;
use crate::process::run::Run;
use crate::v1::{self, Access, Trigger};
use crate::{Component, Declared, Entity, Random, Resource};

/// What a run knows besides the world, and how it steers the game.
// It holds no cell itself, so the compiler knows that `dt` stays the same through a loop.
#[derive(Clone, Copy)]
pub struct Context<'run> {
    pub(crate) run: &'run Run<'run>,
    pub(crate) slots: &'run [Slot],
    pub(crate) dt: f32,
    pub(crate) player: Entity,
    /// Which of its events or arguments this call is for.
    pub(crate) row: usize,
}

impl<'run> Context<'run> {
    /// In seconds: the period of a fixed system, the real length of the frame for a frame system,
    /// and one tick for any other.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The number of ticks completed.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.run.request.tick
    }

    /// For a frame system: how far game time is from the last tick to the next, in [0, 1).
    pub fn fraction(&self) -> f32 {
        (self.run.request.fraction as f32).min(1.0 - f32::EPSILON / 2.0)
    }

    /// For a frame system: whether the game is paused.
    pub fn paused(&self) -> bool {
        self.run.request.paused
    }

    /// Depends only on the game's seed, the system and its number of committed runs.
    #[inline]
    pub fn rng(&self) -> &'run Random {
        &self.run.rng
    }

    /// Whether the entity lived when the run began.
    #[inline]
    pub fn alive(&self, entity: Entity) -> bool {
        find_slot(self.slots, entity).is_some()
    }

    /// Counts the calls of a manual system within one batch, from 0.
    #[inline]
    pub fn argument_index(&self) -> usize {
        self.row
    }

    /// The player whom this call of a `per_player` system is for.
    #[track_caller]
    pub fn player(&self) -> Entity {
        assert!(!self.player.is_null(), "ctx.player() needs the option `per_player`");
        self.player
    }

    /// Ends the run of a manual system. Nothing that it did is kept, and it is no fault.
    #[track_caller]
    pub fn refuse(&self, reason: impl Into<String>) -> ! {
        let reason = reason.into();
        assert!(
            self.run.system.message.trigger() == Trigger::Manual,
            "only a manual system can refuse, and this one tried to: {reason}"
        );
        self.run.done.borrow_mut().refusal.get_or_insert(reason);
        std::panic::resume_unwind(Box::new(Refusal))
    }

    fn steer(&self, change: impl FnOnce(&mut v1::Steering)) {
        change(self.run.done.borrow_mut().steering.get_or_insert_default());
    }

    /// Ends the game after this frame, if the run commits.
    pub fn quit(&self) {
        self.steer(|steering| steering.stop = true);
    }

    /// The same, with a message for the user and the exit status 1.
    pub fn quit_with(&self, complaint: &str) {
        self.quit();
        self.steer(|steering| steering.complaint = complaint.into());
    }

    /// A paused game has frames but no ticks, so it takes a frame system to resume it.
    pub fn pause(&self) {
        self.steer(|steering| steering.paused = Some(true));
    }

    /// Ends a pause.
    pub fn resume(&self) {
        self.steer(|steering| steering.paused = Some(false));
    }

    /// Begins a new world from the game's scene, in the next frame.
    pub fn reset(&self) {
        self.steer(|steering| steering.reset = true);
    }

    /// Sets the seconds of game time in a real second: above 0, and at most 100.
    #[track_caller]
    pub fn set_time_scale(&self, scale: f64) {
        assert!(
            scale > 0.0 && scale <= 100.0,
            "a time scale is above 0 and at most 100, not {scale}; to stop time, use ctx.pause()"
        );
        self.steer(|steering| steering.time_scale = Some(scale));
    }

    /// Saves the game after this frame. The path is relative to the game's folder, or begins with
    /// "user:" for the user's. A [`SaveOutcome`](crate::SaveOutcome) follows.
    #[track_caller]
    pub fn save(&self, path: &str) {
        self.save_as(path, "");
    }

    /// The same, with a label for a list of saves.
    #[track_caller]
    pub fn save_as(&self, path: &str, label: &str) {
        assert!(!path.is_empty(), "ctx.save needs the path of a file");
        self.steer(|steering| (steering.save, steering.save_label) = (path.into(), label.into()));
    }

    /// Replaces the world by a saved one after this frame. A [`LoadOutcome`](crate::LoadOutcome)
    /// follows.
    #[track_caller]
    pub fn load(&self, path: &str) {
        assert!(!path.is_empty(), "ctx.load needs the path of a file");
        self.steer(|steering| steering.load = path.into());
    }

    /// A [`SaveList`](crate::SaveList) follows.
    #[track_caller]
    pub fn list_saves(&self, folder: &str) {
        assert!(!folder.is_empty(), "ctx.list_saves needs the path of a folder");
        self.steer(|steering| steering.list_saves = folder.into());
    }

    /// Despawns all entities but those with `core.Keep`, and spawns the scene. A
    /// [`SceneOutcome`](crate::SceneOutcome) follows.
    #[track_caller]
    pub fn change_scene(&self, scene: &str) {
        self.fade_to_scene(scene, 0.0);
    }

    /// The same, after a fade of up to 60 seconds.
    #[track_caller]
    pub fn fade_to_scene(&self, scene: &str, seconds: f64) {
        assert!(!scene.is_empty(), "ctx.change_scene needs the name or the path of a scene");
        assert!(
            (0.0..=60.0).contains(&seconds),
            "a fade takes from 0 to 60 seconds, not {seconds}"
        );
        let change = v1::post::ChangeScene {
            scene: scene.into(),
            keep: "core.Keep".into(),
            delay: seconds,
            is_announced: false,
        };
        self.steer(|steering| steering.change_scene = Some(change));
    }

    /// Where `reads` or `writes` put the type, among the queries or the resources.
    #[track_caller]
    fn context_index<T: Declared>(
        &self,
        access: impl Fn(&v1::System, usize) -> Access,
        write: bool,
    ) -> usize {
        let system = self.run.system;
        let found = system.context_access.iter().find(|(id, _)| *id == T::info().id());
        match found {
            Some(&(_, index)) if !write || access(&system.message, index) == Access::Write => index,
            _ => panic!(
                "the context reaches {} only if it is in the system's `{}`, and no parameter {} it",
                T::info().name(),
                if write { "writes" } else { "reads" },
                if write { "reaches" } else { "writes" },
            ),
        }
    }

    #[track_caller]
    fn component_pointer<T: Component>(&self, entity: Entity, write: bool) -> Option<*mut T> {
        let index =
            self.context_index::<T>(|system, index| system.queries[index].terms[0].access(), write);
        let matches = &self.run.queries[index];
        let (chunk, row) = matches.find(self.slots, entity)?;
        if write {
            matches.written.add(chunk.id, row);
        }
        Some(chunk.columns[0].cast::<T>().wrapping_add(row))
    }

    #[track_caller]
    fn resource_pointer<T: Resource>(&self, write: bool) -> *mut T {
        let index =
            self.context_index::<T>(|system, index| system.resources[index].access(), write);
        self.run.address(&self.run.request.resources[index]).cast()
    }

    /// A copy of the entity's component, whose type is in the system's `reads` or `writes`.
    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<T> {
        // SAFETY: the row is mapped, and no parameter writes this type.
        self.component_pointer::<T>(entity, false).map(|value| unsafe { value.read() })
    }

    /// Changes the entity's component, whose type is in the system's `writes`. Returns false if the
    /// entity is dead or lacks it.
    #[track_caller]
    pub fn set<T: Component>(&self, entity: Entity, component: T) -> bool {
        // SAFETY: the row is mapped for writing, and no parameter reaches this type.
        self.component_pointer::<T>(entity, true)
            .map(|value| unsafe { value.write(component) })
            .is_some()
    }

    /// A copy of a resource that is in the system's `reads` or `writes`.
    #[track_caller]
    pub fn resource<T: Resource>(&self) -> T {
        // SAFETY: it is mapped, and no parameter writes it.
        unsafe { self.resource_pointer::<T>(false).read() }
    }

    /// Changes a resource that is in the system's `writes`.
    #[track_caller]
    pub fn set_resource<T: Resource>(&self, resource: T) {
        // SAFETY: it is mapped for writing, and no parameter reaches it.
        unsafe { self.resource_pointer::<T>(true).write(resource) }
    }
}
