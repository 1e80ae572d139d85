# One section for each study; docs/pipeline.md explains every key. The sections repeat each other
# on purpose: with YAML anchors, `dvc exp run -S` would write into the other studies too.
format: 1

# A demonstration on the model-written corpus in the package: what `make repro` runs.
starter:
  seed: 0
  lang: en
  backbone: google-t5/t5-small
  prepare:
    corpus: starter
    path: null
    column: null
    train: 1100
    dev: 20
    test: 60
    skip: 0
    max_words: 40
  corrupt:
    variant: delete_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 2
    batch_size: 32
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    mixed_precision: false
  decode:
    p: 0.5
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: false
    block_cases: true
    block_inflections: false
    block_closed_class: false
    block_entities: true
    search: shared
    batch_size: 32
  pseudo_label:
    sources: 500
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 128
    min_score: 0.0
  self_supervise:
    epochs: 1
    batch_size: 16
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    mixed_precision: false
    reverse: true
    rounds: 1
  tagged_finetune:
    epochs: 1
    batch_size: 16
    lr: 0.0005
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 50
    mixed_precision: false
    untagged_share: 0.25
  evaluate:
    split: test
    judge: facebook/bart-large-mnli
    judged: 40
    resamples: 1000
    decode: {}
    top_p: 0.95
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

# Quora Question Pairs, sized for 2 cores, with settings chosen on dev.
qqp:
  seed: 0
  lang: en
  backbone: facebook/bart-base
  prepare:
    corpus: qqp
    path: null
    column: null
    train: 6000
    dev: 300
    test: 500
    skip: 1000
    max_words: 40
  corrupt:
    variant: no_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 1
    batch_size: 16
    lr: 0.0001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 200
    mixed_precision: true
  decode:
    p: 0.3
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: true
    block_cases: true
    block_inflections: false
    block_closed_class: true
    block_entities: true
    search: shared
    batch_size: 32
  pseudo_label:
    sources: 1200
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 128
    min_score: 0.0
  self_supervise:
    epochs: 1
    batch_size: 16
    lr: 0.0001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 200
    mixed_precision: true
    reverse: true
    rounds: 3
  tagged_finetune:
    epochs: 1
    batch_size: 16
    lr: 0.00005
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 200
    mixed_precision: true
    untagged_share: 0.25
  evaluate:
    split: test
    judge: null
    judged: 500
    resamples: 1000
    decode: {}
    top_p: 0.95
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

# QQP, small enough to train many times: what the search and the ablations vary.
ablation:
  seed: 0
  lang: en
  backbone: google-t5/t5-small
  prepare:
    corpus: qqp
    path: null
    column: null
    train: 3000
    dev: 150
    test: 150
    skip: 0
    max_words: 40
  corrupt:
    variant: delete_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 1
    batch_size: 32
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    mixed_precision: false
  decode:
    p: 0.5
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: false
    block_cases: true
    block_inflections: false
    block_closed_class: false
    block_entities: true
    search: shared
    batch_size: 32
  pseudo_label:
    sources: 500
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 128
    min_score: 0.0
  self_supervise:
    epochs: 1
    batch_size: 16
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    mixed_precision: false
    reverse: true
    rounds: 1
  tagged_finetune:
    epochs: 1
    batch_size: 16
    lr: 0.0005
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 50
    mixed_precision: false
    untagged_share: 0.25
  evaluate:
    split: test
    judge: null
    judged: 150
    resamples: 1000
    decode: {}
    top_p: 0.95
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

# ParaNMT: statements, lower-cased and tokenised.
paranmt:
  seed: 0
  lang: en
  backbone: facebook/bart-base
  prepare:
    corpus: paranmt
    path: null
    column: null
    train: 3000
    dev: 150
    test: 300
    skip: 0
    max_words: 40
  corrupt:
    variant: no_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 1
    batch_size: 16
    lr: 0.0001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 200
    mixed_precision: true
  decode:
    p: 0.3
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: true
    block_cases: true
    block_inflections: false
    block_closed_class: true
    block_entities: true
    search: shared
    batch_size: 32
  pseudo_label:
    sources: 750
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 128
    min_score: 0.0
  self_supervise:
    epochs: 1
    batch_size: 16
    lr: 0.0001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 200
    mixed_precision: true
    reverse: true
    rounds: 3
  tagged_finetune:
    epochs: 1
    batch_size: 16
    lr: 0.00005
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 200
    mixed_precision: true
    untagged_share: 0.25
  evaluate:
    split: test
    judge: null
    judged: 300
    resamples: 1000
    decode: {}
    top_p: 0.95
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

# t5-small on QQP: the questions and models that the scripts in benchmarks/ use.
benchmark:
  seed: 0
  lang: en
  backbone: google-t5/t5-small
  prepare:
    corpus: qqp
    path: null
    column: null
    train: 10000
    dev: 300
    test: 300
    skip: 0
    max_words: 40
  corrupt:
    variant: delete_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 1
    batch_size: 32
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    mixed_precision: false
  decode:
    p: 0.5
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: false
    block_cases: true
    block_inflections: false
    block_closed_class: false
    block_entities: true
    search: shared
    batch_size: 32
  pseudo_label:
    sources: 2000
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 128
    min_score: 0.0
  self_supervise:
    epochs: 1
    batch_size: 32
    lr: 0.001
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 50
    mixed_precision: false
    reverse: true
    rounds: 1
  tagged_finetune:
    epochs: 1
    batch_size: 16
    lr: 0.0005
    warmup: 0.05
    dropout: false
    freeze_embeddings: true
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 50
    mixed_precision: false
    untagged_share: 0.25
  evaluate:
    split: test
    judge: facebook/bart-large-mnli
    judged: 200
    resamples: 1000
    decode: {}
    top_p: 0.95
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

# The papers' sizes, for a GPU. NOT RUN: these settings are validated, and no more.
paper:
  seed: 0
  lang: en
  backbone: google-t5/t5-base
  prepare:
    corpus: qqp
    path: null
    column: null
    train: 350000
    dev: 3000
    test: 20000
    skip: 0
    max_words: 40
  corrupt:
    variant: delete_shuffle
    deletion: 0.15
    spread: 0.15
  adapt:
    epochs: 3
    batch_size: 128
    lr: 0.0003
    warmup: 0.05
    dropout: true
    freeze_embeddings: false
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 1000
    mixed_precision: false
  decode:
    p: 0.5
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: false
    block_cases: true
    block_inflections: false
    block_closed_class: false
    block_entities: true
    search: shared
    batch_size: 128
  pseudo_label:
    sources: 350000
    pairs_per_source: 1
    rank: bert-ibleu
    precision: fp32
    shard_size: 1024
    min_score: 0.0
  self_supervise:
    epochs: 1
    batch_size: 128
    lr: 0.0003
    warmup: 0.05
    dropout: true
    freeze_embeddings: false
    lora_rank: 0
    smoothing: 0.0
    diversity: 0.0
    checkpoint_steps: 1000
    mixed_precision: false
    reverse: true
    rounds: 1
  tagged_finetune:
    epochs: 1
    batch_size: 128
    lr: 0.0001
    warmup: 0.05
    dropout: true
    freeze_embeddings: false
    lora_rank: 0
    smoothing: 0.1
    diversity: 0.3
    checkpoint_steps: 1000
    mixed_precision: false
    untagged_share: 0.25
  evaluate:
    split: test
    judge: facebook/bart-large-mnli
    judged: 2000
    resamples: 1000
    decode: {}
    top_p: 0.95
  scorers:
    bertscore: null
    ner: dslim/bert-base-NER
    entailment: cross-encoder/nli-deberta-v3-small
    fluency: distilbert/distilgpt2
  launch:
    processes: 1
    options: []

# Paper A's experiments; docs/experiments.md explains every key. This section is not a study.
experiments:
  data: data
  small: ablation
  main: qqp
  other: paranmt
  search:
    trials:
      - changes:
          backbone: facebook/bart-base
          prepare: {train: 1500}
          adapt: {lr: 0.0001, batch_size: 16, mixed_precision: true}
          self_supervise: {lr: 0.0001, mixed_precision: true}
      - {like: 1, changes: {corrupt: {variant: no_shuffle}}}
      - {like: 2, changes: {evaluate: {decode: {distinct: true}}}}
      - {like: 3, changes: {evaluate: {decode: {p: 0.3, block_closed_class: true}}}}
      - like: 4
        changes:
          decode: {p: 0.3, block_closed_class: true, distinct: true}
          pseudo_label: {sources: 750}
      - {like: 5, changes: {self_supervise: {rounds: 2}}}
      - {like: 6, changes: {evaluate: {decode: {dictionaries: 10, keep: 1}}}}
      - {like: 6, system: ta_ss_db_faithful, changes: {}}
      - {like: 4, system: ta_db, changes: {}}
      - {like: 9, system: ta_db, changes: {corrupt: {deletion: 0.05, spread: 0.05}}}
  seeds:
    seeds: [0, 1, 2]
  blocking:
    p: [0.0, 0.25, 0.5, 0.75, 1.0]
    dictionaries: [1, 2, 5, 10]
  grammar:
    sources: 100
  untrained:
    backbone: facebook/bart-base
    sources: 60
  metric:
    sources: 1000
  agreement:
    sources: 100
  ratings:
    study: starter
    items: 30
    filled: null
  baselines:
    changes: {}
    wordnet: null
    common_words: 252
    replacement: 0.2
  candidates:
    sources: 100
    counts: [1, 2, 5, 10, 20, 40]
  peers:
    sources: 150
  paper_recipe:
    changes:
      corrupt: {variant: delete_shuffle}
      decode: {p: 0.5, block_closed_class: false, distinct: false}
      pseudo_label: {sources: 3600}
      self_supervise: {rounds: 1}
  filtered:
    changes:
      pseudo_label: {rank: faithful, min_score: 0.6}
  decoder_only:
    sources: 200
    changes:
      backbone: HuggingFaceTB/SmolLM2-135M-Instruct
      prepare: {train: 2000}
      adapt: {lr: 0.0002}
      pseudo_label: {sources: 750}
      self_supervise: {lr: 0.0002, rounds: 2}

# Paper B's experiments; docs/experiments.md explains every key.
selective:
  seed: 0
  data: data
  pretrain:
    epochs: 1
    batch_size: 16
    lr: 0.001
    smoothing: 0.1
    diversity: 0.3
  finetune:
    epochs: 1
    batch_size: 16
    lr: 0.001
    smoothing: 0.1
    diversity: 0.3
  beams: 4
  evaluate:
    split: test
    judge: null
    judged: 100
    resamples: 1000
  scorers:
    bertscore: null
  launch:
    processes: 1
    options: []
  mscoco:
    backbone: google-t5/t5-small
    shared: 1000
    pairs: 2500
    with_entities: 200
    practice: 0.8
    every_sentence: true
    dev: 200
    test: 1000
    ner: dslim/bert-base-NER
  comqa:
    backbone: google-t5/t5-small
    shared: 1000
    pairs: 2000
    dev: 100
    test: 400
    ner: dslim/bert-base-NER-uncased
  parabank:
    backbone: google-t5/t5-small
    shared: 500
    pairs: 1200
    dev: 20
    test: 200
    ner: dslim/bert-base-NER
  qqp:
    backbone: google-t5/t5-small
    shared: 1000
    pairs: 2500
    dev: 200
    test: 300
    ner: dslim/bert-base-NER
  atec:
    backbone: google-t5/t5-small
    shared: 2000
    pairs: 2500
    dev: 100
    test: 300
    names: [花呗, 借呗, 蚂蚁, 支付宝, 余额宝, 淘宝, 天猫, 微信, 芝麻信用, 网商贷]
  substitute:
    sentences: 4000
    deletion: 0.15
    epochs: 1
    batch_size: 16
    lr: 0.001
    freeze_embeddings: false
  auto_tagger:
    model: google-bert/bert-base-uncased
    sentences: 4000
    epochs: 1
    batch_size: 16
    lr: 0.0001
  seeds:
    corpus: qqp
    seeds: [0, 1, 2]
  diversity:
    corpus: qqp
    w: [0.0, 0.3, 0.6]
  together:
    study: ablation
    sources: 200
    decode:
      p: 0.5
      dictionaries: 5
      beams: 4
      keep: 2

# What the labs and the explorer load, and a study that trains nothing: docs/teaching.md.
lab:
  seed: 0
  model: null
  small: google-t5/t5-small
  sources: 30
  decode:
    p: 0.5
    dictionaries: 5
    beams: 4
    keep: 2
    distinct: false
    block_cases: true
    block_inflections: false
    block_closed_class: false
  rank: bert-ibleu
  scorers:
    bertscore: null

# The judge that reports `acceptable`, and the checker that ranks; docs/judge.md explains every key.
judge:
  seed: 0
  data: data
  outputs:
    bundled: 150
    untrained_sources: 40
    untrained: facebook/bart-base
    decode: {p: 0.3, dictionaries: 3, keep: 1, distinct: true}
  examples:
    judge: 0.55
    checker: 0.33
    tatoeba: 3000
    by_rule: 9000
  judge:
    backbone: cross-encoder/nli-deberta-v3-base
    lora_rank: 24
    epochs: 2
    batch_size: 32
    lr: 0.0004
    mixed_precision: true
  checker:
    backbone: cross-encoder/nli-deberta-v3-xsmall
    lora_rank: 48
    epochs: 2
    batch_size: 32
    lr: 0.0005
    mixed_precision: true
  thresholds:
    pairs: 400
    for_good: 0.5
  rivals:
    pairs: 400
    judge: facebook/bart-large-mnli
  scorers:
    bertscore: null
  resamples: 1000

# A paraphraser for everyday text, as a small adapter; docs/model-card.md explains every key.
release:
  seed: 0
  data: data
  sources:
    dev: 24
    test: 75
    long: 20
  pairs:
    bold: 2400
    tatoeba: 300
    starter: 0
    # These two may not be redistributed, so weights that ship are never trained on them.
    qqp: 0
    parabank: 0
    max_words: 60
    max_self_bleu: 0.4
    entailment: 0.7
    human_score: 85
    span_share: 0.15
  backbones:
    pairs: 2000
    max_words: 20
    recipes:
      - {backbone: google/flan-t5-base, lora_rank: 16, lr: 0.0007, batch_size: 16, warmup: 0.1, mixed_precision: true}
      - {backbone: HuggingFaceTB/SmolLM2-360M-Instruct, lora_rank: 16, lr: 0.0007, batch_size: 16, warmup: 0.1, mixed_precision: true}
      - {backbone: HuggingFaceTB/SmolLM2-135M-Instruct, lora_rank: 16, lr: 0.001, batch_size: 16, warmup: 0.1, mixed_precision: true}
  train:
    backbone: HuggingFaceTB/SmolLM2-360M-Instruct
    lora_rank: 12
    epochs: 1
    batch_size: 16
    lr: 0.0007
    smoothing: 0.0
    diversity: 0.0
    mixed_precision: true
  train_labs: {backbone: google/flan-t5-base, lora_rank: 8, lr: 0.001, batch_size: 16, mixed_precision: true}
  self_training: {sources: 160, lr: 0.0002}
  dial:
    changes: [0.0, 0.25, 0.5, 0.75, 1.0]
  rivals:
    commit: aa4e60d
    untrained: null
    prompted: null
    prompt: "Paraphrase this sentence: "
  peers: {sources: 100}
  prompts:
    models:
      - model: HuggingFaceTB/SmolLM2-135M-Instruct
      - model: HuggingFaceTB/SmolLM2-360M-Instruct
      - model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    sources: 20
    decode: {dictionaries: 2, beams: 2, block_inflections: true, batch_size: 10}
  judge: facebook/bart-large-mnli
  scorers:
    bertscore: null
  launch:
    processes: 1
    options: []

# Whether `paralab augment` helps a classifier; docs/experiments.md explains every key.
augmentation:
  seed: 0
  data: data
  pool: 10
  judged: 200
  paraphrases:
    model: null
    n: 5
    change: 0.5
    keep_entities: true
  evaluate:
    split: test
    shots: [5, 10]
    draws: 5
    penalties: [0.3, 1.0, 3.0, 10.0]
    model: sentence-transformers/all-MiniLM-L6-v2
    resamples: 1000
