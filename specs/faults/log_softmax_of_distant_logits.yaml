fault: log_softmax_of_distant_logits
doc: In its log-softmax, a logit far below the largest spoils the whole row.
occurs:
  - { precision: fp16 }
match: qnn.LogSoftmax(x)
workaround: |
  let last = [wrap_dim(x, -1)];
  let shifted = x - qnn.ReduceMax(x, last);
  shifted - qnn.RawLog(qnn.ReduceSum(qnn.ElementWiseExp(shifted), last))
reproducers:
  - qnn.LogSoftmax(tensor([0.0, -1.0, -1000.0]))
