use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Token, braced};

syn::custom_keyword!(family);
syn::custom_keyword!(rejects);

pub struct Family {
    name: LitStr,
    suites: Vec<Suite>,
}

struct Suite {
    module: Ident,
    name: LitStr,
    cases: Vec<Case>,
}

struct Case {
    text: LitStr,
    rejects: Option<LitStr>,
}

pub fn expand(family: &Family) -> TokenStream {
    family.suites.iter().map(|own| suite(own, &family.name)).collect()
}

fn suite(Suite { module, name, cases }: &Suite, family: &LitStr) -> TokenStream {
    let module_name = module.to_string();
    let values = cases.iter().map(|Case { text, rejects }| {
        let rejects = rejects.as_ref().map_or(quote!(None), |message| quote!(Some(#message)));
        quote!(qnnspec_tests::Case { text: #text, rejects: #rejects })
    });
    let tests = (0..cases.len()).map(|at| {
        let (cpu, htp) = (format_ident!("cpu_{}", at + 1), format_ident!("htp_{}", at + 1));
        quote! {
            #[test]
            fn #cpu() {
                qnnspec_tests::cpu(&SUITE, #at);
            }

            #[test]
            #[ignore = "needs the QNN SDK: run `cargo xtask test`"]
            fn #htp() {
                qnnspec_tests::htp(&SUITE, #at);
            }
        }
    });
    quote! {
        mod #module {
            const SUITE: qnnspec_tests::Suite =
                qnnspec_tests::Suite { name: #name, module: #module_name, family: #family, cases: &[#(#values),*] };

            #[test]
            fn snapshot() {
                qnnspec_tests::snapshot(&SUITE);
            }

            #[test]
            fn rules_are_reached() {
                qnnspec_tests::rules_are_reached(&SUITE);
            }

            #(#tests)*
        }
    }
}

impl Parse for Family {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (_, _, name, _): (family, Token![=], _, Token![;]) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        let suites = std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse()))
            .collect::<syn::Result<_>>()?;
        Ok(Self { name, suites })
    }
}

impl Parse for Suite {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (_, module, _, name): (Token![mod], Ident, Token![=], _) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        let inside;
        braced!(inside in input);
        let cases = Vec::from_iter(inside.parse_terminated(Case::parse, Token![,])?);
        if cases.is_empty() {
            return Err(Error::new(module.span(), "a suite with no cases would test nothing"));
        }
        Ok(Self { module, name, cases })
    }
}

impl Parse for Case {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let text = input.parse()?;
        Ok(Self {
            text,
            rejects: input.parse::<Option<rejects>>()?.map(|_| input.parse()).transpose()?,
        })
    }
}
