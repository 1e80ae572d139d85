# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  check:
    cmd: python -m paralab.study check paper
    deps:
      - src/paralab
    params:
      - paper
    always_changed: true
    outs:
      - .code/paper/models.json:
          cache: false
    wdir: ../..
  fetch:
    cmd: python -m paralab.study fetch paper
    deps:
      - src/paralab
      - .code/paper/models.json
    params:
      - paper
    always_changed: true
    outs:
      - .code/paper/corpus.json:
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
      cmd: python -m paralab.study code paper ${key}
      deps:
        - notebooks/${item}.ipynb
        - src/paralab
        - .code/paper/models.json
      params:
        - paper
      outs:
        - .code/paper/${key}.txt:
            cache: false
      wdir: ../..
  prepare:
    cmd: python -m paralab.study run paper prepare
    deps:
      - .code/paper/prepare.txt
      - .code/paper/corpus.json
    params:
      - paper.seed
      - paper.prepare
    outs:
      - results/paper/work/prepare/train.jsonl
      - results/paper/work/prepare/dev.jsonl
      - results/paper/work/prepare/test.jsonl
      - results/paper/work/prepare/stage.json
      - results/paper/work/logs/prepare.json
      - results/paper/work/logs/prepare.ipynb
    wdir: ../..
  corrupt:
    cmd: python -m paralab.study run paper corrupt
    deps:
      - .code/paper/corrupt.txt
      - .code/paper/prepare.seal
    params:
      - paper.seed
      - paper.corrupt
      - paper.adapt.epochs
    outs:
      - results/paper/work/corrupt/pairs.jsonl
      - results/paper/work/corrupt/dev.jsonl
      - results/paper/work/corrupt/stage.json
      - results/paper/work/logs/corrupt.json
      - results/paper/work/logs/corrupt.ipynb
    wdir: ../..
  adapt:
    cmd: python -m paralab.study run paper adapt
    deps:
      - .code/paper/adapt.txt
      - .code/paper/corrupt.seal
    params:
      - paper.seed
      - paper.lang
      - paper.backbone
      - paper.corrupt.variant
      - paper.adapt
      - paper.launch
    outs:
      - results/paper/work/adapt/model
      - results/paper/work/adapt/losses.jsonl
      - results/paper/work/adapt/stage.json
      - results/paper/work/logs/adapt.json
      - results/paper/work/logs/adapt.ipynb
    wdir: ../..
  pseudo_label:
    cmd: python -m paralab.study run paper pseudo_label
    deps:
      - .code/paper/pseudo_label.txt
      - .code/paper/prepare.seal
      - .code/paper/adapt.seal
    params:
      - paper.seed
      - paper.lang
      - paper.decode
      - paper.pseudo_label
      - paper.scorers
      - paper.launch
    outs:
      - results/paper/work/pseudo_label/pairs.jsonl
      - results/paper/work/pseudo_label/stage.json
      - results/paper/work/logs/pseudo_label.json
      - results/paper/work/logs/pseudo_label.ipynb
    wdir: ../..
  self_supervise:
    cmd: python -m paralab.study run paper self_supervise
    deps:
      - .code/paper/self_supervise.txt
      - .code/paper/prepare.seal
      - .code/paper/pseudo_label.seal
    params:
      - paper.seed
      - paper.lang
      - paper.backbone
      - paper.decode
      - paper.pseudo_label
      - paper.scorers
      - paper.self_supervise
      - paper.launch
    outs:
      - results/paper/work/self_supervise/model
      - results/paper/work/self_supervise/losses.jsonl
      - results/paper/work/self_supervise/stage.json
      - results/paper/work/logs/self_supervise.json
      - results/paper/work/logs/self_supervise.ipynb
    wdir: ../..
  tagged_finetune:
    cmd: python -m paralab.study run paper tagged_finetune
    deps:
      - .code/paper/tagged_finetune.txt
      - .code/paper/prepare.seal
      - .code/paper/pseudo_label.seal
      - .code/paper/self_supervise.seal
    params:
      - paper.seed
      - paper.lang
      - paper.tagged_finetune
      - paper.scorers.ner
      - paper.launch
    outs:
      - results/paper/work/tagged_finetune/model
      - results/paper/work/tagged_finetune/losses.jsonl
      - results/paper/work/tagged_finetune/stage.json
      - results/paper/work/logs/tagged_finetune.json
      - results/paper/work/logs/tagged_finetune.ipynb
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run paper evaluate
    deps:
      - .code/paper/evaluate.txt
      - .code/paper/prepare.seal
      - .code/paper/corrupt.seal
      - .code/paper/adapt.seal
      - .code/paper/pseudo_label.seal
      - .code/paper/self_supervise.seal
      - .code/paper/tagged_finetune.seal
    params:
      - paper.seed
      - paper.lang
      - paper.decode
      - paper.evaluate
      - paper.scorers
    outs:
      - results/paper/work/evaluate/sentences.csv
      - results/paper/work/evaluate/outputs.jsonl
      - results/paper/work/evaluate/candidates.jsonl
      - results/paper/work/evaluate/stage.json
      - results/paper/work/logs/evaluate.json
      - results/paper/work/logs/evaluate.ipynb
      - results/paper/run.json:
          cache: false
      - results/paper/metrics.json:
          cache: false
      - results/paper/summary.json:
          cache: false
      - results/paper/intervals.json:
          cache: false
      - results/paper/gains.json:
          cache: false
      - results/paper/sentences.csv:
          cache: false
      - results/paper/losses.csv:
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
      cmd: python -m paralab.study seal paper ${item}
      deps:
        - results/paper/work/${item}
      outs:
        - .code/paper/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
