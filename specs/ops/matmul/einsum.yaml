- op: aten::einsum(str equation, Tensor[] tensors, *, int[]? path=None) -> Tensor
  ignore:
    path: the order of the products does not change the result
  let:
    sides: equation.split("->")
    labels: zip(sides[0].split(","), tensors).map(|(term, x)| einsum_labels(term, rank(x)))
    used: labels.flatten().sorted()
    ellipsis: used.unique().filter(|label| label < 0)
  rules:
    - when: len(sides) == 2
      decompose: |
        let letters = len(einsum_labels(sides[1], 0));
        contract(tensors, labels, einsum_labels(sides[1], letters + len(ellipsis)))
    - decompose: |
        let single = used.filter(|label| label >= 0 && len(used.filter(|own| own == label)) == 1);
        contract(tensors, labels, ellipsis + single)
  cases:
    - '"bhqd,bhkd->bhqk", [randn(2, 3, 4, 5), randn(2, 3, 6, 5)]'
    - '"b t i, o i -> b t o", [randn(2, 3, 4), constant(randn(5, 4))]'
    - '"...ja,...aB", [randn(2, 1, 3, 4), randn(3, 4, 2)]'
    - '"i...i->...", [randn(3, 2, 3)]'
    - '"ij,jk,kl->li", [randn(2, 3), randn(3, 4), randn(1, 5)]'
    - '"i,j,->ji", [randint(9, [2]), randint(9, [3]), tensor(2)]'

- fn: "einsum_labels(term: str, axes: int) -> [int]"
  doc: The labels of one term of an equation. Those of an ellipsis count up to -1, so that they broadcast from the right.
  released: true
  body: |
    let runs = term.split("...").map(|run| code_points(run).filter(|code| code != code_points(" ")[0]));
    if len(runs) == 1 { runs[0] } else { runs[0] + (len(runs.flatten()) - axes..0) + runs[1] }
