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
