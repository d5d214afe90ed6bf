# What all SoCs of an HTP arch share. The minimums are documented by ExecuTorch's Qualcomm backend
# (https://github.com/pytorch/executorch/tree/main/backends/qualcomm), and not tested here.
# An arch with no `min_sdk` has no known one of its own.
# `sharing_graphs` is from Qualcomm's page on the HTP backend. The library does not check it.
- { name: V68, hexagon_sdk: 4.2.0 }
- { name: V69, hexagon_sdk: 4.3.0 }
- { name: V73, hexagon_sdk: 5.4.0, sharing_graphs: 64 }
- { name: V75, hexagon_sdk: 5.4.0, sharing_graphs: 64 }
- { name: V79, hexagon_sdk: 6.0.0, min_sdk: 2.30, sharing_graphs: 64 }
- { name: V81, hexagon_sdk: 6.4.0.0, sharing_graphs: 64 }
- { name: V85, hexagon_sdk: 6.6.0, sharing_graphs: 64 }
