"""Products, variances, gathers, casts, slices and scatters, as Python code spells them."""

import torch
from torch import Tensor

from models.model import below, eighths, normal, of_function


def write_through_views(x: Tensor, row: Tensor) -> Tensor:
    scaled = x * 3
    scaled[1] = row
    scaled[:, ::2].mul_(0.5)
    return scaled


MODELS = [
    of_function("mul_broadcast", torch.mul, normal(4, 1, 6), normal(5, 1)),
    of_function("mul_by_numbers", lambda x, n: (0.3 * x, n * 7), normal(2, 9), below(50, 6)),
    of_function("root_of_variance", lambda x: x.var(-1).sqrt(), normal(3, 4, 16)),
    of_function("var_of_everything", torch.var, normal(5, 7)),
    of_function(
        "var_over_two_axes",
        lambda x: torch.var(x, dim=(-3, 2), correction=3, keepdim=True),
        normal(5, 2, 4),
    ),
    of_function("var_biased", lambda x: torch.var(x, 0, unbiased=False), normal(9, 6)),
    of_function("gather_rows", lambda x, at: x.gather(0, at), normal(6, 4), below(6, 9, 4)),
    of_function(
        "gather_from_a_corner", lambda x, at: x.gather(-2, at), normal(4, 7, 5), below(7, 3, 2, 4)
    ),
    of_function("floats_to_integers", lambda x: (x.long(), x.int()), eighths(5, 8)),
    of_function("floats_to_bool", lambda x: (x.bool(), x.bool().float() * x), eighths(4, 9)),
    of_function("integers_to_others", lambda n: (n.float(), n.int(), n.bool()), below(4, 3, 7)),
    of_function(
        "slices", lambda x: (x[-3:, 1:99:3], x[:, :-2, ::4], x[2:3, -99:2]), normal(5, 8, 9)
    ),
    of_function(
        "select_scatter_anywhere",
        lambda x, y: [torch.select_scatter(x, y, -2, at) for at in (0, 2, 4, -2)],
        normal(3, 5, 2),
        normal(3, 2),
    ),
    of_function("write_through_views", write_through_views, normal(3, 6), normal(6)),
]
