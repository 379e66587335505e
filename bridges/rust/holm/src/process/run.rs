//! One run of one system: all that its parameters borrow.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use super::catalogue::catalogue;
use super::crash::RunningSystem;
use super::failure::Refusal;
use super::posts::posted_in;
use super::runner::Runner;
use super::segments::Segments;
use crate::data::heap::{self, Phase, PhaseGuard};
use crate::system::declaration::Declaration;
use crate::system::plugin::System;
use crate::v1::{self, SegmentId, Trigger};
use crate::world::matches::Matches;
use crate::world::recorder::{Recorder, Rows};
use crate::world::spawned::SpawnIds;
use crate::{Context, Entity, Random};

pub struct Run<'a> {
    pub runner: &'static Runner,
    pub system: &'static Declaration,
    pub request: &'a v1::Run,
    segments: &'static RefCell<Segments>,
    pub queries: Vec<Rc<Matches>>,
    pub rng: Random,
    pub recorder: RefCell<Recorder>,
    /// One for each of the system's `sends`.
    pub events: Vec<RefCell<Rows>>,
    pub done: RefCell<v1::Done>,
}

impl<'a> Run<'a> {
    /// `outbox` is null for a run that is nested in another. The answer lacks its id.
    pub fn execute(
        runner: &'static Runner,
        system: &'static System,
        request: &'a v1::Run,
        queries: Vec<Rc<Matches>>,
        segments: &'static RefCell<Segments>,
        outbox: *mut u8,
    ) -> v1::Done {
        let declared = &system.declaration;
        let _running = RunningSystem::enter(&declared.name, request.tick);
        let _phase = PhaseGuard::enter(Phase::Run);
        let run = Self {
            runner,
            system: declared,
            segments,
            queries,
            rng: Random::new(request.random),
            // SAFETY: the outbox stays mapped until the run has ended.
            recorder: RefCell::new(unsafe { Recorder::new(outbox) }),
            events: declared.sent_types.iter().map(|_| Rows::with_columns(1).into()).collect(),
            done: RefCell::default(),
            request,
        };
        let posts = posted_in(|| match catch_unwind(AssertUnwindSafe(|| run.call(system))) {
            Err(cause) if !cause.is::<Refusal>() => resume_unwind(cause),
            _ => {}
        });
        if !posts.is_empty() {
            run.done.borrow_mut().steering.get_or_insert_default().posts = posts;
        }
        run.finish()
    }

    fn call(&self, system: &System) {
        let slots = self.segment_view(SegmentId::SegmentSlots, self.request.slots);
        let context = Context {
            run: self,
            // SAFETY: there are so many slots, and they change only between waves.
            slots: unsafe { self.slice(&slots) },
            dt: self.request.dt as f32,
            player: Entity::NULL,
            row: 0,
        };
        match self.system.player_query {
            None => (system.body)(context),
            Some(player_query) => {
                for (_, player) in self.players(player_query) {
                    (system.body)(Context { player, ..context });
                }
            }
        }
    }

    /// With their numbers, in order.
    fn players(&self, player_query: usize) -> Vec<(u32, Entity)> {
        let size = catalogue().get(self.system.query_types[player_query][0]).layout().size as usize;
        let rows = self.queries[player_query].each_row().map(|(chunk, row)| {
            // SAFETY: the row is there, and the declaration checked that it begins with a `u32`.
            unsafe { (*chunk.columns[0].add(row * size).cast(), *chunk.entities.add(row)) }
        });
        let mut players: Vec<_> = rows.collect();
        players.sort_unstable();
        players
    }

    fn finish(self) -> v1::Done {
        let mut done = self.done.into_inner();
        if done.refusal.is_some() {
            return v1::Done { refusal: done.refusal, ..v1::Done::default() };
        }
        let mut recorder = self.recorder.into_inner();
        for (&event, rows) in self.system.sent_types.iter().zip(self.events) {
            recorder.send(event, rows.into_inner());
        }
        (done.commands_offset, done.commands_size) = recorder.finish();
        for (query, matches) in (0..).zip(&self.queries) {
            let Some(rows) = matches.written.rows() else { continue };
            if heap::has_room_for(rows.as_flattened().len()) {
                let offset = heap::write_array(rows.as_flattened());
                done.written.push(v1::Written { query, offset, rows: rows.len() as u64 });
            }
        }
        done
    }

    /// The events of a handler, or else the arguments.
    #[inline]
    pub fn subject(&self) -> &v1::View {
        const NONE: v1::View = v1::View { segment: 0, offset: 0, rows: 0 };
        match self.system.handles {
            Some(index) => &self.request.receives[index],
            None => self.request.arguments.as_ref().unwrap_or(&NONE),
        }
    }

    /// How often the system's function is called.
    pub fn calls(&self) -> usize {
        let each =
            self.system.handles.is_some() || self.system.message.trigger() == Trigger::Manual;
        if each { self.subject().rows as usize } else { 1 }
    }

    fn segment_view(&self, segment: SegmentId, rows: u32) -> v1::View {
        v1::View { segment: segment as u32, offset: 0, rows: rows.into() }
    }

    pub fn spawn_ids(&self) -> SpawnIds<'_> {
        let v1::Spawning { lane, lanes, free } = self.request.spawning.unwrap_or_default();
        // SAFETY: there are so many free ids, and they change only between waves.
        let free = unsafe { self.slice(&self.segment_view(SegmentId::SegmentFree, free)) };
        SpawnIds { free, slots: self.request.slots, lane, lanes }
    }

    #[inline]
    pub fn address(&self, view: &v1::View) -> *mut u8 {
        self.segments.borrow().base(view.segment).wrapping_add(view.offset as usize)
    }

    /// # Safety
    ///
    /// The view must be of values of `T` that do not change during the run.
    #[inline]
    pub unsafe fn slice<T>(&self, view: &v1::View) -> &[T] {
        // SAFETY: the kernel's views are mapped and aligned until the run ends.
        unsafe { std::slice::from_raw_parts(self.address(view).cast(), view.rows as usize) }
    }

    /// The first bytes of a view that an answer brought.
    pub fn copy(&self, view: &v1::View, size: usize) -> Vec<u8> {
        let mapped = self.segments.borrow().size(view.segment).saturating_sub(view.offset as usize);
        assert!(size <= mapped, "an answer is cut short");
        // SAFETY: the bytes are mapped, and stay as they are until the next ask.
        unsafe { self.slice(&v1::View { rows: size as u64, ..*view }) }.to_vec()
    }
}
