- op: values::lists(Tensor x, int n=3, Scalar s=2.5, int[]? dims=None, str mode="floor") -> ()
  let:
    lengths: (len(shape(x)), is_empty([1]), shape(x) == [], [] != shape(x))
    repeated: (repeat([1], 2), repeat(0.5, -1))
    flat: flatten([[1], [], shape(x)])
    edited: "[1, 2, 3].replace(-1, 9).insert(0, 7).remove(1)"
    edited_nested: "[[1], [2]].replace(0, [3, 4]).insert(2, [])"
    ordered: (reversed([1, 3, 2]), sorted([3, 1, 2]), unique([2, 1, 2]))
    found: ([[1], [2]].contains([2]), ["a"].contains(mode), position([5, 3], n))
    totals: (sum([1, 2, n]), product([]))
    pairs: (zip([1, 2], ["a", mode]), enumerate([0.5]))
    indexed: ((0..5)[-1], [[1, 2], [3]][0][1])
    sliced: ((0..5)[1..-1], [1, 2, 3][1..], [1, 2, 3][..9])
    joined: shape(x) + [0.5] + []
    text: (split("a,b", ","), code_points("aé"))
    mapped: (0..2).map(|row| (0..n).map(|column| row * n + column))
    kept: enumerate([4, 5, 6]).filter(|(at, _)| at != 1).map(|pair| pair.1)
    tested: ([1, 2].all(|one| one > 1), [1, 2].any(|one| one > 1))
    running: "[1, 2, 3].fold([], |sums, one| sums + [sum(sums[-1..]) + one])"
    widened: "[0.5, 1].fold(0, |total, one| total + one)"
    folded_tensor: "[1, 2].fold(1, |total, one| total * x + one)"
    folded_tuple: "[1, 2].fold((0, []), |(total, seen), one| (total + one, [[one]] + seen))"
    folded_option: "[s, 1].fold(None, |last, one| Some(last.map(|own| float(own)).is_some() && bool(one)))"
  rules:
    - reject: |
        {lengths} is [2, false, false, true];
        {repeated} is [[[1], [1]], []];
        {flat} is [1, 2, 3];
        {edited} is [7, 2, 9];
        {edited_nested} is [[3, 4], [2], []];
        {ordered} is [[2, 3, 1], [1, 2, 3], [2, 1]];
        {found} is [true, false, 1];
        {totals} is [6, 1];
        {pairs} is [[[1, a], [2, floor]], [[0, 0.5]]];
        {indexed} is [4, 2];
        {sliced} is [[1, 2, 3], [2, 3], [1, 2, 3]];
        {joined} is [2.0, 3.0, 0.5];
        {text} is [[a, b], [97, 233]];
        {mapped} is [[0, 1, 2], [3, 4, 5]];
        {kept} is [4, 6];
        {tested} is [false, true];
        {running} is [1, 3, 6];
        {widened} is 1.5;
        {folded_tensor} is f32[2, 3];
        {folded_tuple} is [3, [[2], [1]]];
        {folded_option} is true;
  cases:
    - { args: "randn(2, 3)", rejects: is }
