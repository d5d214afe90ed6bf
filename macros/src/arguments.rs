use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemStruct;

pub fn expand(item: &ItemStruct) -> TokenStream {
    let (name, generics) = (&item.ident, &item.generics);
    let (fields, positions): (Vec<_>, Vec<usize>) = item.fields.members().zip(0..).unzip();
    quote! {
        impl<'b> graph::Arguments<'b> for #name #generics {
            fn bind(call: &graph::Call<'b>) -> graph::Result<Self> {
                Ok(Self { #(#fields: call.nth(#positions)?),* })
            }

            fn to_args(&self) -> Vec<graph::Arg> {
                vec![#(graph::ToArg::to_arg(&self.#fields)),*]
            }
        }
    }
}
