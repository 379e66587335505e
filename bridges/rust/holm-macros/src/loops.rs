//! Makes a `for` over a query as fast as one over a slice.
//!
//! The optimiser cannot see that a query's iterator is a loop over row ranges around a loop over
//! rows, and so never vectorises it. This writes the two loops out. Control flows exactly as before:
//! the body is untouched, and whatever breaks the inner loop breaks the outer one too.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Lifetime;

fn is_ident(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// `['label:] for pattern in source body`.
struct Loop<'a> {
    label: &'a [TokenTree],
    pattern: &'a [TokenTree],
    source: &'a [TokenTree],
    body: &'a TokenTree,
}

impl<'a> Loop<'a> {
    /// The loop at the start of `tokens`, if it is directly over one of `queries`.
    fn parse(tokens: &'a [TokenTree], queries: &[&Ident]) -> Option<Self> {
        let is_labelled = is_punct(tokens.first()?, '\'') && is_punct(tokens.get(2)?, ':');
        let (label, rest) = tokens.split_at(if is_labelled { 3 } else { 0 });
        let rest = rest.split_first().filter(|(first, _)| is_ident(first, "for"))?.1;
        let (pattern, rest) = rest.split_at(rest.iter().position(|token| is_ident(token, "in"))?);
        // The `for` of an `impl` or of a bound would reach to the `in` of a later loop.
        let as_pattern = pattern.iter().cloned().collect();
        syn::parse::Parser::parse2(syn::Pat::parse_single, as_pattern).ok()?;
        let end = rest.iter().position(is_block)?;
        let source = &rest[1..end];

        let text: String = source.iter().map(ToString::to_string).collect();
        let forms = [("", ""), ("&", ""), ("&mut", ""), ("", ".iter()"), ("", ".iter_mut()")];
        let is_over = |query| forms.iter().any(|(a, b)| text == format!("{a}{query}{b}"));
        queries.iter().any(is_over).then_some(Self { label, pattern, source, body: &rest[end] })
    }

    fn len(&self) -> usize {
        self.label.len() + self.pattern.len() + self.source.len() + 3
    }

    fn nested(&self, queries: &[&Ident], depth: usize) -> TokenStream {
        let Self { label, pattern, source, body } = self;
        let body = nest_loops(quote!(#body), queries, depth + 1);
        let [rows, row] = ["rows", "row"].map(|name| Ident::new(name, Span::mixed_site()));
        let outer = Lifetime::new(&format!("'holm_ranges_{depth}"), Span::mixed_site());
        let some = quote!(::core::option::Option::Some);
        // The name may by now be another iterator's, which the trait gives as one range.
        quote! {
            #outer: for mut #rows in {
                use ::holm::detail::SingleRange as _;
                ::holm::detail::Split(::core::iter::IntoIterator::into_iter(#(#source)*)).ranges()
            } {
                #(#label)* while let #some(#row) = match ::core::iter::Iterator::next(&mut #rows) {
                    ::core::option::Option::None => continue #outer,
                    #row => #row,
                } {
                    let #(#pattern)* = #row;
                    #body
                }
                break;
            }
        }
    }
}

/// `queries` are the names of the function's queries, and `depth` the number of such loops around.
pub fn nest_loops(code: TokenStream, queries: &[&Ident], depth: usize) -> TokenStream {
    let tokens: Vec<_> = code.into_iter().collect();
    let mut output = TokenStream::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(found) = Loop::parse(&tokens[at..], queries) {
            output.extend(found.nested(queries, depth));
            at += found.len();
            continue;
        }
        // What a macro is given need not be Rust.
        let in_macro = tokens[at.saturating_sub(2)..at].iter().any(|one| is_punct(one, '!'));
        output.extend([match token {
            TokenTree::Group(group) if !in_macro => {
                let mut new =
                    Group::new(group.delimiter(), nest_loops(group.stream(), queries, depth));
                new.set_span(group.span());
                new.into()
            }
            _ => token.clone(),
        }]);
        at += 1;
    }
    output
}
