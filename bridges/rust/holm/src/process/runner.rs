//! Answers the kernel's messages until the stream ends.

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;
use std::time::Instant;

use super::backend::Backend;
use super::connection::{Connection, Received};
use super::failure::{catch_and_report, fail};
use super::run::Run;
use super::segments::Segments;
use super::system_cache::SystemCache;
use crate::Plugin;
use crate::data::heap;
use crate::data::layout::PROGRESS_OFFSET;
use crate::system::plugin::System;
use crate::v1::{self, SegmentId, Trigger, from_plugin, to_plugin};

pub struct Runner {
    connection: &'static Connection,
    systems: Vec<System>,
    /// One for each system.
    caches: Vec<SystemCache>,
    backend: RefCell<Option<Backend>>,
    segments: RefCell<Segments>,
    /// A nested run may read what the waiting one has borrowed for writing. It does so at other
    /// addresses, as another process would.
    mirror: RefCell<Segments>,
    /// The number of runs that are going on.
    depth: Cell<usize>,
}

impl Runner {
    /// Declares the plugin's systems, and serves them.
    pub fn serve(connection: &'static Connection, plugin: Plugin) {
        let declare = plugin.declare();
        let runner: &Self = Box::leak(Box::new(Self {
            connection,
            caches: plugin.systems.iter().map(|_| SystemCache::default()).collect(),
            systems: plugin.systems,
            backend: plugin.backend.into(),
            segments: RefCell::default(),
            mirror: RefCell::default(),
            depth: Cell::new(0),
        }));
        for system in &runner.systems {
            for [callee, argument, answer] in &system.declaration.asked {
                runner
                    .check_call(callee, argument, Some(answer))
                    .unwrap_or_else(|error| fail(error));
            }
        }
        connection.send(from_plugin::Message::Declare(declare));

        loop {
            let due = runner
                .backend
                .borrow_mut()
                .as_mut()
                .and_then(|backend| backend.advance(connection));
            match connection.receive(due) {
                Received::Message(message) => runner.handle(*message),
                Received::Nothing => {}
                Received::End(_) => return,
            }
            runner.segments.borrow_mut().drop_old_mappings();
            runner.mirror.borrow_mut().drop_old_mappings();
        }
    }

    /// The kernel knows the types only of other plugins' calls.
    pub fn check_call(
        &self,
        callee: &str,
        argument: &str,
        answer: Option<&str>,
    ) -> Result<(), String> {
        let mut systems = self.systems.iter().map(|system| &system.declaration);
        let Some(system) = systems
            .find(|one| one.name == callee && one.message.trigger() == Trigger::Manual)
            .map(|one| &one.message)
        else {
            return Ok(());
        };
        let named = |name: &str| if name.is_empty() { "nothing" } else { name }.to_owned();
        if system.argument != argument {
            let (takes, given) = (named(&system.argument), named(argument));
            return Err(format!("{callee} takes {takes}, but is called with {given}"));
        }
        match answer.filter(|answer| *answer != system.answer).map(named) {
            Some(wanted) => Err(format!(
                "{callee} answers {}, but is asked for {wanted}",
                named(&system.answer)
            )),
            None => Ok(()),
        }
    }

    fn handle(&'static self, message: to_plugin::Message) {
        match message {
            to_plugin::Message::Run(request) => self.run(request),
            to_plugin::Message::Batch(batch) if self.depth.get() == 0 => self.run_batch(batch),
            to_plugin::Message::FrameRequest(request) => match &mut *self.backend.borrow_mut() {
                Some(backend) => backend.queue_request(request),
                None => fail("the kernel wants a frame, but this is no backend".into()),
            },
            _ => fail("the kernel sent a message out of turn".into()),
        }
    }

    fn map(&self, changed: &[v1::Segment], nested: bool) {
        let mut segments = self.segments.borrow_mut();
        for segment in changed {
            segments.update(segment);
        }
        if nested {
            self.mirror.borrow_mut().mirror(&segments);
        }
        let id = SegmentId::SegmentHeap as u32;
        // SAFETY: a mapping is dropped only between runs, after this has named its successor.
        unsafe { heap::set_kernel_heap(segments.base(id), segments.size(id)) };
    }

    /// For a run that is nested in no other, or for a batch.
    fn begin_outbox(&self) -> *mut u8 {
        let outbox = self.segments.borrow().base(SegmentId::SegmentOutbox as u32);
        // SAFETY: the outbox stays mapped, and the recorder keeps to the other part of it.
        unsafe { heap::begin_run(outbox) };
        outbox
    }

    /// `outbox` is null for a nested run. The answer lacks its id.
    fn execute(&'static self, request: &mut v1::Run, outbox: *mut u8) -> v1::Done {
        let index = request.system as usize;
        let system = &self.systems[index];
        let segments = if outbox.is_null() { &self.mirror } else { &self.segments };
        let types = &system.declaration.query_types;
        let queries = self.caches[index].bind(&mut request.queries, types, &segments.borrow());
        self.depth.set(self.depth.get() + 1);
        let done = Run::execute(self, system, request, queries, segments, outbox);
        self.depth.set(self.depth.get() - 1);
        done
    }

    fn run(&'static self, mut request: v1::Run) {
        let nested = self.depth.get() > 0;
        self.map(&request.segments, nested);
        let outbox = if nested { null_mut() } else { self.begin_outbox() };
        let done = self.execute(&mut request, outbox);
        self.connection.send(from_plugin::Message::Done(v1::Done { id: request.id, ..done }));
    }

    fn run_batch(&'static self, batch: v1::Batch) {
        self.map(&batch.segments, false);
        let outbox = self.begin_outbox();
        let mut whole = batch.runs.into_iter().map(Box::new).peekable();
        let mut earlier_nanoseconds = Vec::with_capacity(batch.systems.len());
        let mut began = Instant::now();
        for (id, (&system, &random)) in (batch.id..).zip(batch.systems.iter().zip(&batch.randoms)) {
            // SAFETY: the outbox's segment has this aligned word, which only the kernel reads.
            unsafe { outbox.add(PROGRESS_OFFSET).cast::<u64>().write_volatile(id) };
            let repeated = &self.caches[system as usize].repeated;
            let given = whole.next_if(|run| run.system == system);
            let Some(mut request) = given.or_else(|| repeated.take()) else {
                fail("the kernel repeats a run that it has not sent".into())
            };
            (request.id, request.random) = (id, random);
            (request.tick, request.slots) = (batch.tick, batch.slots);
            let done = self.execute(&mut request, outbox);
            if request.keep {
                repeated.set(Some(request));
            }
            let is_last = earlier_nanoseconds.len() + 1 == batch.systems.len();
            if is_last || heap::has_allocated() || done != v1::Done::default() {
                let done = v1::Done { id, earlier_nanoseconds, ..done };
                return self.connection.send(from_plugin::Message::Done(done));
            }
            let now = Instant::now();
            earlier_nanoseconds.push((now - std::mem::replace(&mut began, now)).as_nanos() as u64);
        }
    }

    /// Serves other runs while it waits. If one of those fails, so does the process, whatever the
    /// waiting system would catch.
    pub fn ask(&'static self, request: v1::Ask) -> v1::Answer {
        self.connection.send(from_plugin::Message::Ask(request));
        let answer = catch_and_report(self.connection, || {
            loop {
                let Received::Message(message) = self.connection.receive(None) else {
                    std::process::exit(0)
                };
                if let to_plugin::Message::Answer(answer) = *message {
                    self.map(&answer.segments, self.depth.get() > 1);
                    return answer;
                }
                self.handle(*message);
            }
        });
        answer.unwrap_or_else(|| std::process::exit(1))
    }
}
