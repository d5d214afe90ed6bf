- fn: "best_of_last_axis(x: Tensor, k: int, largest: bool) -> (Tensor, Tensor)"
  doc: The best `k` values and their indices, in stable order. Integers take two passes, as in a radix sort.
  body: |
    let last = rank(x) - 1;
    if is_float(dtype(x)) {
      qnn.TopK(x, k, largest)
    } else {
      let (coarse, fine) = coarse_and_fine(cast(x, i64));
      let by_fine = qnn.TopK(fine, size(x, last), largest).1;
      let by_coarse = qnn.TopK(qnn.GatherElements(coarse, by_fine, last), k, largest).1;
      let places = qnn.GatherElements(by_fine, by_coarse, last);
      (qnn.GatherElements(x, places, last), places)
    }
