//! What the kernel has told the plugin of the game.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::naming::package;
use super::suggestion::suggestion;
use crate::data::declared::TypeInfo;
use crate::data::field::load;
use crate::data::packing::unpack_all;
use crate::{Options, Role, Type, v1};

pub struct Catalogue {
    welcome: v1::Welcome,
    ids: HashMap<String, u32>,
    /// The id of the package's type of options, and their value.
    options: Option<(u32, Vec<u8>)>,
}

static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();

pub fn catalogue() -> &'static Catalogue {
    CATALOGUE.get().expect("the game has not begun")
}

/// The package's options, as the game sets them under `[options.PACKAGE]`. They are valid on any
/// thread for the life of the process, with their strings and lists.
#[track_caller]
pub fn options<T: Options>() -> T {
    match &catalogue().options {
        Some((id, value)) if *id == T::info().id() => load(value),
        _ => panic!(
            "a package reads only its own options, not {}; have that package put what you need in \
             a resource",
            T::info().name()
        ),
    }
}

pub fn is_own(name: &str) -> bool {
    name.split_once('.').is_some_and(|(owner, _)| owner == package())
}

impl Catalogue {
    /// The kernel has accepted the layout of every type in the program.
    pub fn open(welcome: v1::Welcome) {
        let ids = welcome.catalogue.iter().map(|one| one.name.clone()).zip(0..).collect();
        let is_options = |(one, _): &(&Type, u32)| one.role() == Role::Options && is_own(&one.name);
        let options = welcome.catalogue.iter().zip(0..).find(is_options).map(|(one, id)| {
            let given = welcome.options.clone().filter(|values| !values.data.is_empty());
            let mut values = given.or(one.default_value.clone()).unwrap_or_default();
            values.data.resize(one.layout().size as usize, 0);
            (id, unpack_all(one.layout(), values.data, &values.heap))
        });
        let catalogue = CATALOGUE.get_or_init(|| Self { welcome, ids, options });
        for info in TypeInfo::all() {
            // A test may have types that the plugin lacks.
            if let Ok(id) = catalogue.id_of(&info.name()) {
                info.set_id(id);
            }
        }
    }

    pub fn types(&self) -> &[Type] {
        &self.welcome.catalogue
    }

    pub fn get(&self, id: u32) -> &Type {
        &self.types()[id as usize]
    }

    pub fn id_of(&self, name: &str) -> Result<u32, String> {
        self.ids.get(name).copied().ok_or_else(|| {
            let hint = suggestion(name, self.types().iter().map(|one| one.name.as_str()));
            format!("the game has no type {name:?}{hint}")
        })
    }

    /// With its id.
    pub fn scene(&self, name: &str) -> Result<(u32, &v1::SceneInfo), String> {
        let scenes = &self.welcome.scenes;
        (0..).zip(scenes).find(|(_, scene)| scene.name == name).ok_or_else(|| {
            let hint = suggestion(name, scenes.iter().map(|scene| scene.name.as_str()));
            format!("the game has no scene or prefab {name:?}{hint}")
        })
    }

    pub fn tick_rate(&self) -> u32 {
        self.welcome.tick_rate
    }

    pub fn is_headless(&self) -> bool {
        self.welcome.headless
    }
}
