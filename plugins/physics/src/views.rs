//! The queries of the systems, and the way between their columns and a scene.

use deps::transform::Transform;
use holm::prelude::*;
use rapier3d::math::Vector;

use crate::collections::Id;
use crate::geometry::models::Models;
use crate::queries::QueryIndex;
use crate::scene::node::{ColliderSpec, Components, Node};
use crate::scene::watch::{Chunk, Watch};
use crate::types::{Body, Character, Collider, Joint};

type Maybe<T> = Option<&'static T>;

pub type Everything<'run> = Query<
    'run,
    (Entity, &'static Transform, Maybe<Parent>, Maybe<Collider>, Maybe<Body>, Maybe<Character>),
>;

// The kernel compares all that a system may write, so fixed colliders have a query that only reads.
pub type Others<'run> = Query<
    'run,
    (Entity, &'static Transform, Maybe<Parent>, Maybe<Collider>),
    (Without<Body>, Without<Character>),
>;
pub type Bodies<'run> = Query<
    'run,
    (Entity, &'static mut Transform, Maybe<Parent>, Maybe<Collider>, &'static mut Body),
    Without<Character>,
>;
pub type Characters<'run> =
    Query<'run, (Entity, &'static mut Transform, Maybe<Parent>, &'static mut Character)>;
pub type Joints<'run> = Query<'run, (Entity, &'static mut Joint)>;

pub struct WritableWorld<'a, 'b, 'c, 'd> {
    pub others: Others<'a>,
    pub bodies: Bodies<'b>,
    pub characters: Characters<'c>,
    pub joints: Joints<'d>,
}

/// The index for queries, and what keeps it up with the world.
#[derive(Default)]
pub struct LiveIndex {
    index: QueryIndex,
    watch: Watch,
    models_version: u64,
}

fn chunk<'a>(
    entities: &'a [Entity],
    transforms: &'a [Transform],
    parents: Option<&'a [Parent]>,
) -> Chunk<'a> {
    Chunk { entities, transforms, parents: parents.unwrap_or_default(), ..Chunk::default() }
}

impl WritableWorld<'_, '_, '_, '_> {
    /// Without the colliders, whose changes the kernel tells.
    pub fn chunks(&self) -> Vec<Chunk<'_>> {
        let others = self.others.chunks().map(|(entities, transforms, parents, colliders)| Chunk {
            hides_colliders: colliders.is_some(),
            ..chunk(entities, transforms, parents)
        });
        let bodies =
            self.bodies.chunks().map(|(entities, transforms, parents, colliders, bodies)| Chunk {
                bodies,
                hides_colliders: colliders.is_some(),
                ..chunk(entities, transforms, parents)
            });
        let characters =
            self.characters.chunks().map(|(entities, transforms, parents, characters)| Chunk {
                characters,
                ..chunk(entities, transforms, parents)
            });
        others.chain(bodies).chain(characters).collect()
    }

    pub fn joint_chunks(&self) -> impl Iterator<Item = Chunk<'_>> {
        self.joints.chunks().map(|(entities, joints)| Chunk {
            entities,
            joints,
            ..Chunk::default()
        })
    }

    pub fn read(&self, id: Id, models: &mut Models) -> Option<Node> {
        let entity = Entity::from_id(id);
        let components = if let Some((_, transform, parent, collider, body)) =
            self.bodies.get(entity)
        {
            Components { transform, parent, collider, body: Some(body), character: None }
        } else if let Some((_, transform, parent, character)) = self.characters.get(entity) {
            Components { transform, parent, collider: None, body: None, character: Some(character) }
        } else {
            let (_, transform, parent, collider) = self.others.get(entity)?;
            Components { transform, parent, collider, body: None, character: None }
        };
        Some(Node::of(&components, models))
    }

    /// The simulation changes nothing of an entity that is neither a body nor a character.
    pub fn write(&mut self, id: Id, node: &Node) {
        let entity = Entity::from_id(id);
        let transform = match (node.body, node.character) {
            (Some(now), _) => self.bodies.get_mut(entity).map(|(_, transform, _, _, body)| {
                *body = now;
                transform
            }),
            (_, Some(now)) => {
                self.characters.get_mut(entity).map(|(_, transform, _, character)| {
                    *character = now;
                    transform
                })
            }
            _ => None,
        };
        if let Some(transform) = transform {
            (transform.position, transform.rotation) = (node.place.position, node.place.rotation);
        }
    }
}

/// Reads the models that colliders name, and makes their shapes.
pub fn prepare_models(everything: &Everything, models: &mut Models) {
    for (_, transform, _, collider, ..) in everything {
        let scale = Vector::from(transform.scale);
        if let Some(collider) = collider.filter(|one| !one.model.is_empty())
            && (scale * Vector::from(collider.size)).is_finite()
        {
            ColliderSpec::of(collider, models).shape(scale, models);
        }
    }
}

impl LiveIndex {
    /// It looks at the world once for each batch.
    pub fn current(
        &mut self,
        ctx: &Context,
        everything: &Everything,
        models: &mut Models,
    ) -> &QueryIndex {
        if ctx.argument_index() > 0 {
            return &self.index;
        }
        let (scene, mut suspects) = (self.index.scene(), Vec::new());
        let version = models.refresh();
        if std::mem::replace(&mut self.models_version, version) != version {
            suspects.extend(scene.ids());
        }
        let chunks = everything.chunks().map(
            |(entities, transforms, parents, colliders, bodies, characters)| Chunk {
                colliders: colliders.unwrap_or_default(),
                bodies: bodies.unwrap_or_default(),
                characters: characters.unwrap_or_default(),
                ..chunk(entities, transforms, parents)
            },
        );
        self.watch.compare_scene(scene, chunks.collect(), &mut suspects);
        let changes = scene.changes(&suspects, |id| {
            let (_, transform, parent, collider, body, character) =
                everything.get(Entity::from_id(id))?;
            Some(Node::of(&Components { transform, parent, collider, body, character }, models))
        });
        self.index.apply(&changes, models);
        &self.index
    }
}
