"""What is known of a node of the user's model, and is handed on to all that it decomposes into."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from torch.fx import Node

from qnnspec.executorch._nodes import op_name

# PyTorch and ExecuTorch carry the `custom` metadata through their passes, and store it as JSON.
_KEY = "qnnspec"


@dataclass(frozen=True)
class Mark:
    # The name and the op in the user's model.
    node: str
    op: str
    is_kept_on_cpu: bool = False
    precision: str | None = None
    # Whether it goes to the HTP as it is, so that ExecuTorch must not decompose it.
    is_whole: bool = False

    @classmethod
    def find(cls, meta: dict[str, Any]) -> Self | None:
        fields = meta.get("custom", {}).get(_KEY)
        return cls(**fields) if fields else None

    @classmethod
    def of(cls, node: Node) -> Self:
        return cls.find(node.meta) or cls(node.name, op_name(node))

    def put_on(self, node: Node, **changes: Any) -> None:
        # Copies of a node share this dictionary, so it is replaced and not changed.
        node.meta["custom"] = {
            **node.meta.get("custom", {}),
            _KEY: asdict(replace(self, **changes)),
        }
