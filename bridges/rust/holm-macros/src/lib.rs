//! The macros of the crate `holm`. Use them from there.

mod attributes;
mod enumeration;
mod loops;
mod structure;
mod system;

use proc_macro::TokenStream;
use syn::parse_macro_input;

fn finish(result: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    result.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares data of which an entity has at most one; with no fields, a tag.
#[proc_macro_derive(Component, attributes(holm))]
pub fn component(input: TokenStream) -> TokenStream {
    finish(structure::derive(&parse_macro_input!(input), Some("Component")))
}

/// Declares data of which the world has exactly one.
#[proc_macro_derive(Resource, attributes(holm))]
pub fn resource(input: TokenStream) -> TokenStream {
    finish(structure::derive(&parse_macro_input!(input), Some("Resource")))
}

/// Declares a notification that each reader sees once.
#[proc_macro_derive(Event, attributes(holm))]
pub fn event(input: TokenStream) -> TokenStream {
    finish(structure::derive(&parse_macro_input!(input), Some("Event")))
}

/// Declares the argument or the answer of a manual system, or a type's earlier layout.
#[proc_macro_derive(Message, attributes(holm))]
pub fn message(input: TokenStream) -> TokenStream {
    finish(structure::derive(&parse_macro_input!(input), Some("Message")))
}

/// Declares what a game can set for the package.
#[proc_macro_derive(Options, attributes(holm))]
pub fn options(input: TokenStream) -> TokenStream {
    finish(structure::derive(&parse_macro_input!(input), Some("Options")))
}

/// Declares a struct that is only a field of other types.
#[proc_macro_derive(Field, attributes(holm))]
pub fn field(input: TokenStream) -> TokenStream {
    finish(structure::derive(&parse_macro_input!(input), None))
}

/// Makes an enum usable as a field. Another plugin may store any number there, so it becomes a
/// struct around its integer, with a constant for each variant, and a `match` needs a `_` arm. It is
/// `Copy`, `Debug`, `Default`, `Eq`, `Hash` and `Ord`.
#[proc_macro_attribute]
pub fn enumeration(arguments: TokenStream, input: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    finish(enumeration::expand(parse_macro_input!(input)))
}

/// Registers a function as a system. Each argument calls the method of `SystemOptions` that has
/// its name, once for each element of a list: `#[system(every = 0.5, after = ["a", "b"])]`.
/// `name = "..."` gives the system another name than the function's.
#[proc_macro_attribute]
pub fn system(arguments: TokenStream, input: TokenStream) -> TokenStream {
    finish(system::system(arguments.into(), &parse_macro_input!(input)))
}

/// Registers a function as one of the hooks `create`, `start`, `save`, `load`, `migrate`, `reset`
/// and `dispose`: `#[hook(start)]`.
#[proc_macro_attribute]
pub fn hook(arguments: TokenStream, input: TokenStream) -> TokenStream {
    finish(system::hook(&parse_macro_input!(arguments), &parse_macro_input!(input)))
}

/// Makes the plugin a backend. The function takes a `&mut NextFrame`, and is called for each frame.
#[proc_macro_attribute]
pub fn backend(arguments: TokenStream, input: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    system::backend(&parse_macro_input!(input)).into()
}

/// Calls a function with the `&mut Plugin` at every start of the process, to declare systems that
/// depend on the options or on the game's types.
#[proc_macro_attribute]
pub fn setup(arguments: TokenStream, input: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    system::setup(&parse_macro_input!(input)).into()
}
