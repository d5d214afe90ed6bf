products:
  - { name: glasses, soc: SAR2230P, sdk: 2.40, precision: 8a8w, hexagon_sdk: 6.4.0.0 }
  - { name: cockpit, soc: sa8295p, sdk: "2.47" }
  - { name: phone, soc: private/socs/sm8735.yaml, precision: w8a16 }
