use proc_macro2::{Ident, TokenStream};
use qnnspec_codegen::for_macros::{parameter_name, parameter_type, return_type};
use qnnspec_vocab::schema::{Argument, Schema};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Error, FnArg, ItemFn, LitStr, Pat, ReturnType, Token, parenthesized};

syn::custom_keyword!(ignore);

pub struct Attribute {
    schema: LitStr,
    ignored: Vec<LitStr>,
}

impl Parse for Attribute {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attribute = Self { schema: input.parse()?, ignored: Vec::new() };
        if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            input.parse::<ignore>()?;
            let names;
            parenthesized!(names in input);
            attribute.ignored.extend(names.parse_terminated(<LitStr as Parse>::parse, Token![,])?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(attribute)
    }
}

pub fn expand(attribute: &Attribute, function: ItemFn) -> syn::Result<TokenStream> {
    let text = &attribute.schema;
    let schema: Schema = text
        .value()
        .parse()
        .map_err(|error| Error::new(text.span(), format!("in this schema: {error}")))?;
    if let Some(unknown) =
        attribute.ignored.iter().find(|name| schema.argument(&name.value()).is_none())
    {
        return Err(Error::new(
            unknown.span(),
            format!("the schema has no argument `{}`", unknown.value()),
        ));
    }
    let is_passed =
        |argument: &&Argument| attribute.ignored.iter().all(|name| name.value() != argument.name);
    let passed: Vec<&Argument> = schema.arguments.iter().filter(is_passed).collect();
    let ItemFn { attrs, vis, sig, block } = function;
    let builder = check_signature(&sig, &schema, &passed)?;

    let (name, op, results) = (&sig.ident, schema.op_name(), schema.returns.len());
    let constant = Ident::new(&name.to_string().to_uppercase(), name.span());
    let names = passed.iter().map(|argument| &argument.name);
    let about = format!("Calls [`{name}`] with arguments from a model.");
    Ok(quote! {
        #(#attrs)*
        // The schema decides the parameters, and a rule that rejects may read none of them.
        #[allow(clippy::too_many_arguments, unused_variables)]
        #vis #sig {
            #builder.within(#op, #results, || #block)
        }

        #[doc = #about]
        #vis const #constant: graph::OpDef = graph::OpDef::new(#op, #text, &|call| {
            let results = #name(call.builder() #(, call.get(#names)?)*);
            results.map(|results| graph::ToArg::to_arg(&results).tensors())
        });
    })
}

/// Gives the name of the builder parameter.
fn check_signature(
    signature: &syn::Signature,
    schema: &Schema,
    passed: &[&Argument],
) -> syn::Result<Ident> {
    let mut params = signature.inputs.iter().map(name_and_type);
    let missing =
        |what: String| Error::new(signature.paren_token.span.close(), format!("expected {what}"));
    let (builder, ty) = params.next().ok_or_else(|| missing("`b: &Builder`".to_owned()))??;
    check_type(ty, "&Builder", "the first parameter")?;
    for argument in passed {
        let wanted = parameter_name(schema, &argument.name);
        let hint = format!("or list \"{}\" in `ignore(…)`", argument.name);
        let (name, ty) =
            params.next().ok_or_else(|| missing(format!("a parameter `{wanted}`, {hint}")))??;
        if *name != wanted {
            return Err(Error::new(
                name.span(),
                format!("expected the parameter `{wanted}` here, {hint}"),
            ));
        }
        let unreadable =
            || Error::new(name.span(), format!("a `{}` can only be ignored", argument.ty));
        check_type(
            ty,
            &parameter_type(&argument.ty).ok_or_else(unreadable)?,
            &format!("`{argument}`"),
        )?;
    }
    if let Some((extra, _)) = params.next().transpose()? {
        return Err(Error::new(extra.span(), format!("the schema has no argument for `{extra}`")));
    }
    match &signature.output {
        ReturnType::Type(_, ty) => check_type(ty, &return_type(schema), "the result")?,
        ReturnType::Default => {
            return Err(missing(format!("`-> {}`", plain(&return_type(schema)))));
        }
    }
    Ok(builder.clone())
}

fn name_and_type(param: &FnArg) -> syn::Result<(&Ident, &syn::Type)> {
    if let FnArg::Typed(typed) = param
        && let Pat::Ident(name) = &*typed.pat
    {
        return Ok((&name.ident, &typed.ty));
    }
    Err(Error::new_spanned(param, "expected `name: Type`"))
}

fn check_type(found: &syn::Type, wanted: &str, what: &str) -> syn::Result<()> {
    if plain(&found.to_token_stream().to_string()) == plain(wanted) {
        return Ok(());
    }
    Err(Error::new_spanned(found, format!("{what} is a `{}` in Rust", plain(wanted))))
}

/// A type's text without spaces or the builder's lifetime.
fn plain(ty: &str) -> String {
    ty.replace("'b", "").split_whitespace().collect()
}
