//! Answers the kernel's messages until the stream ends.

use std::cell::{Cell, RefCell};
use std::ptr::null_mut;

use super::backend::Backend;
use super::connection::{Connection, Received};
use super::failure::{catch_and_report, fail};
use super::run::Run;
use super::segments::Segments;
use crate::Plugin;
use crate::data::heap;
use crate::system::plugin::System;
use crate::v1::{self, SegmentId, Trigger, from_plugin, to_plugin};

pub struct Runner {
    connection: &'static Connection,
    systems: Vec<System>,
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

    fn run(&'static self, request: v1::Run) {
        let nested = self.depth.replace(self.depth.get() + 1) > 0;
        self.map(&request.segments, nested);
        let (segments, outbox) = match nested {
            true => (&self.mirror, null_mut()),
            false => (&self.segments, self.segments.borrow().base(SegmentId::SegmentOutbox as u32)),
        };
        let done =
            Run::execute(self, &self.systems[request.system as usize], request, segments, outbox);
        self.depth.set(self.depth.get() - 1);
        self.connection.send(from_plugin::Message::Done(done));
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
