# Generated from paralab.experiments.pipeline by `python -m paralab.study sync`.
stages:
  # Checks a stage's settings and data, and writes the checksums of its code and its files.
  inputs:
    foreach: [search, seeds, corruption, syntax, grammar, self_supervision, blocking, metric, agreement, untrained, ratings, baselines, candidates, headline, failures, transfer, peers]
    do:
      wdir: ../..
      cmd: python -m paralab.study code experiments ${item}
      always_changed: true
      outs: [".code/experiments/${item}.txt"]

  search:
    wdir: ../..
    cmd: python -m paralab.study run experiments search
    deps: [.code/experiments/search.txt]
    params: [experiments.search, ablation]
    outs: [results/experiments/search: {cache: false}]

  seeds:
    wdir: ../..
    cmd: python -m paralab.study run experiments seeds
    deps: [.code/experiments/seeds.txt]
    params: [experiments.seeds, ablation]
    outs: [results/experiments/seeds: {cache: false}]

  corruption:
    wdir: ../..
    cmd: python -m paralab.study run experiments corruption
    deps: [.code/experiments/corruption.txt, results/experiments/seeds]
    params: [ablation]
    outs: [results/experiments/corruption: {cache: false}]

  syntax:
    wdir: ../..
    cmd: python -m paralab.study run experiments syntax
    deps: [.code/experiments/syntax.txt]
    params: [ablation]
    outs: [results/experiments/syntax: {cache: false}]

  grammar:
    wdir: ../..
    cmd: python -m paralab.study run experiments grammar
    deps: [.code/experiments/grammar.txt]
    params: [experiments.grammar, ablation]
    outs: [results/experiments/grammar: {cache: false}]

  self_supervision:
    wdir: ../..
    cmd: python -m paralab.study run experiments self_supervision
    deps: [.code/experiments/self_supervision.txt, results/experiments/seeds]
    params: [ablation]
    outs: [results/experiments/self_supervision: {cache: false}]

  blocking:
    wdir: ../..
    cmd: python -m paralab.study run experiments blocking
    deps: [.code/experiments/blocking.txt]
    params: [experiments.blocking, ablation]
    outs: [results/experiments/blocking: {cache: false}]

  metric:
    wdir: ../..
    cmd: python -m paralab.study run experiments metric
    deps: [.code/experiments/metric.txt]
    params: [experiments.metric, ablation]
    outs: [results/experiments/metric: {cache: false}]

  agreement:
    wdir: ../..
    cmd: python -m paralab.study run experiments agreement
    deps: [.code/experiments/agreement.txt]
    params: [experiments.agreement, ablation]
    outs: [results/experiments/agreement: {cache: false}]

  untrained:
    wdir: ../..
    cmd: python -m paralab.study run experiments untrained
    deps: [.code/experiments/untrained.txt]
    params: [experiments.untrained, ablation]
    outs: [results/experiments/untrained: {cache: false}]

  ratings:
    wdir: ../..
    cmd: python -m paralab.study run experiments ratings
    deps: [.code/experiments/ratings.txt, results/starter/work/evaluate]
    params: [experiments.ratings, starter]
    outs: [results/experiments/ratings: {cache: false}]

  baselines:
    wdir: ../..
    cmd: python -m paralab.study run experiments baselines
    deps: [.code/experiments/baselines.txt]
    params: [experiments.baselines, qqp]
    outs: [results/experiments/baselines: {cache: false}]

  candidates:
    wdir: ../..
    cmd: python -m paralab.study run experiments candidates
    deps: [.code/experiments/candidates.txt, results/qqp/work/prepare, results/qqp/work/self_supervise, results/qqp/work/evaluate]
    params: [experiments.candidates, qqp]
    outs: [results/experiments/candidates: {cache: false}]

  headline:
    wdir: ../..
    cmd: python -m paralab.study run experiments headline
    deps: [.code/experiments/headline.txt, results/qqp/sentences.csv, results/experiments/baselines, results/experiments/candidates]
    params: [qqp]
    outs: [results/experiments/headline: {cache: false}]

  failures:
    wdir: ../..
    cmd: python -m paralab.study run experiments failures
    deps: [.code/experiments/failures.txt, results/qqp/work/prepare, results/qqp/work/self_supervise, results/qqp/work/evaluate]
    params: [qqp]
    outs: [results/experiments/failures: {cache: false}]

  transfer:
    wdir: ../..
    cmd: python -m paralab.study run experiments transfer
    deps: [.code/experiments/transfer.txt, results/qqp/work/prepare, results/qqp/work/self_supervise, results/qqp/work/evaluate, results/paranmt/work/prepare, results/paranmt/work/self_supervise, results/paranmt/work/evaluate]
    params: [qqp, paranmt]
    outs: [results/experiments/transfer: {cache: false}]

  peers:
    wdir: ../..
    cmd: python -m paralab.study run experiments peers
    deps: [.code/experiments/peers.txt, results/qqp/work/prepare, results/qqp/work/self_supervise, results/qqp/work/evaluate, results/paranmt/work/prepare, results/paranmt/work/self_supervise, results/paranmt/work/evaluate]
    params: [experiments.peers, qqp, paranmt]
    outs: [results/experiments/peers: {cache: false}]
