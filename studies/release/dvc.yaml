# Written by `python -m paralab.study sync` from the stages' declarations (docs/architecture.md).
# A stage depends on a fingerprint in .code/: its code less comments, its settings and its models.
stages:
  fetch:
    foreach:
      - qqp
      - parabank
      - mscoco
      - snips
      - banking77
      - tatoeba
      - tpme
      - protaugment
    do:
      cmd: python -m paralab.study fetch release ${item}
      always_changed: true
      outs:
        - .code/release/${item}.json:
            cache: false
      wdir: ../..
  inputs:
    foreach:
      - pairs
      - backbones
      - bake_off
      - train
      - train_labs
      - self_training
      - dial
      - evaluate
      - peers
      - prompts
      - reading
      - read_pairs
      - read_bake_off
      - read_self_training
      - read_dial
    do:
      cmd: python -m paralab.study code release ${item}
      always_changed: true
      outs:
        - .code/release/${item}.txt:
            cache: false
      wdir: ../..
  pairs:
    cmd: python -m paralab.study run release pairs
    deps:
      - .code/release/pairs.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/pairs/pairs.jsonl
      - results/release/work/pairs/outputs.jsonl
      - results/release/work/pairs/stage.json
      - results/release/work/logs/pairs.json
      - results/release/work/logs/pairs.ipynb
      - results/release/pairs/result.json:
          cache: false
    wdir: ../..
  backbones:
    cmd: python -m paralab.study run release backbones
    deps:
      - .code/release/backbones.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
      - .code/release/pairs.seal
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.launch
      - release.backbones
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/backbones/models
      - results/release/work/backbones/stage.json
      - results/release/work/logs/backbones.json
      - results/release/work/logs/backbones.ipynb
      - results/release/backbones/result.json:
          cache: false
    wdir: ../..
  bake_off:
    cmd: python -m paralab.study run release bake_off
    deps:
      - .code/release/bake_off.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
      - .code/release/backbones.seal
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.backbones
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/bake_off/outputs.jsonl
      - results/release/work/bake_off/stage.json
      - results/release/work/logs/bake_off.json
      - results/release/work/logs/bake_off.ipynb
      - results/release/bake_off/result.json:
          cache: false
    wdir: ../..
  train:
    cmd: python -m paralab.study run release train
    deps:
      - .code/release/train.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
      - .code/release/pairs.seal
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.launch
      - release.train
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/train/model
      - results/release/work/train/stage.json
      - results/release/work/logs/train.json
      - results/release/work/logs/train.ipynb
      - results/release/train/result.json:
          cache: false
    wdir: ../..
  train_labs:
    cmd: python -m paralab.study run release train_labs
    deps:
      - .code/release/train_labs.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
      - .code/release/pairs.seal
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.launch
      - release.train
      - release.train_labs
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/train_labs/model
      - results/release/work/train_labs/stage.json
      - results/release/work/logs/train_labs.json
      - results/release/work/logs/train_labs.ipynb
      - results/release/train_labs/result.json:
          cache: false
    wdir: ../..
  self_training:
    cmd: python -m paralab.study run release self_training
    deps:
      - .code/release/self_training.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
      - .code/release/pairs.seal
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.launch
      - release.train
      - release.self_training
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/self_training/outputs.jsonl
      - results/release/work/self_training/stage.json
      - results/release/work/logs/self_training.json
      - results/release/work/logs/self_training.ipynb
      - results/release/self_training/result.json:
          cache: false
    wdir: ../..
  dial:
    cmd: python -m paralab.study run release dial
    deps:
      - .code/release/dial.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.dial
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/dial/outputs.jsonl
      - results/release/work/dial/stage.json
      - results/release/work/logs/dial.json
      - results/release/work/logs/dial.ipynb
      - results/release/dial/result.json:
          cache: false
    wdir: ../..
  evaluate:
    cmd: python -m paralab.study run release evaluate
    deps:
      - .code/release/evaluate.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.judge
      - release.rivals
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/evaluate/sentences.csv
      - results/release/work/evaluate/outputs.jsonl
      - results/release/work/evaluate/stage.json
      - results/release/work/logs/evaluate.json
      - results/release/work/logs/evaluate.ipynb
      - results/release/evaluate/result.json:
          cache: false
      - results/release/evaluate/sentences.csv:
          cache: false
      - results/release/metrics.json:
          cache: false
      - results/release/summary.json:
          cache: false
    wdir: ../..
  peers:
    cmd: python -m paralab.study run release peers
    deps:
      - .code/release/peers.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
      - .code/release/tpme.json
      - .code/release/protaugment.json
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.peers
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/peers/outputs.jsonl
      - results/release/work/peers/stage.json
      - results/release/work/logs/peers.json
      - results/release/work/logs/peers.ipynb
      - results/release/peers/result.json:
          cache: false
    wdir: ../..
  prompts:
    cmd: python -m paralab.study run release prompts
    deps:
      - .code/release/prompts.txt
      - .code/release/qqp.json
      - .code/release/parabank.json
      - .code/release/mscoco.json
      - .code/release/snips.json
      - .code/release/banking77.json
      - .code/release/tatoeba.json
    params:
      - release.seed
      - release.sources
      - release.pairs
      - release.scorers
      - release.judge
      - release.prompts
      - starter.prepare
      - selective.parabank.dev
    outs:
      - results/release/work/prompts/sentences.csv
      - results/release/work/prompts/outputs.jsonl
      - results/release/work/prompts/stage.json
      - results/release/work/logs/prompts.json
      - results/release/work/logs/prompts.ipynb
      - results/release/prompts/result.json:
          cache: false
    wdir: ../..
  reading:
    cmd: python -m paralab.study run release reading
    deps:
      - .code/release/reading.txt
      - .code/release/evaluate.seal
    params:
      - release.seed
    outs:
      - results/release/work/reading/unlabelled.csv
      - results/release/work/reading/stage.json
      - results/release/work/logs/reading.json
      - results/release/work/logs/reading.ipynb
      - results/reading.json:
          cache: false
    wdir: ../..
  read_pairs:
    cmd: python -m paralab.study run release read_pairs
    deps:
      - .code/release/read_pairs.txt
      - .code/release/pairs.seal
    params:
      - release.seed
    outs:
      - results/release/work/read_pairs/unlabelled.csv
      - results/release/work/read_pairs/stage.json
      - results/release/work/logs/read_pairs.json
      - results/release/work/logs/read_pairs.ipynb
      - results/release/read_pairs/result.json:
          cache: false
    wdir: ../..
  read_bake_off:
    cmd: python -m paralab.study run release read_bake_off
    deps:
      - .code/release/read_bake_off.txt
      - .code/release/bake_off.seal
    params:
      - release.seed
    outs:
      - results/release/work/read_bake_off/unlabelled.csv
      - results/release/work/read_bake_off/stage.json
      - results/release/work/logs/read_bake_off.json
      - results/release/work/logs/read_bake_off.ipynb
      - results/release/read_bake_off/result.json:
          cache: false
    wdir: ../..
  read_self_training:
    cmd: python -m paralab.study run release read_self_training
    deps:
      - .code/release/read_self_training.txt
      - .code/release/self_training.seal
    params:
      - release.seed
    outs:
      - results/release/work/read_self_training/unlabelled.csv
      - results/release/work/read_self_training/stage.json
      - results/release/work/logs/read_self_training.json
      - results/release/work/logs/read_self_training.ipynb
      - results/release/read_self_training/result.json:
          cache: false
    wdir: ../..
  read_dial:
    cmd: python -m paralab.study run release read_dial
    deps:
      - .code/release/read_dial.txt
      - .code/release/dial.seal
    params:
      - release.seed
    outs:
      - results/release/work/read_dial/unlabelled.csv
      - results/release/work/read_dial/stage.json
      - results/release/work/logs/read_dial.json
      - results/release/work/logs/read_dial.ipynb
      - results/release/read_dial/result.json:
          cache: false
    wdir: ../..
  seal:
    foreach:
      - pairs
      - backbones
      - bake_off
      - self_training
      - dial
      - evaluate
    do:
      cmd: python -m paralab.study seal release ${item}
      deps:
        - results/release/work/${item}
      outs:
        - .code/release/${item}.seal:
            cache: false
            persist: true
      wdir: ../..
metrics:
  - ../../results/release/summary.json
