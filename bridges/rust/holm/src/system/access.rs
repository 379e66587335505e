//! What parameters access, in a form that the compiler can check for aliasing.
//!
//! The rule is the kernel's, which checks it again: it also sees untyped queries, and two Rust
//! types that stand for one type of the game.

use super::function::Function;
use crate::Declared;
use crate::data::declared::TypeInfo;
use crate::v1::{Access, Filter};

/// One term of a query, or a resource.
#[derive(Clone, Copy)]
pub struct TermAccess {
    key: &'static str,
    pub(crate) info: fn() -> &'static TypeInfo,
    pub(crate) access: Access,
    pub(crate) optional: bool,
    pub(crate) filter: Filter,
    /// Not 0 in an `Or`.
    pub(crate) group: u32,
}

/// Tuples nest, and constants cannot be joined, so terms form a tree.
#[derive(Clone, Copy)]
pub enum AccessTree {
    One(TermAccess),
    All(&'static [AccessTree]),
    Any(&'static [AccessTree]),
}

impl AccessTree {
    pub(crate) const NONE: Self = Self::All(&[]);

    pub(crate) const fn one<T: Declared>(access: Access, optional: bool, filter: Filter) -> Self {
        Self::One(TermAccess { key: T::KEY, info: T::info, access, optional, filter, group: 0 })
    }

    pub(crate) const fn any(parts: &'static [Self]) -> Self {
        let mut part = 0;
        while part < parts.len() && matches!(parts[part], Self::One(_)) {
            part += 1;
        }
        assert!(
            part > 0 && part == parts.len(),
            "an Or takes a tuple of With, Without, Added and Changed, with no tuple or Or in it"
        );
        Self::Any(parts)
    }

    pub(crate) const fn len(&self) -> usize {
        let (Self::All(parts) | Self::Any(parts)) = self else { return 1 };
        let (mut count, mut part) = (0, 0);
        while part < parts.len() {
            count += parts[part].len();
            part += 1;
        }
        count
    }

    pub(crate) const fn get(&self, index: usize) -> TermAccess {
        self.find(index, index)
    }

    /// `position` is that of the term in the whole tree. An `Or` is numbered after its first term.
    const fn find(&self, mut index: usize, position: usize) -> TermAccess {
        let parts = match self {
            Self::One(term_access) => return *term_access,
            Self::Any(parts) => {
                return TermAccess { group: (position - index + 1) as u32, ..parts[index].get(0) };
            }
            Self::All(parts) => parts,
        };
        let mut part = 0;
        while index >= parts[part].len() {
            index -= parts[part].len();
            part += 1;
        }
        parts[part].find(index, position)
    }
}

const fn same_type(one: TermAccess, other: TermAccess) -> bool {
    let (one, other) = (one.key.as_bytes(), other.key.as_bytes());
    let mut at = 0;
    while at < one.len() && at < other.len() && one[at] == other[at] {
        at += 1;
    }
    at == one.len() && at == other.len()
}

const fn aliases(one: TermAccess, other: TermAccess) -> bool {
    let (write, read) = (Access::Write as i32, Access::Read as i32);
    let (left, right) = (one.access as i32, other.access as i32);
    (left == write && (right == write || right == read)) || (left == read && right == write)
}

const fn excludes(one: TermAccess, other: TermAccess) -> bool {
    let without = matches!(one.access, Access::Without);
    without
        && one.group == 0
        && other.group == 0
        && !other.optional
        && !matches!(other.access, Access::Without)
}

/// Panics if two parameters, or one with itself, can reach one value and write it.
const fn check_pair(left: &AccessTree, right: &AccessTree, same: bool) {
    let (mut conflict, mut disjoint) = (false, false);
    let (rows, columns) = (left.len(), right.len());
    let mut pair = 0;
    while pair < rows * columns {
        let (one, other) = (left.get(pair / columns), right.get(pair % columns));
        if !(same && pair / columns == pair % columns) && same_type(one, other) {
            conflict |= aliases(one, other);
            disjoint |= excludes(one, other) || excludes(other, one);
        }
        pair += 1;
    }
    assert!(
        !conflict || disjoint,
        "this system can reach one value twice, and writes it; use one query, or keep two apart \
         with a component that one requires and the other excludes"
    );
}

/// Fails to compile, as a constant, if the function's parameters alias.
pub const fn check<Marker, F: Function<Marker>>(_: &F) {
    check_parameters(F::ACCESS);
}

pub const fn check_parameters(parameters: &[AccessTree]) {
    let mut left = 0;
    while left < parameters.len() {
        let mut right = left;
        while right < parameters.len() {
            check_pair(&parameters[left], &parameters[right], left == right);
            right += 1;
        }
        left += 1;
    }
}
