use crate::named::named_enum;

named_enum! {
    /// Something that holds of an ATen op however it is lowered, and that its schema does not say.
    #[non_exhaustive]
    Fact is "a fact about an op" {
        /// Its result is its first argument, in memory of its own.
        Copy = "copy",
        /// It reads the shapes and dtypes of its tensors, and none of their elements.
        ShapeOnly = "shape_only",
        /// On complex tensors, it does the same to the real and to the imaginary parts.
        Partwise = "partwise",
    }
}
