files:
  left: left.csv
  right: right.csv
keys:
  left: [id]
  right: [id]
compare:
  left: [item, amount]
  right: [product, amount]
comparison:
  case_insensitive: true
  trim_whitespace: true
sampling:
  size: 0
  seed: 7
performance:
  workers: 1
  show_progress: false
output:
  directory: out
  prefix: frozen_
