# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  check:
    cmd: python -m paralab.study check paranmt
    deps:
      - src/paralab
    params:
      - paranmt
    always_changed: true
    outs:
      - .code/paranmt/models.json:
          cache: false
    wdir: ../..
  fetch:
    cmd: python -m paralab.study fetch paranmt
    deps:
      - src/paralab
      - .code/paranmt/models.json
    params:
      - paranmt
    always_changed: true
    outs:
      - .code/paranmt/corpus.json:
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
      cmd: python -m paralab.study code paranmt ${key}
      deps:
        - notebooks/${item}.ipynb
        - src/paralab
        - .code/paranmt/models.json
      params:
        - paranmt
      outs:
        - .code/paranmt/${key}.txt:
            cache: false
      wdir: ../..
  prepare:
    cmd: python -m paralab.study run paranmt prepare
    deps:
      - .code/paranmt/prepare.txt
      - .code/paranmt/corpus.json
    params:
      - paranmt.seed
      - paranmt.prepare
    outs:
      - results/paranmt/work/prepare/train.jsonl
      - results/paranmt/work/prepare/dev.jsonl
      - results/paranmt/work/prepare/test.jsonl
      - results/paranmt/work/prepare/stage.json
      - results/paranmt/work/logs/prepare.json
      - results/paranmt/work/logs/prepare.ipynb
    wdir: ../..
  corrupt:
    cmd: python -m paralab.study run paranmt corrupt
    deps:
      - .code/paranmt/corrupt.txt
      - .code/paranmt/prepare.seal
    params:
      - paranmt.seed
      - paranmt.corrupt
      - paranmt.adapt.epochs
    outs:
      - results/paranmt/work/corrupt/pairs.jsonl
      - results/paranmt/work/corrupt/dev.jsonl
      - results/paranmt/work/corrupt/stage.json
      - results/paranmt/work/logs/corrupt.json
      - results/paranmt/work/logs/corrupt.ipynb
    wdir: ../..
  adapt:
    cmd: python -m paralab.study run paranmt adapt
    deps:
      - .code/paranmt/adapt.txt
      - .code/paranmt/corrupt.seal
    params:
      - paranmt.seed
      - paranmt.lang
      - paranmt.backbone
      - paranmt.corrupt.variant
      - paranmt.adapt
      - paranmt.launch
    outs:
      - results/paranmt/work/adapt/model
      - results/paranmt/work/adapt/losses.jsonl
      - results/paranmt/work/adapt/stage.json
      - results/paranmt/work/logs/adapt.json
      - results/paranmt/work/logs/adapt.ipynb
    wdir: ../..
  pseudo_label:
    cmd: python -m paralab.study run paranmt pseudo_label
    deps:
      - .code/paranmt/pseudo_label.txt
      - .code/paranmt/prepare.seal
      - .code/paranmt/adapt.seal
    params:
      - paranmt.seed
      - paranmt.lang
      - paranmt.decode
      - paranmt.pseudo_label
      - paranmt.scorers
      - paranmt.launch
    outs:
      - results/paranmt/work/pseudo_label/pairs.jsonl
      - results/paranmt/work/pseudo_label/stage.json
      - results/paranmt/work/logs/pseudo_label.json
      - results/paranmt/work/logs/pseudo_label.ipynb
    wdir: ../..
  self_supervise:
    cmd: python -m paralab.study run paranmt self_supervise
    deps:
      - .code/paranmt/self_supervise.txt
      - .code/paranmt/prepare.seal
      - .code/paranmt/pseudo_label.seal
    params:
      - paranmt.seed
      - paranmt.lang
      - paranmt.backbone
      - paranmt.decode
      - paranmt.pseudo_label
      - paranmt.scorers
      - paranmt.self_supervise
      - paranmt.launch
    outs:
      - results/paranmt/work/self_supervise/model
      - results/paranmt/work/self_supervise/losses.jsonl
      - results/paranmt/work/self_supervise/stage.json
      - results/paranmt/work/logs/self_supervise.json
      - results/paranmt/work/logs/self_supervise.ipynb
    wdir: ../..
  tagged_finetune:
    cmd: python -m paralab.study run paranmt tagged_finetune
    deps:
      - .code/paranmt/tagged_finetune.txt
      - .code/paranmt/prepare.seal
      - .code/paranmt/pseudo_label.seal
      - .code/paranmt/self_supervise.seal
    params:
      - paranmt.seed
      - paranmt.lang
      - paranmt.tagged_finetune
      - paranmt.scorers.ner
      - paranmt.launch
    outs:
      - results/paranmt/work/tagged_finetune/model
      - results/paranmt/work/tagged_finetune/losses.jsonl
      - results/paranmt/work/tagged_finetune/stage.json
      - results/paranmt/work/logs/tagged_finetune.json
      - results/paranmt/work/logs/tagged_finetune.ipynb
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run paranmt evaluate
    deps:
      - .code/paranmt/evaluate.txt
      - .code/paranmt/prepare.seal
      - .code/paranmt/corrupt.seal
      - .code/paranmt/adapt.seal
      - .code/paranmt/pseudo_label.seal
      - .code/paranmt/self_supervise.seal
      - .code/paranmt/tagged_finetune.seal
    params:
      - paranmt.seed
      - paranmt.lang
      - paranmt.decode
      - paranmt.evaluate
      - paranmt.scorers
    outs:
      - results/paranmt/work/evaluate/sentences.csv
      - results/paranmt/work/evaluate/outputs.jsonl
      - results/paranmt/work/evaluate/candidates.jsonl
      - results/paranmt/work/evaluate/stage.json
      - results/paranmt/work/logs/evaluate.json
      - results/paranmt/work/logs/evaluate.ipynb
      - results/paranmt/run.json:
          cache: false
      - results/paranmt/metrics.json:
          cache: false
      - results/paranmt/summary.json:
          cache: false
      - results/paranmt/intervals.json:
          cache: false
      - results/paranmt/gains.json:
          cache: false
      - results/paranmt/sentences.csv:
          cache: false
      - results/paranmt/losses.csv:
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
      cmd: python -m paralab.study seal paranmt ${item}
      deps:
        - results/paranmt/work/${item}
      outs:
        - .code/paranmt/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
metrics:
  - ../../results/paranmt/summary.json
plots:
  - ../../results/paranmt/sentences.csv:
      template: grouped
      x: self_bleu
      y: bert_ibleu
  - ../../results/paranmt/losses.csv:
      template: grouped
      x: step
      y: loss
  - ../../results/paranmt/figures
