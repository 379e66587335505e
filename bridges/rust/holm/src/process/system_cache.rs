//! What a process keeps of a system's earlier runs, so that the kernel need not send it again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::segments::Segments;
use crate::v1;
use crate::world::matches::Matches;

#[derive(Default)]
struct CachedQuery {
    chunks: Vec<v1::Chunk>,
    /// With the version of the segments that it points into. A run that waits for an answer keeps
    /// its own, if the system is asked meanwhile.
    bound: Option<(u64, Rc<Matches>)>,
}

#[derive(Default)]
pub struct SystemCache {
    queries: RefCell<Vec<CachedQuery>>,
    /// The last run with `keep`.
    pub repeated: Cell<Option<Box<v1::Run>>>,
}

impl SystemCache {
    /// Takes the chunks out of `messages`, which it leaves `unchanged`. `types` has the id of each
    /// term's type, for each query.
    pub fn bind(
        &self,
        messages: &mut [v1::Matches],
        types: &[Vec<u32>],
        segments: &Segments,
    ) -> Vec<Rc<Matches>> {
        let mut queries = self.queries.borrow_mut();
        queries.resize_with(types.len(), CachedQuery::default);
        let each = queries.iter_mut().zip(messages).zip(types).map(|((query, message), types)| {
            if !std::mem::replace(&mut message.unchanged, true) {
                *query = CachedQuery { chunks: std::mem::take(&mut message.chunks), bound: None };
            }
            query.bound.take_if(|(version, _)| *version != segments.version());
            let (_, matches) = query.bound.get_or_insert_with(|| {
                (segments.version(), Matches::bind(&query.chunks, types, segments).into())
            });
            matches.written.begin_run(message.wants_written);
            Rc::clone(matches)
        });
        each.collect()
    }
}
