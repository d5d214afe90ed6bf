# A made-up chip. For a real one, `socs --verify` checks these facts against the vendor library.
name: PROTOTYPE
aliases: [FALCON]
soc_model: 9001
htp_arch: V79
vtcm_mb: 8
fp16: true
min_sdk: 2.40
