use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use super::catalogue::catalogue;
use super::connection::Channel;
use crate::data::field::bytes_of;
use crate::data::heap::{Phase, phase};
use crate::data::packing::{pack, pack_into, refers_to_entity};
use crate::data::post_heap::mark_posted;
use crate::v1::{self, post, post::Post};
use crate::world::bundle::Sink;
use crate::{Bundle, Component, Declared, Entity, Event, NoAnswer, Resource, Transaction, Type};

/// Data from outside the world, which applies in order and in one frame. It copies what it is
/// given, strings and lists included.
#[derive(Clone, Default)]
pub struct Posts(pub(crate) Vec<v1::Post>);

fn describe<T: Declared>() -> &'static Type {
    catalogue().get(T::info().id())
}

fn packed<T: Declared>(value: &T) -> (String, Option<v1::Values>) {
    let described = describe::<T>();
    (described.name.clone(), Some(pack(described.layout(), value)))
}

/// A scene of one entity.
struct SpawnSink(v1::Snapshot);

impl Sink for SpawnSink {
    fn take<T: Component>(&mut self, component: &T) {
        let (described, bytes) = (describe::<T>(), bytes_of(component));
        // The kernel takes them for names within the scene, and would make them null.
        assert!(
            !refers_to_entity(described.layout(), &bytes),
            "a posted spawn cannot name other entities, as its {} does; post an event, and spawn \
             in its handler",
            described.name
        );
        let v1::Snapshot { types, tables, heap, .. } = &mut self.0;
        tables[0].types.push(types.len() as u32);
        tables[0].columns.push(pack_into(described.layout(), bytes, heap));
        types.push(described.clone());
    }
}

struct AddSink<'a>(&'a mut Posts, Entity);

impl Sink for AddSink<'_> {
    fn take<T: Component>(&mut self, component: &T) {
        let (r#type, value) = packed(component);
        self.0.push(Post::Add(post::Add { entity: self.1.id(), r#type, value }));
    }
}

impl Posts {
    /// With nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has nothing in it.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, post: Post) -> &mut Self {
        self.0.push(v1::Post { post: Some(post) });
        self
    }

    /// Sends an event.
    pub fn send<E: Event>(&mut self, event: E) -> &mut Self {
        let (r#type, values) = packed(&event);
        self.push(Post::Send(post::Send { r#type, count: 1, values }))
    }

    /// Spawns an entity. Its entity fields must be null.
    pub fn spawn(&mut self, components: impl Bundle) -> &mut Self {
        let entities = bytes_of(&Entity::from_id(1 << 32));
        let tables = vec![v1::snapshot::Table { entities, ..Default::default() }];
        let mut scene = SpawnSink(v1::Snapshot { tables, ..Default::default() });
        components.values(&mut scene);
        self.push(Post::Spawn(scene.0))
    }

    /// Despawns an entity and its descendants.
    pub fn despawn(&mut self, entity: Entity) -> &mut Self {
        self.push(Post::Despawn(entity.id()))
    }

    /// Adds or replaces components.
    pub fn add(&mut self, entity: Entity, components: impl Bundle) -> &mut Self {
        components.values(&mut AddSink(self, entity));
        self
    }

    /// Removes those of the components that the entity has.
    pub fn remove<B: Bundle>(&mut self, entity: Entity) -> &mut Self {
        let mut types = Vec::new();
        B::types(&mut types);
        for id in types {
            let r#type = catalogue().get(id).name.clone();
            self.push(Post::Remove(post::Remove { entity: entity.id(), r#type }));
        }
        self
    }

    /// Replaces the value of a resource.
    pub fn set<R: Resource>(&mut self, resource: R) -> &mut Self {
        let (r#type, value) = packed(&resource);
        self.push(Post::Set(post::Set { r#type, value, ..Default::default() }))
    }

    /// Adds a transaction, and returns the id of its [outcome](crate::TransactionOutcome).
    pub fn transact(&mut self, transaction: Transaction) -> u64 {
        // A new process must not repeat the ids of the last, whose outcomes may be on their way.
        let id = RandomState::new().hash_one(());
        let mut message = v1::Transaction { id, ..Default::default() };
        for step in transaction.0 {
            let argument = match catalogue().id_of(&step.argument_type) {
                Ok(id) => pack_into(catalogue().get(id).layout(), step.argument, &mut message.heap),
                Err(_) => Vec::new(),
            };
            message.calls.push(v1::transaction::Call { system: step.system, argument });
        }
        self.push(Post::Transact(message));
        id
    }
}

impl<E: Event> From<E> for Posts {
    fn from(event: E) -> Self {
        let mut posts = Self::new();
        posts.send(event);
        posts
    }
}

/// Hands an event, or [`Posts`], to the kernel, which attaches it to the next frame. Any thread may
/// post, in a run or outside one.
///
/// It does not wait for the posts to apply, and the kernel reports an invalid one on its standard
/// error. What a run posts is part of that run: it applies once, if the run commits.
pub fn post(posts: impl Into<Posts>) -> Result<(), NoAnswer> {
    let request = v1::PostRequest { posts: posts.into().0, wait: false };
    mark_posted();
    if request.posts.is_empty() {
        return Ok(());
    }
    if phase() == Phase::Run {
        RUN_POSTS.lock().unwrap().extend(request.posts);
        return Ok(());
    }
    // A thread of the plugin's own async runtime may not drive another.
    if tokio::runtime::Handle::try_current().is_ok() {
        let outcome = std::thread::spawn(|| send_request(request)).join();
        return outcome.unwrap_or_else(|cause| std::panic::resume_unwind(cause));
    }
    send_request(request)
}

/// What the runs that are going on have posted, those of the outermost first.
static RUN_POSTS: Mutex<Vec<v1::Post>> = Mutex::new(Vec::new());

/// What the threads of a run post during `body`.
pub fn posted_in(body: impl FnOnce()) -> Vec<v1::Post> {
    let earlier = RUN_POSTS.lock().unwrap().len();
    body();
    RUN_POSTS.lock().unwrap().split_off(earlier)
}

fn send_request(request: v1::PostRequest) -> Result<(), NoAnswer> {
    // The plugin's stream moves only while the main thread waits on it, so posts have their own.
    static CHANNEL: Mutex<Option<Channel>> = Mutex::new(None);

    let mut channel = CHANNEL.lock().unwrap();
    let channel = match &mut *channel {
        Some(open) => open,
        none => {
            let socket = std::env::var_os("HOLM_SOCKET").unwrap_or_default();
            none.insert(
                Channel::open(socket.as_ref()).map_err(|error| NoAnswer(error.to_string()))?,
            )
        }
    };
    match channel.call::<_, v1::PostReply>("/holm.v1.Control/Post", request) {
        Ok(_) => Ok(()),
        Err(status) => Err(NoAnswer(status.message().into())),
    }
}
