- op: values::optionals(Tensor x, int n=3, Scalar s=2.5, int[]? dims=None, str mode="floor") -> ()
  let:
    present: (dims.is_some(), dims.is_none(), dims == None, Some(n) != None)
    unwrapped: (unwrap(Some(n)), dims.unwrap_or([]), Some(n).unwrap_or(0.5))
    mapped: (dims.map(|all| len(all)), Some(n).map(|one| [one]))
    matched: if let Some(all) = dims { all } else if let Some((one, _)) = Some((n, x)) { [one] } else { [] }
    mixed: "[None, 1, Some(2.5)]"
    chosen: if n > 0 { (1, None) } else { (0.5, x) }
    converted: let pair = (n, [n]); [pair, (0.5, [0.5])][0]
    equal_numbers: (Some(s * 2) == 5, [s * 2] == [5])
    nested: ((1, (2, "three")), n).0.1.1
    operand: 1 + if n > 0 { let twice = n * 2; twice } else { 0 } * 2
    longest: longest([shape(x), [1, 2, 3], []])
    described: described(mode, (n, None))
  rules:
    - reject: |
        {present} is [false, true, true, true];
        {unwrapped} is [3, [], 3.0];
        {mapped} is [None, [3]];
        {matched} is [3];
        {mixed} is [None, 1.0, 2.5];
        {chosen} is [1.0, None];
        {converted} is [3.0, [3.0]];
        {equal_numbers} is [true, true];
        {nested} is three;
        {operand} is 13;
        {longest} is [1, 2, 3];
        {described} is [[floor, none], 3];
  cases:
    - { args: "randn(2, 3)", rejects: is }
