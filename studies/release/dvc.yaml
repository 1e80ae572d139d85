# Generated from paralab.release.pipeline by `python -m paralab.study sync`.
stages:
  # Checks a stage's settings and data, and writes the checksums of its code and its files.
  inputs:
    foreach: [pairs, backbones, train, evaluate]
    do:
      wdir: ../..
      cmd: python -m paralab.study code release ${item}
      always_changed: true
      outs: [".code/release/${item}.txt"]

  pairs:
    wdir: ../..
    cmd: python -m paralab.study run release pairs
    deps: [.code/release/pairs.txt]
    params: [release.seed, release.sources, release.pairs, release.scorers, starter.prepare, selective.parabank.dev]
    outs: [results/release/pairs: {cache: false}]

  backbones:
    wdir: ../..
    cmd: python -m paralab.study run release backbones
    deps: [.code/release/backbones.txt]
    params: [release.seed, release.sources, release.pairs, release.scorers, release.judge, release.launch, release.backbones, starter.prepare, selective.parabank.dev]
    outs: [results/release/backbones: {cache: false}]

  train:
    wdir: ../..
    cmd: python -m paralab.study run release train
    deps: [.code/release/train.txt]
    params: [release.seed, release.sources, release.pairs, release.scorers, release.judge, release.launch, release.train, starter.prepare, selective.parabank.dev]
    outs: [results/release/train: {cache: false}, results/release/work/train: {cache: false}]

  evaluate:
    wdir: ../..
    cmd: python -m paralab.study run release evaluate
    deps: [.code/release/evaluate.txt, results/release/work/train]
    params: [release.seed, release.sources, release.pairs, release.scorers, release.judge, release.rivals, starter.prepare, selective.parabank.dev]
    outs: [results/release/evaluate: {cache: false}]
    metrics: [results/release/metrics.json: {cache: false}]
