//! Gathers a system's declaration from its options and its parameters.

use super::access::AccessTree;
use super::options::Timing;
use crate::data::declared::TypeInfo;
use crate::process::catalogue::catalogue;
use crate::process::failure::fail;
use crate::v1::{self, Access, Filter, Trigger};
use crate::{Kind, Role, SystemOptions};

const PLAYER: &str = "player.Player";

/// A system as the kernel is told of it, and where each part of a run belongs.
pub struct Declaration {
    pub(crate) message: v1::System,
    /// "package.system".
    pub(crate) name: String,
    /// For each query, the id of each term's type.
    pub(crate) query_types: Vec<Vec<u32>>,
    /// The id of each of `sends`.
    pub(crate) sent_types: Vec<u32>,
    /// The manual systems that it asks, with the names of their argument and their answer.
    pub(crate) asked: Vec<[String; 3]>,
    /// The first so many queries are untyped, and parameters have taken so many of those.
    pub(crate) untyped: usize,
    pub(crate) untyped_taken: usize,
    /// For a handler, its event's index in `receives`.
    pub(crate) handles: Option<usize>,
    /// For a per-player system, the query for the players.
    pub(crate) player_query: Option<usize>,
    /// What only the context accesses: a type's id, and its index in the queries or the resources.
    pub(crate) context_access: Vec<(u32, usize)>,
}

/// The position of `name`, which is added if it is new.
pub fn add_once(names: &mut Vec<String>, name: String) -> usize {
    names.iter().position(|other| *other == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    })
}

impl v1::Term {
    pub(crate) fn plain(name: String, access: Access) -> Self {
        Self { r#type: name, access: access.into(), ..Self::default() }
    }

    pub(crate) fn has_value(&self) -> bool {
        matches!(self.access(), Access::Read | Access::Write)
    }

    fn is_required(&self) -> bool {
        !self.optional && self.access() != Access::Without && self.group == 0
    }
}

impl Declaration {
    pub(crate) fn new(name: &str, options: &SystemOptions) -> Self {
        let mut system = Self {
            message: v1::System { name: name.into(), ..options.message.clone() },
            name: format!("{}.{name}", crate::process::naming::package()),
            query_types: Vec::new(),
            sent_types: Vec::new(),
            asked: Vec::new(),
            untyped: options.untyped.len(),
            untyped_taken: 0,
            handles: None,
            player_query: None,
            context_access: Vec::new(),
        };
        for terms in &options.untyped {
            system.add_query(terms.0.clone());
        }
        system
    }

    pub(crate) fn refuse(&self, reason: &str) -> ! {
        fail(format!("{}: {reason}", self.name))
    }

    fn add_query(&mut self, terms: Vec<v1::Term>) -> usize {
        let id =
            |term: &v1::Term| catalogue().id_of(&term.r#type).unwrap_or_else(|e| self.refuse(&e));
        self.query_types.push(terms.iter().map(id).collect());
        self.message.queries.push(v1::Query { terms });
        self.query_types.len() - 1
    }

    /// The terms that have a value must come first, and keep their positions.
    pub(crate) fn add_typed_query(&mut self, accesses: &AccessTree) -> usize {
        let mut terms: Vec<v1::Term> = Vec::new();
        for term_access in (0..accesses.len()).map(|index| accesses.get(index)) {
            // Views are of this Rust type, so the kernel must have accepted its layout.
            let name = catalogue().get((term_access.info)().id()).name.clone();
            let mut term = v1::Term::plain(name, term_access.access);
            (term.optional, term.filter) = (term_access.optional, term_access.filter.into());
            term.group = term_access.group;
            let joins = |earlier: &&mut v1::Term| {
                earlier.r#type == term.r#type
                    && earlier.is_required()
                    && term_access.access == Access::With
                    && term.group == 0
            };
            match terms.iter_mut().find(joins) {
                // Whatever is added has also changed, so of the two, Added is the stricter.
                Some(earlier)
                    if earlier.filter() == Filter::None || term_access.filter == Filter::Added =>
                {
                    earlier.filter = term.filter;
                }
                Some(_) => {}
                None => terms.push(term),
            }
        }
        self.add_query(terms)
    }

    pub(crate) fn add_resource(&mut self, resource: &TypeInfo, access: Access) -> usize {
        let name = catalogue().get(resource.id()).name.clone();
        self.message.resources.push(v1::ResourceAccess { r#type: name, access: access.into() });
        self.message.resources.len() - 1
    }

    /// The function is called once for each of these events, or arguments.
    pub(crate) fn call_for_each(&mut self, subject: &TypeInfo, role: Role) {
        if self.handles.is_some() || !self.message.argument.is_empty() {
            self.refuse("it takes two events or messages; read further events with a Reader");
        }
        if role == Role::Event {
            self.handles = Some(add_once(&mut self.message.receives, subject.name()));
            self.message.event_only = true;
        } else {
            self.message.argument = subject.name();
        }
    }

    /// Adds what depends on the parameters, once they have all been declared.
    pub(crate) fn finish(&mut self, options: &SystemOptions) {
        self.check_timing(options.per_player);
        self.message.period = match options.timing {
            Timing::Tick => Ok(None),
            Timing::Every(seconds) => seconds.fraction().map(Some),
            Timing::Rate(rate) => rate.fraction().map(|rate| {
                Some(v1::Period { numerator: rate.denominator, denominator: rate.numerator })
            }),
        }
        .unwrap_or_else(|error| self.refuse(&format!("its rate or interval of {error}")));

        let mut context_access = options.context_access.clone();
        context_access.sort_by_key(|&(_, _, access)| access != Access::Write);
        for (info, role, access) in context_access {
            self.add_context_access(info, role, access);
        }
        if options.per_player {
            self.add_player_query();
        }
        if self.untyped_taken != self.untyped {
            let (taken, given) = (self.untyped_taken, self.untyped);
            self.refuse(&format!("it takes {taken} UntypedQuery, but its options have {given}"));
        }
    }

    fn check_timing(&self, per_player: bool) {
        let has_message = !(self.message.argument.is_empty() && self.message.answer.is_empty());
        match self.message.trigger() {
            Trigger::Manual if self.handles.is_some() => self.refuse("a handler cannot be manual"),
            Trigger::Manual if per_player => {
                self.refuse("a manual system cannot be per_player; name the player in its argument")
            }
            Trigger::Manual | Trigger::Migrate => {}
            _ if has_message => {
                self.refuse("only a manual system takes or returns a message; add `manual`")
            }
            _ => {}
        }
    }

    /// The context gets its own query or resource for the type, unless that would alias a parameter's.
    fn add_context_access(&mut self, info: &TypeInfo, role: Role, access: Access) {
        let name = info.name();
        let terms = self.message.queries.iter_mut().flat_map(|query| &mut query.terms);
        let mut declared: Vec<&mut i32> = terms
            .filter(|term| term.r#type == name && term.has_value())
            .map(|term| &mut term.access)
            .chain(
                self.message
                    .resources
                    .iter_mut()
                    .filter(|one| one.r#type == name)
                    .map(|one| &mut one.access),
            )
            .collect();
        if declared.iter().any(|declared| **declared == Access::Write as i32) {
            return;
        }
        match declared.first_mut() {
            Some(first) if access == Access::Write => **first = access.into(),
            _ => {
                let index = match role {
                    Role::Resource => self.add_resource(info, access),
                    _ => self.add_query(vec![v1::Term::plain(name, access)]),
                };
                self.context_access.push((info.id(), index));
            }
        }
    }

    fn add_player_query(&mut self) {
        let Ok(player) = catalogue().id_of(PLAYER) else {
            self.refuse(
                "per_player needs the package `player`; add `player = \"*\"` to [deps] in this \
                 package's manifest.toml",
            );
        };
        let first = catalogue().get(player).layout().fields.first();
        if !first.is_some_and(|first| {
            first.name == "number" && first.offset == 0 && first.layout().kind() == Kind::U32
        }) {
            self.refuse("per_player needs player.Player to begin with the u32 field `number`");
        }
        // A query of its own would be refused beside one that writes the players.
        let has_all = |query: &v1::Query| match query.terms.as_slice() {
            [only] if only.r#type == PLAYER => {
                only.has_value() && !only.optional && only.filter() == Filter::None
            }
            _ => false,
        };
        self.player_query = self.message.queries.iter().position(has_all);
        if self.player_query.is_none() {
            self.player_query =
                Some(self.add_query(vec![v1::Term::plain(PLAYER.into(), Access::Read)]));
        }
    }
}
