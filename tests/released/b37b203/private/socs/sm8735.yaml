name: SM8735
soc_model: 85
htp_arch: V73
fp16: false
min_sdk: 2.33
