name: SM8850
aliases: [OURS]
soc_model: 87
htp_arch: V81
vtcm_mb: 4
fp16: true
