overrides:
  - { module: "network.*", precision: w8a16 }
  - { op: rms_norm, precision: fp16 }
  - { node: linear_1, precision: w16a16 }
