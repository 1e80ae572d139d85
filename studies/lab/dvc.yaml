# Generated from paralab.lab.pipeline by `python -m paralab.study sync`.
stages:
  # Checks a stage's settings and data, and writes the checksums of its code and its files.
  inputs:
    foreach: [ablate]
    do:
      wdir: ../..
      cmd: python -m paralab.study code lab ${item}
      always_changed: true
      outs: [".code/lab/${item}.txt"]

  ablate:
    wdir: ../..
    cmd: python -m paralab.study run lab ablate
    deps: [.code/lab/ablate.txt]
    params: [lab, starter.prepare]
    outs: [results/lab/ablate: {cache: false}]
    metrics: [results/lab/metrics.json: {cache: false}]
