use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use super::connection::Connection;
use crate::data::post_heap::mark_posted;
use crate::{Posts, v1};

/// The frame that a backend is making. It is also the [`Posts`] that are the frame's input.
pub struct NextFrame {
    request: v1::FrameRequest,
    posts: Posts,
    dt: Option<f64>,
    pace: Duration,
    last: bool,
}

#[track_caller]
fn checked(seconds: f64) -> f64 {
    assert!((0.0..=1e9).contains(&seconds), "give from 0 to 1000000000 seconds, not {seconds}");
    seconds
}

impl NextFrame {
    /// The number of ticks completed.
    pub fn tick(&self) -> u64 {
        self.request.tick
    }

    /// Whether there is one tick in each frame whatever its length, so that nothing need wait.
    pub fn flat_out(&self) -> bool {
        self.request.flat_out
    }

    /// Sets the frame's length. By default it is the real time since the last frame.
    #[track_caller]
    pub fn set_dt(&mut self, seconds: f64) {
        self.dt = Some(checked(seconds));
    }

    /// Holds the frame back until so long after the last, unless the game runs flat out. The plugin
    /// answers runs meanwhile.
    #[track_caller]
    pub fn pace(&mut self, seconds: f64) {
        self.pace = Duration::from_secs_f64(checked(seconds));
    }

    /// Ends the game after this frame.
    pub fn quit(&mut self) {
        self.last = true;
    }
}

impl Deref for NextFrame {
    type Target = Posts;

    fn deref(&self) -> &Posts {
        &self.posts
    }
}

impl DerefMut for NextFrame {
    fn deref_mut(&mut self) -> &mut Posts {
        &mut self.posts
    }
}

pub struct Backend {
    function: Box<dyn FnMut(&mut NextFrame)>,
    request: Option<v1::FrameRequest>,
    delayed: Option<NextFrame>,
    /// When the last frame was sent, and when it was due; at first, both are the first request.
    times: Option<(Instant, Instant)>,
    carry_nanoseconds: f64,
}

impl Backend {
    pub fn new(function: Box<dyn FnMut(&mut NextFrame)>) -> Self {
        Self { function, request: None, delayed: None, times: None, carry_nanoseconds: 0.0 }
    }

    pub fn queue_request(&mut self, request: v1::FrameRequest) {
        self.times.get_or_insert_with(|| (Instant::now(), Instant::now()));
        self.request = Some(request);
    }

    /// Makes the frame that was asked for, and sends it if it is due. Otherwise says when it is.
    pub fn advance(&mut self, connection: &Connection) -> Option<Instant> {
        let (sent, due) = self.times.as_mut()?;
        if let Some(request) = self.request.take() {
            let (posts, pace) = Default::default();
            let frame =
                self.delayed.insert(NextFrame { request, posts, dt: None, pace, last: false });
            (self.function)(frame);
            mark_posted();
            // Counted from when the last was due, so that waking late does not slow the rate.
            let pace = if request.flat_out { Duration::ZERO } else { frame.pace };
            *due = Instant::now().max(*due + pace);
        }
        self.delayed.as_ref()?;
        let now = Instant::now();
        if now < *due {
            return Some(*due);
        }

        let frame = self.delayed.take()?;
        let mut nanoseconds = (now - std::mem::replace(sent, now)).as_nanos() as u64;
        if let Some(seconds) = frame.dt {
            // Rounding up gives each frame of 1/60 s a whole tick; the excess comes off later ones.
            self.carry_nanoseconds += seconds * 1e9;
            nanoseconds = (self.carry_nanoseconds - 1e-3).ceil() as u64;
            self.carry_nanoseconds -= nanoseconds as f64;
        }
        let (posts, last) = (frame.posts.0, frame.last);
        connection.send(v1::from_plugin::Message::Frame(v1::Frame { nanoseconds, posts, last }));
        None
    }
}
