//! Which of the game's packages a type or a system belongs to.

use std::sync::{LazyLock, OnceLock};

static PACKAGE: LazyLock<String> =
    LazyLock::new(|| std::env::var("HOLM_PACKAGE").unwrap_or_default());
static EXPORTERS: OnceLock<&str> = OnceLock::new();

pub fn package() -> &'static str {
    &PACKAGE
}

/// `list` has "crate=package," for each crate that another plugin exports. What such a crate
/// declares is that plugin's.
pub fn set_exporters(list: &'static str) {
    EXPORTERS.get_or_init(|| list);
}

/// A test has no `holm::main!`, but Cargo gives it the same list.
fn from_environment() -> &'static str {
    std::env::var("HOLM_EXPORTERS").unwrap_or_default().leak()
}

/// The package of what the Cargo package `origin` declares.
pub fn package_of(origin: &str) -> &'static str {
    let mut pairs =
        EXPORTERS.get_or_init(from_environment).split(',').filter_map(|pair| pair.split_once('='));
    pairs.find(|&(exported, _)| exported == origin).map_or(package(), |(_, package)| package)
}

/// "package.name", unless `name` has a package already.
pub fn type_name(origin: &str, name: &str) -> String {
    if name.contains('.') { name.into() } else { format!("{}.{name}", package_of(origin)) }
}
