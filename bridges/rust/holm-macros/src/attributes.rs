//! Reads `#[holm(...)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Ident, LitStr, Token};

pub struct HolmAttributes {
    pub name: String,
    pub transient: bool,
    /// The field only fills a gap in another language's layout.
    pub padding: bool,
    attributes: Vec<(String, String)>,
    former_names: Vec<String>,
}

impl HolmAttributes {
    /// `allowed` are the keys that make sense on `item`.
    pub fn read(item: &Ident, attributes: &[Attribute], allowed: &[&str]) -> syn::Result<Self> {
        let mut parsed = Self {
            name: item.unraw().to_string(),
            transient: false,
            padding: false,
            attributes: Vec::new(),
            former_names: Vec::new(),
        };
        for attribute in attributes.iter().filter(|one| one.path().is_ident("holm")) {
            attribute.parse_nested_meta(|meta| {
                let text = || Ok::<_, syn::Error>(meta.value()?.parse::<LitStr>()?.value());
                match allowed.iter().copied().find(|key| meta.path.is_ident(key)) {
                    Some("name") => parsed.name = text()?,
                    Some("formerly") => parsed.former_names.push(text()?),
                    Some("padding") => parsed.padding = true,
                    Some("transient") => parsed.transient = true,
                    Some(_) if meta.input.peek(Token![=]) => {
                        parsed.attributes.push((text()?, String::new()));
                    }
                    Some(_) => {
                        let pair;
                        syn::parenthesized!(pair in meta.input);
                        let name = pair.parse::<LitStr>()?.value();
                        pair.parse::<Token![,]>()?;
                        parsed.attributes.push((name, pair.parse::<LitStr>()?.value()));
                    }
                    None => {
                        return Err(meta.error(format!("expected one of: {}", allowed.join(", "))));
                    }
                }
                Ok(())
            })?;
        }
        Ok(parsed)
    }

    pub fn attributes(&self) -> TokenStream {
        let pairs = self.attributes.iter().map(|(name, value)| quote!((#name, #value)));
        quote!(&[#(#pairs),*])
    }

    pub fn former_names(&self) -> TokenStream {
        let names = &self.former_names;
        quote!(&[#(#names),*])
    }
}

/// What the item's `#[repr(...)]` attributes list.
pub fn representations(attributes: &[Attribute]) -> syn::Result<Vec<syn::Meta>> {
    let parser = syn::punctuated::Punctuated::<syn::Meta, Token![,]>::parse_terminated;
    let mut all = Vec::new();
    for attribute in attributes.iter().filter(|one| one.path().is_ident("repr")) {
        all.extend(attribute.parse_args_with(parser)?);
    }
    Ok(all)
}

/// The Cargo package in which a macro is expanded.
pub fn origin() -> TokenStream {
    quote!(::core::env!("CARGO_PKG_NAME"))
}
