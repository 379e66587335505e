//! The derives.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields};

use crate::attributes::{HolmAttributes, origin, representations};

/// Without a `role`, the struct is only a field.
pub fn derive(input: &DeriveInput, role: Option<&str>) -> syn::Result<TokenStream> {
    let allowed: &[&str] = match role {
        Some(_) => &["name", "formerly", "attribute", "transient"],
        None => &["name"],
    };
    let parsed = HolmAttributes::read(&input.ident, &input.attrs, allowed)?;
    let mut output = implement_field(input, &parsed.name)?;
    output.extend(role.map(|role| declare(input, &parsed, role)));
    Ok(output)
}

fn checked_fields(input: &DeriveInput) -> syn::Result<&Fields> {
    let error = |reason| Err(Error::new(input.ident.span(), reason));
    let Data::Struct(data) = &input.data else {
        return error("this must be a struct; for an enum in a field, use #[holm::enumeration]");
    };
    if !input.generics.params.is_empty() {
        return error("a type in Holm's world has no lifetimes or generic parameters");
    }
    if matches!(data.fields, Fields::Unnamed(_)) {
        return error("scenes, saves and other languages go by field names, so name the fields");
    }
    let representations = representations(&input.attrs)?;
    if let Some(other) = representations.iter().find(|one| !one.path().is_ident("C")) {
        return Err(Error::new(other.span(), "other languages cannot share this; use #[repr(C)]"));
    }
    if representations.is_empty() && !data.fields.is_empty() {
        return error("other languages share this struct, so it needs #[repr(C)]");
    }
    Ok(&data.fields)
}

fn implement_field(input: &DeriveInput, name: &str) -> syn::Result<TokenStream> {
    let ident = &input.ident;
    let mut infos = Vec::new();
    let mut stores = Vec::new();
    let mut keys = Vec::new();
    let mut defaults = Vec::new();
    for field in checked_fields(input)? {
        let member = field.ident.as_ref().expect("fields have names");
        let parsed = HolmAttributes::read(
            member,
            &field.attrs,
            &["name", "formerly", "attribute", "padding"],
        )?;
        let (name, attributes, former) = (&parsed.name, parsed.attributes(), parsed.former_names());
        let ty = &field.ty;
        // With the span of the type, so that an invalid one is reported there, and once.
        let as_field = quote_spanned!(ty.span()=> <#ty as ::holm::Field>);
        let offset = quote!(::core::mem::offset_of!(#ident, #member));
        stores.push(quote!(#as_field::store(&self.#member, &mut _bytes[#offset..]);));
        keys.extend(implement_key(ident, member, ty));
        if parsed.padding {
            continue;
        }
        defaults.push(quote!(#as_field::add_defaults));
        infos.push(quote!(::holm::detail::FieldInfo {
            name: #name,
            offset: #offset,
            shape: #as_field::shape(),
            attributes: #attributes,
            former_names: #former,
        }));
    }
    let origin = origin();
    // Sound, since the struct is nothing but fields that are valid for any bits.
    Ok(quote! {
        unsafe impl ::holm::Field for #ident {
            fn shape() -> ::holm::Shape {
                let size = ::core::mem::size_of::<Self>();
                ::holm::detail::struct_shape(#origin, #name, size, ::std::vec![#(#infos),*])
            }

            fn add_defaults(shape: &mut ::holm::Shape) {
                use ::holm::detail::NoDefault as _;
                let default = ::holm::detail::Probe::<Self>::initial();
                ::holm::detail::add_struct_defaults(shape, &default, &[#(#defaults),*]);
            }

            #[inline]
            fn store(&self, _bytes: &mut [::core::primitive::u8]) {
                #(#stores)*
            }
        }
        #(#keys)*
    })
}

/// Lets a list of the struct be searched by this field, if it is its name or its id.
fn implement_key(ident: &syn::Ident, member: &syn::Ident, ty: &syn::Type) -> Option<TokenStream> {
    let syn::Type::Path(path) = ty else { return None };
    path.path.segments.last().filter(|last| last.ident == "Text")?;
    let key = match member.to_string().as_str() {
        "name" => quote!(Named),
        "id" => quote!(Identified),
        _ => return None,
    };
    let method = format_ident!("{member}_field");
    Some(quote! {
        impl ::holm::detail::#key for #ident {
            fn #method(&self) -> &dyn ::core::any::Any {
                &self.#member
            }
        }
    })
}

fn declare(input: &DeriveInput, parsed: &HolmAttributes, role: &str) -> TokenStream {
    let ident = &input.ident;
    let role = format_ident!("{role}");
    let (name, transient) = (&parsed.name, parsed.transient);
    let (origin, attributes, former) = (origin(), parsed.attributes(), parsed.former_names());
    quote! {
        const _: () = {
            static HOLM_INFO: ::holm::detail::TypeInfo =
                ::holm::detail::TypeInfo::new::<#ident>(::holm::detail::Described {
                    origin: #origin,
                    name: #name,
                    transient: #transient,
                    attributes: #attributes,
                    former_names: #former,
                });
            ::holm::detail::submit!(&HOLM_INFO);

            unsafe impl ::holm::Declared for #ident {
                const KEY: &'static ::core::primitive::str = ::core::concat!(#origin, ".", #name);
                const ROLE: ::holm::Role = ::holm::Role::#role;

                #[inline]
                fn info() -> &'static ::holm::detail::TypeInfo {
                    &HOLM_INFO
                }

                fn initial() -> Self {
                    use ::holm::detail::NoDefault as _;
                    ::holm::detail::Probe::<Self>::initial()
                }
            }

            impl ::holm::#role for #ident {}
        };
    }
}
