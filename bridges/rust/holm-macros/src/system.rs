//! The attributes that register functions.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Error, Expr, FnArg, Ident, ItemFn, LitStr, Pat, ReturnType, Token, Type};

use crate::attributes::origin;
use crate::loops::nest_loops;

const HOOKS: [&str; 8] =
    ["create", "start", "save", "load", "migrate", "reset", "unload", "dispose"];

/// The function, and a registration that runs `declare` with `holm_plugin` in scope.
fn register(function: impl ToTokens, ident: &Ident, declare: &TokenStream) -> TokenStream {
    let origin = origin();
    let location =
        quote_spanned!(ident.span()=> (::core::file!(), ::core::line!(), ::core::column!()));
    quote! {
        #[allow(clippy::too_many_arguments, clippy::type_complexity)]
        #function

        ::holm::detail::submit!(::holm::detail::Registration {
            origin: #origin,
            location: #location,
            declare: |holm_plugin| { #declare; },
        });
    }
}

/// The names of the parameters whose type is written as a `Query`.
fn queries(function: &ItemFn) -> Vec<&Ident> {
    let found = function.sig.inputs.iter().filter_map(|input| {
        let FnArg::Typed(parameter) = input else { return None };
        let (Pat::Ident(name), Type::Path(ty)) = (&*parameter.pat, &*parameter.ty) else {
            return None;
        };
        (ty.path.segments.last()?.ident == "Query").then_some(&name.ident)
    });
    found.collect()
}

/// The function as it is to be compiled, and an expression that calls it.
///
/// One that has queries is compiled a second time for AVX2, without which the optimiser makes little
/// of a loop over structs. Both give the same results, since Rust never fuses or reorders floats.
fn multiversion(function: &ItemFn) -> (TokenStream, TokenStream) {
    let ItemFn { attrs, vis, sig, block } = function;
    let (ident, output, queries) = (&sig.ident, &sig.output, queries(function));
    let prevents_inlining = |one: &syn::Attribute| {
        one.path().is_ident("inline") || matches!(one.style, syn::AttrStyle::Inner(_))
    };
    if queries.is_empty() || !sig.generics.params.is_empty() || attrs.iter().any(prevents_inlining)
    {
        return (quote!(#function), quote!(#ident));
    }
    let block = nest_loops(quote!(#block), &queries, 0);
    let types: Vec<_> = parameter_types(function).collect();
    let names: Vec<_> = (0..types.len()).map(|n| format_ident!("holm_{n}")).collect();
    let caller = quote!({
        #[allow(clippy::too_many_arguments, clippy::type_complexity)]
        fn holm_dispatch(#(#names: #types),*) #output {
            #[cfg(target_arch = "x86_64")]
            if ::std::is_x86_feature_detected!("avx2") {
                #[target_feature(enable = "avx2")]
                unsafe fn holm_avx2(#(#names: #types),*) #output {
                    #ident(#(#names),*)
                }
                return unsafe { holm_avx2(#(#names),*) };
            }
            #ident(#(#names),*)
        }
        holm_dispatch
    });
    (quote!(#(#attrs)* #[inline(always)] #vis #sig #block), caller)
}

fn parameter_types(function: &ItemFn) -> impl Iterator<Item = &Type> {
    function.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(&*parameter.ty),
        FnArg::Receiver(_) => None,
    })
}

/// Has the compiler refuse parameters that alias, also in `cargo check`.
fn check_access(function: &ItemFn) -> TokenStream {
    let ident = &function.sig.ident;
    quote_spanned!(ident.span()=> const _: () = ::holm::detail::check(&#ident);)
}

/// Gives a manual system's name a meaning as a type, by which it can be called.
fn define_call_type(function: &ItemFn, name: &str) -> TokenStream {
    let (vis, ident) = (&function.vis, &function.sig.ident);
    let argument = parameter_types(function).find_map(|ty| {
        let Type::Reference(reference) = ty else { return None };
        let Type::Path(path) = &*reference.elem else { return None };
        let last = &path.path.segments.last()?.ident;
        (last != "Context" && last != "RefCell").then(|| quote!(#path))
    });
    let argument = argument.unwrap_or(quote!(()));
    let answer = match &function.sig.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) => quote!(<#ty as ::holm::Output>::Answer),
    };
    let origin = origin();
    quote! {
        /// Names the manual system, for `Ask` and `Transaction`.
        #[allow(non_camel_case_types, dead_code)]
        #vis enum #ident {}

        impl ::holm::Call for #ident {
            const NAME: &'static ::core::primitive::str = #name;
            const ORIGIN: &'static ::core::primitive::str = #origin;
            type Argument = #argument;
            type Answer = #answer;
        }
    }
}

pub fn system(arguments: TokenStream, function: &ItemFn) -> syn::Result<TokenStream> {
    let ident = &function.sig.ident;
    let mut name = ident.unraw().to_string();
    let mut manual = false;
    let mut options = quote!(::holm::SystemOptions::new());
    let read = syn::meta::parser(|meta| {
        let key = meta.path.require_ident()?;
        manual |= key == "manual";
        if key == "name" {
            name = meta.value()?.parse::<LitStr>()?.value();
        } else if key == "attribute" && meta.input.peek(Token![=]) {
            let label: Expr = meta.value()?.parse()?;
            options.extend(quote!(.#key(#label, "")));
        } else if meta.input.peek(Token![=]) {
            let values = match meta.value()?.parse()? {
                Expr::Array(list) => list.elems.into_iter().collect(),
                one => vec![one],
            };
            let takes_types = key == "reads" || key == "writes";
            options.extend(values.iter().map(|value| match takes_types {
                true => quote!(.#key::<#value>()),
                false => quote!(.#key(#value)),
            }));
        } else if meta.input.peek(syn::token::Paren) {
            let values: proc_macro2::Group = meta.input.parse()?;
            options.extend(quote!(.#key #values));
        } else {
            options.extend(quote!(.#key()));
        }
        Ok(())
    });
    read.parse2(arguments)?;

    let (compiled, caller) = multiversion(function);
    let mut output =
        register(compiled, ident, &quote!(holm_plugin.system(#name, #options, #caller)));
    output.extend(check_access(function));
    output.extend(manual.then(|| define_call_type(function, &name)));
    Ok(output)
}

pub fn hook(kind: &Ident, function: &ItemFn) -> syn::Result<TokenStream> {
    if !HOOKS.iter().any(|hook| kind == hook) {
        return Err(Error::new(kind.span(), format!("expected one of: {}", HOOKS.join(", "))));
    }
    let ident = &function.sig.ident;
    let mut output = register(function, ident, &quote!(holm_plugin.#kind(#ident)));
    output.extend((kind != "migrate").then(|| check_access(function)));
    Ok(output)
}

pub fn backend(function: &ItemFn) -> TokenStream {
    let ident = &function.sig.ident;
    register(function, ident, &quote!(holm_plugin.backend(#ident)))
}

pub fn setup(function: &ItemFn) -> TokenStream {
    let ident = &function.sig.ident;
    register(function, ident, &quote!(#ident(holm_plugin)))
}
