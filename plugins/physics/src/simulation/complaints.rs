//! Names bad input once. What has been named is a part of the simulation, so a restart repeats nothing.

use holm::Entity;
use serde::{Deserialize, Serialize};

use crate::collections::{Id, Set};

const MOST_NAMED: usize = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Complaints {
    named: Set<Id>,
    #[serde(skip)]
    lines: Vec<String>,
}

impl Complaints {
    /// `subject` comes before the entity's name, and `rest` after it.
    pub fn name(&mut self, subject: &str, id: Id, rest: &str) {
        if self.named.len() > MOST_NAMED || !self.named.insert(id) {
            return;
        }
        self.lines.push(match self.named.len() {
            ..=MOST_NAMED => format!("{subject} {} {rest}", Entity::from_id(id)),
            _ => "more entities are left out of physics, and are not named".into(),
        });
    }

    pub fn left_out(&mut self, subject: &str, id: Id, cause: &str) {
        self.name(subject, id, &format!("is left out of physics while {cause}"));
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lines)
    }
}
