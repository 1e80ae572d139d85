# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  fetch:
    foreach:
      - mscoco
      - comqa
      - parabank
      - qqp
      - atec
    do:
      cmd: python -m paralab.study fetch selective ${item}
      always_changed: true
      outs:
        - .code/selective/${item}.json:
            cache: false
      wdir: ../..
  inputs:
    foreach:
      - auto_tagger
      - seeds
      - mscoco
      - comqa
      - parabank
      - qqp
      - atec
      - table
      - leak
      - diversity
      - together
      - chinese
      - cross_lingual
    do:
      cmd: python -m paralab.study code selective ${item}
      always_changed: true
      outs:
        - .code/selective/${item}.txt:
            cache: false
      wdir: ../..
  auto_tagger:
    cmd: python -m paralab.study run selective auto_tagger
    deps:
      - .code/selective/auto_tagger.txt
      - .code/selective/mscoco.json
      - .code/selective/comqa.json
      - .code/selective/parabank.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.auto_tagger
      - selective.mscoco
      - selective.comqa
      - selective.parabank
    outs:
      - results/selective/work/auto_tagger/sentences.csv
      - results/selective/work/auto_tagger/model
      - results/selective/work/auto_tagger/stage.json
      - results/selective/work/logs/auto_tagger.json
      - results/selective/work/logs/auto_tagger.ipynb
      - results/selective/auto_tagger/result.json:
          cache: false
    wdir: ../..
  seeds:
    cmd: python -m paralab.study run selective seeds
    deps:
      - .code/selective/seeds.txt
      - .code/selective/qqp.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.seeds
      - selective.qqp
    outs:
      - results/selective/work/seeds/sentences.csv
      - results/selective/work/seeds/stage.json
      - results/selective/work/logs/seeds.json
      - results/selective/work/logs/seeds.ipynb
      - results/selective/seeds/result.json:
          cache: false
    wdir: ../..
  mscoco:
    cmd: python -m paralab.study run selective mscoco
    deps:
      - .code/selective/mscoco.txt
      - .code/selective/mscoco.json
      - results/selective/seeds/result.json
      - .code/selective/auto_tagger.seal
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.auto_tagger
      - selective.mscoco
    outs:
      - results/selective/work/mscoco/sentences.csv
      - results/selective/work/mscoco/models
      - results/selective/work/mscoco/stage.json
      - results/selective/work/logs/mscoco.json
      - results/selective/work/logs/mscoco.ipynb
      - results/selective/mscoco/result.json:
          cache: false
      - results/selective/mscoco/sentences.csv:
          cache: false
    wdir: ../..
  comqa:
    cmd: python -m paralab.study run selective comqa
    deps:
      - .code/selective/comqa.txt
      - .code/selective/comqa.json
      - results/selective/seeds/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.comqa
    outs:
      - results/selective/work/comqa/sentences.csv
      - results/selective/work/comqa/models
      - results/selective/work/comqa/stage.json
      - results/selective/work/logs/comqa.json
      - results/selective/work/logs/comqa.ipynb
      - results/selective/comqa/result.json:
          cache: false
      - results/selective/comqa/sentences.csv:
          cache: false
    wdir: ../..
  parabank:
    cmd: python -m paralab.study run selective parabank
    deps:
      - .code/selective/parabank.txt
      - .code/selective/parabank.json
      - results/selective/seeds/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.parabank
    outs:
      - results/selective/work/parabank/sentences.csv
      - results/selective/work/parabank/models
      - results/selective/work/parabank/stage.json
      - results/selective/work/logs/parabank.json
      - results/selective/work/logs/parabank.ipynb
      - results/selective/parabank/result.json:
          cache: false
      - results/selective/parabank/sentences.csv:
          cache: false
    wdir: ../..
  qqp:
    cmd: python -m paralab.study run selective qqp
    deps:
      - .code/selective/qqp.txt
      - .code/selective/qqp.json
      - results/selective/seeds/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.qqp
    outs:
      - results/selective/work/qqp/sentences.csv
      - results/selective/work/qqp/models
      - results/selective/work/qqp/stage.json
      - results/selective/work/logs/qqp.json
      - results/selective/work/logs/qqp.ipynb
      - results/selective/qqp/result.json:
          cache: false
      - results/selective/qqp/sentences.csv:
          cache: false
    wdir: ../..
  atec:
    cmd: python -m paralab.study run selective atec
    deps:
      - .code/selective/atec.txt
      - .code/selective/atec.json
      - results/selective/seeds/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.substitute
      - selective.atec
    outs:
      - results/selective/work/atec/sentences.csv
      - results/selective/work/atec/models
      - results/selective/work/atec/stage.json
      - results/selective/work/logs/atec.json
      - results/selective/work/logs/atec.ipynb
      - results/selective/atec/result.json:
          cache: false
      - results/selective/atec/sentences.csv:
          cache: false
    wdir: ../..
  table:
    cmd: python -m paralab.study run selective table
    deps:
      - .code/selective/table.txt
      - results/selective/mscoco/result.json
      - results/selective/comqa/result.json
      - results/selective/parabank/result.json
      - results/selective/qqp/result.json
      - results/selective/atec/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
    outs:
      - results/selective/work/table/sentences.csv
      - results/selective/work/table/stage.json
      - results/selective/work/logs/table.json
      - results/selective/work/logs/table.ipynb
      - results/selective/table/result.json:
          cache: false
      - results/selective/metrics.json:
          cache: false
    wdir: ../..
  leak:
    cmd: python -m paralab.study run selective leak
    deps:
      - .code/selective/leak.txt
      - .code/selective/mscoco.json
      - .code/selective/comqa.json
      - .code/selective/parabank.json
      - .code/selective/mscoco.seal
      - .code/selective/comqa.seal
      - .code/selective/parabank.seal
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.beams
      - selective.mscoco
      - selective.comqa
      - selective.parabank
    outs:
      - results/selective/work/leak/sentences.csv
      - results/selective/work/leak/stage.json
      - results/selective/work/logs/leak.json
      - results/selective/work/logs/leak.ipynb
      - results/selective/leak/result.json:
          cache: false
    wdir: ../..
  diversity:
    cmd: python -m paralab.study run selective diversity
    deps:
      - .code/selective/diversity.txt
      - .code/selective/qqp.json
      - .code/selective/qqp.seal
      - results/selective/seeds/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.diversity
      - selective.qqp
    outs:
      - results/selective/work/diversity/sentences.csv
      - results/selective/work/diversity/stage.json
      - results/selective/work/logs/diversity.json
      - results/selective/work/logs/diversity.ipynb
      - results/selective/diversity/result.json:
          cache: false
    wdir: ../..
  together:
    cmd: python -m paralab.study run selective together
    deps:
      - .code/selective/together.txt
      - .code/selective/qqp.json
      - .code/selective/qqp.seal
      - .code/ablation/pseudo_label.seal
      - results/selective/seeds/result.json
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.together
      - selective.qqp
      - ablation
    outs:
      - results/selective/work/together/sentences.csv
      - results/selective/work/together/stage.json
      - results/selective/work/logs/together.json
      - results/selective/work/logs/together.ipynb
      - results/selective/together/result.json:
          cache: false
    wdir: ../..
  chinese:
    cmd: python -m paralab.study run selective chinese
    deps:
      - .code/selective/chinese.txt
      - .code/selective/atec.json
      - .code/selective/atec.seal
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.beams
      - selective.substitute
      - selective.atec
    outs:
      - results/selective/work/chinese/sentences.csv
      - results/selective/work/chinese/stage.json
      - results/selective/work/logs/chinese.json
      - results/selective/work/logs/chinese.ipynb
      - results/selective/chinese/result.json:
          cache: false
    wdir: ../..
  cross_lingual:
    cmd: python -m paralab.study run selective cross_lingual
    deps:
      - .code/selective/cross_lingual.txt
      - .code/selective/qqp.json
      - .code/selective/atec.json
      - .code/selective/atec.seal
    params:
      - selective.seed
      - selective.evaluate
      - selective.scorers
      - selective.pretrain
      - selective.finetune
      - selective.beams
      - selective.launch
      - selective.substitute
      - selective.qqp
      - selective.atec
    outs:
      - results/selective/work/cross_lingual/sentences.csv
      - results/selective/work/cross_lingual/stage.json
      - results/selective/work/logs/cross_lingual.json
      - results/selective/work/logs/cross_lingual.ipynb
      - results/selective/cross_lingual/result.json:
          cache: false
    wdir: ../..
  seal:
    foreach:
      - auto_tagger
      - mscoco
      - comqa
      - parabank
      - qqp
      - atec
    do:
      cmd: python -m paralab.study seal selective ${item}
      deps:
        - results/selective/work/${item}
      outs:
        - .code/selective/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
