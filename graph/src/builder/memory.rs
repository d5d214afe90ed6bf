//! Built-ins that read how PyTorch laid out the arguments of the node that is being lowered.

use super::Builder;
use crate::aten::Memory;
use crate::{Error, Result, Tensor};

impl Builder {
    /// Replaces what is known of memory. It holds for one node only, because one tensor can stand
    /// for values that PyTorch lays out differently. Of a repeated tensor, the first entry counts.
    pub fn set_memory(&self, arguments: Vec<(Tensor, Option<Memory>)>) {
        self.memory.replace(arguments);
    }

    pub fn strides(&self, tensor: Tensor) -> Result<&[i64]> {
        Ok(self.list(self.memory_of(tensor)?.strides))
    }

    pub fn storage_offset(&self, tensor: Tensor) -> Result<i64> {
        Ok(self.memory_of(tensor)?.offset)
    }

    fn memory_of(&self, tensor: Tensor) -> Result<Memory> {
        let arguments = self.memory.borrow();
        let argument = arguments.iter().find(|(own, _)| *own == tensor);
        argument.and_then(|(_, memory)| memory.clone()).ok_or_else(|| {
            Error::unsupported("its meaning depends on strides that the model does not record")
        })
    }
}
