use super::matches::{Chunk, Matches};
use crate::data::entity::Slot;
use crate::process::catalogue::catalogue;
use crate::system::declaration::Declaration;
use crate::v1::{self, Access, Filter};
use crate::{Context, Entity, Param, Type, Value};

/// The terms of an [`UntypedQuery`], by the full names of their components.
#[derive(Clone, Default)]
#[must_use]
pub struct Terms(pub(crate) Vec<v1::Term>);

impl Terms {
    /// With no terms, which matches every entity.
    pub fn new() -> Self {
        Self::default()
    }

    fn term(mut self, component: &str, access: Access) -> Self {
        self.0.push(v1::Term::plain(component.into(), access));
        self
    }

    /// Adds a term that reads.
    pub fn read(self, component: &str) -> Self {
        self.term(component, Access::Read)
    }

    /// Adds a term that reads and writes.
    pub fn write(self, component: &str) -> Self {
        self.term(component, Access::Write)
    }

    /// Adds a term for entities that have the component.
    pub fn with(self, component: &str) -> Self {
        self.term(component, Access::With)
    }

    /// Adds a term for entities that lack it.
    pub fn without(self, component: &str) -> Self {
        self.term(component, Access::Without)
    }

    #[track_caller]
    fn change_last(mut self, change: impl FnOnce(&mut v1::Term)) -> Self {
        change(self.0.last_mut().expect("this changes the last term, so add one first"));
        self
    }

    /// Lets entities that lack the last term's component match too.
    #[track_caller]
    pub fn optional(self) -> Self {
        self.change_last(|term| term.optional = true)
    }

    /// Narrows the last term as [`Added`](crate::Added) does.
    #[track_caller]
    pub fn added(self) -> Self {
        self.change_last(|term| term.set_filter(Filter::Added))
    }

    /// Narrows the last term as [`Changed`](crate::Changed) does.
    #[track_caller]
    pub fn changed(self) -> Self {
        self.change_last(|term| term.set_filter(Filter::Changed))
    }
}

/// A query for components that are known only at run time. Its terms are in the system's
/// [options](crate::SystemOptions::query). A system takes one for each, or a `Vec` of them all.
#[derive(Clone, Copy)]
pub struct UntypedQuery<'run> {
    matches: &'run Matches,
    slots: &'run [Slot],
    terms: &'run [v1::Term],
    types: &'run [u32],
    /// Its values write through shared references, so it stays on one thread.
    thread: std::marker::PhantomData<*const ()>,
}

impl<'run> UntypedQuery<'run> {
    /// The type of each term.
    pub fn types(&self) -> Vec<&'static Type> {
        self.types.iter().map(|&id| catalogue().get(id)).collect()
    }

    /// Each match.
    pub fn iter(&self) -> impl Iterator<Item = Row<'run>> + use<'run> {
        let query = *self;
        self.matches.each_row().map(move |(chunk, row)| Row { query, chunk, row })
    }

    /// The entity's row, unless it is dead or does not match.
    pub fn get(&self, entity: Entity) -> Option<Row<'run>> {
        self.matches.find(self.slots, entity).map(|(chunk, row)| Row { query: *self, chunk, row })
    }

    /// The number of matches.
    pub fn len(&self) -> usize {
        self.matches.rows
    }

    /// Whether nothing matches.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// One match of an [`UntypedQuery`].
#[derive(Clone, Copy)]
pub struct Row<'run> {
    query: UntypedQuery<'run>,
    chunk: &'run Chunk,
    row: usize,
}

impl<'run> Row<'run> {
    /// Whose it is.
    pub fn entity(&self) -> Entity {
        // SAFETY: the chunk has this row.
        unsafe { *self.chunk.entities.add(self.row) }
    }

    /// The value of the nth term, unless the entity lacks it or the term gives none.
    pub fn get(&self, term: usize) -> Option<Value<'run>> {
        let declared = self.query.terms.get(term).filter(|term| term.has_value())?;
        let column = Some(self.chunk.columns[term]).filter(|column| !column.is_null())?;
        let shape = catalogue().get(self.query.types[term]).layout();
        let bytes = column.wrapping_add(self.row * shape.size as usize);
        let writable = declared.access() == Access::Write;
        if writable {
            self.query.matches.written.add(self.chunk.id, self.row);
        }
        // SAFETY: the row is mapped with the term's access, and the kernel refuses a system in which
        // a typed query conflicts with it.
        Some(unsafe { Value::new(shape, bytes, writable) })
    }

    /// As [`get`](Self::get), but panics if there is none.
    #[track_caller]
    pub fn value(&self, term: usize) -> Value<'run> {
        let Some(value) = self.get(term) else { panic!("term {term} has no value in this row") };
        value
    }
}

// SAFETY: the options have declared its terms.
unsafe impl Param for UntypedQuery<'_> {
    type Item<'run> = UntypedQuery<'run>;

    fn declare(system: &mut Declaration) -> usize {
        system.untyped_taken += 1;
        system.untyped_taken - 1
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> UntypedQuery<'run> {
        UntypedQuery {
            matches: &context.run.queries[index],
            slots: context.slots,
            terms: &context.run.system.message.queries[index].terms,
            types: &context.run.system.query_types[index],
            thread: std::marker::PhantomData,
        }
    }
}

/// All the untyped queries that earlier parameters have not taken.
// SAFETY: the options have declared their terms.
unsafe impl Param for Vec<UntypedQuery<'_>> {
    type Item<'run> = Vec<UntypedQuery<'run>>;

    fn declare(system: &mut Declaration) -> usize {
        let first = system.untyped_taken;
        system.untyped_taken = first.max(system.untyped);
        first
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, first: usize) -> Self::Item<'run> {
        // SAFETY: these are the indices of untyped queries.
        let fetch = |index| unsafe { UntypedQuery::fetch(context, index) };
        (first..context.run.system.untyped).map(fetch).collect()
    }
}
