# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  check:
    cmd: python -m paralab.study check benchmark
    deps:
      - src/paralab
    params:
      - benchmark
    always_changed: true
    outs:
      - .code/benchmark/models.json:
          cache: false
    wdir: ../..
  fetch:
    cmd: python -m paralab.study fetch benchmark
    deps:
      - src/paralab
      - .code/benchmark/models.json
    params:
      - benchmark
    always_changed: true
    outs:
      - .code/benchmark/corpus.json:
          cache: false
    wdir: ../..
  code:
    foreach:
      prepare: 01_prepare
      corrupt: 02_corrupt
      adapt: 03_adapt
      pseudo_label: 04_pseudo_label
      self_supervise: 05_self_supervise
      tagged_finetune: 06_tagged_finetune
      evaluate: 07_evaluate
    do:
      cmd: python -m paralab.study code benchmark ${key}
      deps:
        - notebooks/${item}.ipynb
        - src/paralab
        - .code/benchmark/models.json
      params:
        - benchmark
      outs:
        - .code/benchmark/${key}.txt:
            cache: false
      wdir: ../..
  prepare:
    cmd: python -m paralab.study run benchmark prepare
    deps:
      - .code/benchmark/prepare.txt
      - .code/benchmark/corpus.json
    params:
      - benchmark.seed
      - benchmark.prepare
    outs:
      - results/benchmark/work/prepare/train.jsonl
      - results/benchmark/work/prepare/dev.jsonl
      - results/benchmark/work/prepare/test.jsonl
      - results/benchmark/work/prepare/stage.json
      - results/benchmark/work/logs/prepare.json
      - results/benchmark/work/logs/prepare.ipynb
    wdir: ../..
  corrupt:
    cmd: python -m paralab.study run benchmark corrupt
    deps:
      - .code/benchmark/corrupt.txt
      - .code/benchmark/prepare.seal
    params:
      - benchmark.seed
      - benchmark.corrupt
      - benchmark.adapt.epochs
    outs:
      - results/benchmark/work/corrupt/pairs.jsonl
      - results/benchmark/work/corrupt/dev.jsonl
      - results/benchmark/work/corrupt/stage.json
      - results/benchmark/work/logs/corrupt.json
      - results/benchmark/work/logs/corrupt.ipynb
    wdir: ../..
  adapt:
    cmd: python -m paralab.study run benchmark adapt
    deps:
      - .code/benchmark/adapt.txt
      - .code/benchmark/corrupt.seal
    params:
      - benchmark.seed
      - benchmark.lang
      - benchmark.backbone
      - benchmark.corrupt.variant
      - benchmark.adapt
      - benchmark.launch
    outs:
      - results/benchmark/work/adapt/model
      - results/benchmark/work/adapt/losses.jsonl
      - results/benchmark/work/adapt/stage.json
      - results/benchmark/work/logs/adapt.json
      - results/benchmark/work/logs/adapt.ipynb
    wdir: ../..
  pseudo_label:
    cmd: python -m paralab.study run benchmark pseudo_label
    deps:
      - .code/benchmark/pseudo_label.txt
      - .code/benchmark/prepare.seal
      - .code/benchmark/adapt.seal
    params:
      - benchmark.seed
      - benchmark.lang
      - benchmark.decode
      - benchmark.pseudo_label
      - benchmark.scorers
      - benchmark.launch
    outs:
      - results/benchmark/work/pseudo_label/pairs.jsonl
      - results/benchmark/work/pseudo_label/stage.json
      - results/benchmark/work/logs/pseudo_label.json
      - results/benchmark/work/logs/pseudo_label.ipynb
    wdir: ../..
  self_supervise:
    cmd: python -m paralab.study run benchmark self_supervise
    deps:
      - .code/benchmark/self_supervise.txt
      - .code/benchmark/prepare.seal
      - .code/benchmark/pseudo_label.seal
    params:
      - benchmark.seed
      - benchmark.lang
      - benchmark.backbone
      - benchmark.decode
      - benchmark.pseudo_label
      - benchmark.scorers
      - benchmark.self_supervise
      - benchmark.launch
    outs:
      - results/benchmark/work/self_supervise/model
      - results/benchmark/work/self_supervise/losses.jsonl
      - results/benchmark/work/self_supervise/stage.json
      - results/benchmark/work/logs/self_supervise.json
      - results/benchmark/work/logs/self_supervise.ipynb
    wdir: ../..
  tagged_finetune:
    cmd: python -m paralab.study run benchmark tagged_finetune
    deps:
      - .code/benchmark/tagged_finetune.txt
      - .code/benchmark/prepare.seal
      - .code/benchmark/pseudo_label.seal
      - .code/benchmark/self_supervise.seal
    params:
      - benchmark.seed
      - benchmark.lang
      - benchmark.tagged_finetune
      - benchmark.scorers.ner
      - benchmark.launch
    outs:
      - results/benchmark/work/tagged_finetune/model
      - results/benchmark/work/tagged_finetune/losses.jsonl
      - results/benchmark/work/tagged_finetune/stage.json
      - results/benchmark/work/logs/tagged_finetune.json
      - results/benchmark/work/logs/tagged_finetune.ipynb
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run benchmark evaluate
    deps:
      - .code/benchmark/evaluate.txt
      - .code/benchmark/prepare.seal
      - .code/benchmark/corrupt.seal
      - .code/benchmark/adapt.seal
      - .code/benchmark/pseudo_label.seal
      - .code/benchmark/self_supervise.seal
      - .code/benchmark/tagged_finetune.seal
    params:
      - benchmark.seed
      - benchmark.lang
      - benchmark.decode
      - benchmark.evaluate
      - benchmark.scorers
    outs:
      - results/benchmark/work/evaluate/sentences.csv
      - results/benchmark/work/evaluate/outputs.jsonl
      - results/benchmark/work/evaluate/candidates.jsonl
      - results/benchmark/work/evaluate/stage.json
      - results/benchmark/work/logs/evaluate.json
      - results/benchmark/work/logs/evaluate.ipynb
      - results/benchmark/run.json:
          cache: false
      - results/benchmark/metrics.json:
          cache: false
      - results/benchmark/summary.json:
          cache: false
      - results/benchmark/intervals.json:
          cache: false
      - results/benchmark/gains.json:
          cache: false
      - results/benchmark/sentences.csv:
          cache: false
      - results/benchmark/losses.csv:
          cache: false
    wdir: ../..
  seal:
    foreach:
      - prepare
      - corrupt
      - adapt
      - pseudo_label
      - self_supervise
      - tagged_finetune
      - evaluate
    do:
      cmd: python -m paralab.study seal benchmark ${item}
      deps:
        - results/benchmark/work/${item}
      outs:
        - .code/benchmark/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
