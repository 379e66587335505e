//! Turns an enum into a struct that is valid for any integer.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Error, Fields, ItemEnum};

use crate::attributes::{HolmAttributes, origin, representations};

const INTEGERS: [&str; 8] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

fn integer_of(input: &ItemEnum) -> syn::Result<TokenStream> {
    match representations(&input.attrs)?.as_slice() {
        [only] if INTEGERS.iter().any(|name| only.path().is_ident(name)) => {
            Ok(quote!(::core::primitive::#only))
        }
        _ => Err(Error::new(input.ident.span(), "say how it is stored, as with #[repr(u8)]")),
    }
}

/// Derives go too, since the struct has all the usual ones.
fn forwarded(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    let consumed = ["holm", "repr", "derive", "default"];
    attributes.iter().filter(move |one| !consumed.iter().any(|name| one.path().is_ident(name)))
}

pub fn expand(input: ItemEnum) -> syn::Result<TokenStream> {
    let ItemEnum { ident, vis, .. } = &input;
    let integer = integer_of(&input)?;
    let name = HolmAttributes::read(ident, &input.attrs, &["name"])?.name;

    let (mut constants, mut enumerators, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let mut next = quote!(0);
    let mut default = None;
    for variant in &input.variants {
        let constant = &variant.ident;
        if !matches!(variant.fields, Fields::Unit) {
            return Err(Error::new(constant.span(), "a variant in Holm's world holds no data"));
        }
        let parsed = HolmAttributes::read(constant, &variant.attrs, &["name", "formerly"])?;
        let (name, former) = (&parsed.name, parsed.former_names());
        let value = variant.discriminant.as_ref().map_or(next, |(_, value)| quote!(#value));
        let attributes = forwarded(&variant.attrs);
        constants.push(quote!(#(#attributes)* #vis const #constant: Self = Self(#value);));
        enumerators.push(quote!((#name, Self::#constant.0 as ::core::primitive::i64, #former)));
        names.push(quote!((Self::#constant, ::core::stringify!(#constant))));
        if default.is_none() || variant.attrs.iter().any(|one| one.path().is_ident("default")) {
            default = Some(quote!(Self::#constant));
        }
        next = quote!(Self::#constant.0 + 1);
    }

    let default = default.unwrap_or(quote!(Self(0)));
    let attributes = forwarded(&input.attrs);
    let origin = origin();
    // Sound, since the struct is just an integer.
    Ok(quote! {
        #(#attributes)*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        #vis struct #ident(#[doc = "The number that is stored."] #vis #integer);

        #[allow(non_upper_case_globals)]
        impl #ident {
            #(#constants)*
        }

        impl ::core::default::Default for #ident {
            #[inline]
            fn default() -> Self {
                #default
            }
        }

        impl ::core::fmt::Debug for #ident {
            fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let names: &[(Self, &::core::primitive::str)] = &[#(#names),*];
                match names.iter().find(|(value, _)| value == self) {
                    ::core::option::Option::Some((_, name)) => out.write_str(name),
                    _ => ::core::write!(out, "{}({})", ::core::stringify!(#ident), self.0),
                }
            }
        }

        unsafe impl ::holm::Field for #ident {
            fn shape() -> ::holm::Shape {
                let element = <#integer as ::holm::Field>::shape();
                ::holm::detail::enum_shape(#origin, #name, element, &[#(#enumerators),*])
            }

            #[inline]
            fn store(&self, bytes: &mut [::core::primitive::u8]) {
                ::holm::Field::store(&self.0, bytes);
            }
        }

        impl ::holm::Discrete for #ident {
            #[inline]
            fn number(self) -> ::core::primitive::i64 {
                ::holm::Discrete::number(self.0)
            }
        }
    })
}
