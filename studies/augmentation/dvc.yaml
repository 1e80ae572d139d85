# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  fetch:
    foreach:
      - intents_hwu64
      - intents_banking77
      - intents_snips
      - protaugment_all
    do:
      cmd: python -m paralab.study fetch augmentation ${item}
      always_changed: true
      outs:
        - .code/augmentation/${item}.json:
            cache: false
      wdir: ../..
  inputs:
    foreach:
      - hwu64
      - banking77
      - snips
      - evaluate
    do:
      cmd: python -m paralab.study code augmentation ${item}
      always_changed: true
      outs:
        - .code/augmentation/${item}.txt:
            cache: false
      wdir: ../..
  hwu64:
    cmd: python -m paralab.study run augmentation hwu64
    deps:
      - .code/augmentation/hwu64.txt
      - .code/augmentation/intents_hwu64.json
    params:
      - augmentation.seed
      - augmentation.pool
      - augmentation.paraphrases
      - augmentation.judged
    outs:
      - results/augmentation/work/hwu64/rows.jsonl
      - results/augmentation/work/hwu64/stage.json
      - results/augmentation/work/logs/hwu64.json
      - results/augmentation/work/logs/hwu64.ipynb
      - results/augmentation/hwu64/result.json:
          cache: false
    wdir: ../..
  banking77:
    cmd: python -m paralab.study run augmentation banking77
    deps:
      - .code/augmentation/banking77.txt
      - .code/augmentation/intents_banking77.json
    params:
      - augmentation.seed
      - augmentation.pool
      - augmentation.paraphrases
      - augmentation.judged
    outs:
      - results/augmentation/work/banking77/rows.jsonl
      - results/augmentation/work/banking77/stage.json
      - results/augmentation/work/logs/banking77.json
      - results/augmentation/work/logs/banking77.ipynb
      - results/augmentation/banking77/result.json:
          cache: false
    wdir: ../..
  snips:
    cmd: python -m paralab.study run augmentation snips
    deps:
      - .code/augmentation/snips.txt
      - .code/augmentation/intents_snips.json
    params:
      - augmentation.seed
      - augmentation.pool
      - augmentation.paraphrases
      - augmentation.judged
    outs:
      - results/augmentation/work/snips/rows.jsonl
      - results/augmentation/work/snips/stage.json
      - results/augmentation/work/logs/snips.json
      - results/augmentation/work/logs/snips.ipynb
      - results/augmentation/snips/result.json:
          cache: false
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run augmentation evaluate
    deps:
      - .code/augmentation/evaluate.txt
      - .code/augmentation/intents_hwu64.json
      - .code/augmentation/intents_banking77.json
      - .code/augmentation/intents_snips.json
      - .code/augmentation/protaugment_all.json
      - .code/augmentation/hwu64.seal
      - .code/augmentation/banking77.seal
      - .code/augmentation/snips.seal
    params:
      - augmentation.seed
      - augmentation.pool
      - augmentation.paraphrases
      - augmentation.evaluate
    outs:
      - results/augmentation/work/evaluate/stage.json
      - results/augmentation/work/logs/evaluate.json
      - results/augmentation/work/logs/evaluate.ipynb
      - results/augmentation/evaluate/result.json:
          cache: false
    wdir: ../..
  seal:
    foreach:
      - hwu64
      - banking77
      - snips
    do:
      cmd: python -m paralab.study seal augmentation ${item}
      deps:
        - results/augmentation/work/${item}
      outs:
        - .code/augmentation/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
