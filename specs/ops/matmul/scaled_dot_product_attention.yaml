- op: aten::scaled_dot_product_attention(Tensor query, Tensor key, Tensor value, Tensor? attn_mask=None, float dropout_p=0., bool is_causal=False, *, float? scale=None, bool enable_gqa=False) -> Tensor
  let:
    keys: if enable_gqa { shared_heads(key, size(query, -3)) } else { key }
    values: if enable_gqa { shared_heads(value, size(query, -3)) } else { value }
    # Scaled before the product, which could overflow fp16.
    queries: times(query, scale.unwrap_or(1.0 / sqrt(size(query, -1))))
    scores: qnn.MatMul(queries, keys, transpose_in1 = true)
    is_past: reshape(vector(0..size(query, -2)), [-1, 1]) >= vector(0..size(key, -2))
  rules:
    - when: dropout_p != 0
      reject: a dropout of {dropout_p} is random; export the model in eval mode
    - when: size(key, -2) == 0 || (attn_mask.is_none() && !is_causal)
      decompose: qnn.MatMul(qnn.Softmax(scores), values)
    - when: attn_mask.is_none()
      decompose: qnn.MatMul(qnn.Softmax(masked_scores(scores, is_past)), values)
    - decompose: |
        let given = attn_mask.unwrap();
        let mask = if !is_causal { given } else if dtype(given) == bool { given & is_past } else { choose(is_past, given, -inf) };
        zero_where_all_masked(qnn.MatMul(qnn.Softmax(masked_scores(scores, mask)), values), mask)
  cases:
    - randn(2, 3, 4, 8), randn(2, 3, 5, 8), randn(2, 3, 5, 6)
    - randn(1, 4, 3, 8), randn(1, 2, 5, 8), randn(1, 2, 5, 8), is_causal = true, scale = 0.5, enable_gqa = true
    - randn(2, 2, 4), randn(2, 3, 4), randn(2, 3, 4), tensor([[true, false, true], [false, false, false]])
    - randn(2, 3, 4), randn(2, 2, 4), randn(2, 2, 4), tensor([[0.5, -1.0], [-inf, 0.0], [-inf, -inf]])
    - randn(2, 2, 4), randn(2, 2, 4), randn(2, 2, 4), constant(tensor([[0.0, -inf], [0.0, 0.0]]))
    - { args: "randn(2, 3, 4), randn(2, 3, 4), randn(2, 3, 4), dropout_p = 0.5", rejects: is random }

- fn: "shared_heads(x: Tensor, heads: int) -> Tensor"
  doc: Keys or values, with each head repeated for its group of query heads.
  released: true
  body: |
    let group = heads / size(x, -3);
    if group == 1 { x } else { qnn.Gather(x, vector((0..heads).map(|head| head / group)), rank(x) - 3) }

- fn: "masked_scores(scores: Tensor, mask: Tensor) -> Tensor"
  doc: Attention scores under a bool or an additive mask. When quantized, hidden scores stay near the others, whose range they share.
  released: true
  body: |
    if dtype(mask) == bool && !quantized {
      // The HTP adds faster than it selects. This fill leaves room for a negative score.
      scores + choose(mask, number_as(scores, 0), number_as(scores, -60000))
    } else if dtype(mask) == bool {
      choose(mask, scores, number_as(scores, -65504))
    } else if !quantized {
      scores + cast(mask, dtype(scores))
    } else {
      let finite = qnn.ReluMinMax(cast(mask, dtype(scores)), -65504, inf);
      scores + qnn.ReluMinMax(finite - aten.amax(finite, [-1], true), -100, 0)
    }

- fn: "zero_where_all_masked(attended: Tensor, mask: Tensor) -> Tensor"
  doc: Zeroes the result of each query that may see no key, as PyTorch does.
  released: true
  body: |
    let sees_any = aten.amax(if dtype(mask) == bool { mask } else { mask > -inf }, [-1], true);
    let is_needless = is_constant(mask) && !ints(cast(sees_any, i64)).contains(0);
    if is_needless {
      attended
    } else if dtype(mask) == bool {
      // Under a bool mask's finite fill there is no NaN to hide, and a product is quicker.
      // With 8 bits, it is slow unless the factor has whole rows.
      let row = if activation_bits == 8 { [size(attended, -1)] } else { [] };
      attended * choose(sees_any, full(row, 1, dtype(attended)), number_as(attended, 0))
    } else {
      choose(sees_any, attended, 0)
    }
