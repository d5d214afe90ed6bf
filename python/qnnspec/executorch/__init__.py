"""qnnspec as a backend in ExecuTorch's own flow. What the HTP cannot run stays on the CPU."""

from qnnspec.executorch._backend import QnnspecBackend
from qnnspec.executorch._fallbacks import Fallback
from qnnspec.executorch._lower import lower
from qnnspec.executorch._partitioner import QnnspecPartitioner

__all__ = ["Fallback", "QnnspecBackend", "QnnspecPartitioner", "lower"]
