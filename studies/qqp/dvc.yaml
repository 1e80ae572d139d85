# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  check:
    cmd: python -m paralab.study check qqp
    deps:
      - src/paralab
    params:
      - qqp
    always_changed: true
    outs:
      - .code/qqp/models.json:
          cache: false
    wdir: ../..
  fetch:
    cmd: python -m paralab.study fetch qqp
    deps:
      - src/paralab
      - .code/qqp/models.json
    params:
      - qqp
    always_changed: true
    outs:
      - .code/qqp/corpus.json:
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
      cmd: python -m paralab.study code qqp ${key}
      deps:
        - notebooks/${item}.ipynb
        - src/paralab
        - .code/qqp/models.json
      params:
        - qqp
      outs:
        - .code/qqp/${key}.txt:
            cache: false
      wdir: ../..
  prepare:
    cmd: python -m paralab.study run qqp prepare
    deps:
      - .code/qqp/prepare.txt
      - .code/qqp/corpus.json
    params:
      - qqp.seed
      - qqp.prepare
    outs:
      - results/qqp/work/prepare/train.jsonl
      - results/qqp/work/prepare/dev.jsonl
      - results/qqp/work/prepare/test.jsonl
      - results/qqp/work/prepare/stage.json
      - results/qqp/work/logs/prepare.json
      - results/qqp/work/logs/prepare.ipynb
    wdir: ../..
  corrupt:
    cmd: python -m paralab.study run qqp corrupt
    deps:
      - .code/qqp/corrupt.txt
      - .code/qqp/prepare.seal
    params:
      - qqp.seed
      - qqp.corrupt
      - qqp.adapt.epochs
    outs:
      - results/qqp/work/corrupt/pairs.jsonl
      - results/qqp/work/corrupt/dev.jsonl
      - results/qqp/work/corrupt/stage.json
      - results/qqp/work/logs/corrupt.json
      - results/qqp/work/logs/corrupt.ipynb
    wdir: ../..
  adapt:
    cmd: python -m paralab.study run qqp adapt
    deps:
      - .code/qqp/adapt.txt
      - .code/qqp/corrupt.seal
    params:
      - qqp.seed
      - qqp.lang
      - qqp.backbone
      - qqp.corrupt.variant
      - qqp.adapt
      - qqp.launch
    outs:
      - results/qqp/work/adapt/model
      - results/qqp/work/adapt/losses.jsonl
      - results/qqp/work/adapt/stage.json
      - results/qqp/work/logs/adapt.json
      - results/qqp/work/logs/adapt.ipynb
    wdir: ../..
  pseudo_label:
    cmd: python -m paralab.study run qqp pseudo_label
    deps:
      - .code/qqp/pseudo_label.txt
      - .code/qqp/prepare.seal
      - .code/qqp/adapt.seal
    params:
      - qqp.seed
      - qqp.lang
      - qqp.decode
      - qqp.pseudo_label
      - qqp.scorers
      - qqp.launch
    outs:
      - results/qqp/work/pseudo_label/pairs.jsonl
      - results/qqp/work/pseudo_label/stage.json
      - results/qqp/work/logs/pseudo_label.json
      - results/qqp/work/logs/pseudo_label.ipynb
    wdir: ../..
  self_supervise:
    cmd: python -m paralab.study run qqp self_supervise
    deps:
      - .code/qqp/self_supervise.txt
      - .code/qqp/prepare.seal
      - .code/qqp/pseudo_label.seal
    params:
      - qqp.seed
      - qqp.lang
      - qqp.backbone
      - qqp.decode
      - qqp.pseudo_label
      - qqp.scorers
      - qqp.self_supervise
      - qqp.launch
    outs:
      - results/qqp/work/self_supervise/model
      - results/qqp/work/self_supervise/losses.jsonl
      - results/qqp/work/self_supervise/stage.json
      - results/qqp/work/logs/self_supervise.json
      - results/qqp/work/logs/self_supervise.ipynb
    wdir: ../..
  tagged_finetune:
    cmd: python -m paralab.study run qqp tagged_finetune
    deps:
      - .code/qqp/tagged_finetune.txt
      - .code/qqp/prepare.seal
      - .code/qqp/pseudo_label.seal
      - .code/qqp/self_supervise.seal
    params:
      - qqp.seed
      - qqp.lang
      - qqp.tagged_finetune
      - qqp.scorers.ner
      - qqp.launch
    outs:
      - results/qqp/work/tagged_finetune/model
      - results/qqp/work/tagged_finetune/losses.jsonl
      - results/qqp/work/tagged_finetune/stage.json
      - results/qqp/work/logs/tagged_finetune.json
      - results/qqp/work/logs/tagged_finetune.ipynb
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run qqp evaluate
    deps:
      - .code/qqp/evaluate.txt
      - .code/qqp/prepare.seal
      - .code/qqp/corrupt.seal
      - .code/qqp/adapt.seal
      - .code/qqp/pseudo_label.seal
      - .code/qqp/self_supervise.seal
      - .code/qqp/tagged_finetune.seal
    params:
      - qqp.seed
      - qqp.lang
      - qqp.decode
      - qqp.evaluate
      - qqp.scorers
    outs:
      - results/qqp/work/evaluate/sentences.csv
      - results/qqp/work/evaluate/outputs.jsonl
      - results/qqp/work/evaluate/candidates.jsonl
      - results/qqp/work/evaluate/stage.json
      - results/qqp/work/logs/evaluate.json
      - results/qqp/work/logs/evaluate.ipynb
      - results/qqp/run.json:
          cache: false
      - results/qqp/metrics.json:
          cache: false
      - results/qqp/summary.json:
          cache: false
      - results/qqp/intervals.json:
          cache: false
      - results/qqp/gains.json:
          cache: false
      - results/qqp/sentences.csv:
          cache: false
      - results/qqp/losses.csv:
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
      cmd: python -m paralab.study seal qqp ${item}
      deps:
        - results/qqp/work/${item}
      outs:
        - .code/qqp/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
metrics:
  - ../../results/qqp/summary.json
plots:
  - ../../results/qqp/sentences.csv:
      template: grouped
      x: self_bleu
      y: bert_ibleu
  - ../../results/qqp/losses.csv:
      template: grouped
      x: step
      y: loss
  - ../../results/qqp/figures
