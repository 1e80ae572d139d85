"""One decoder step for a tree of prefixes, with the model's own layers."""

from typing import Any, Protocol

import torch
from torch import Tensor

from paralab.decoding.prefix_tree import PrefixTree
from paralab.models.backbone import Backbone, Rows
from paralab.models.loading import padded_inputs


class Stepper(Protocol):
    def __init__(self, backbone: Backbone, sources: Rows) -> None:
        """Read the sources."""

    def step(self, sentences: Tensor, parents: Tensor, tokens: Tensor) -> Tensor:
        """Extend row `parents[i]` of the last step by `tokens[i]`. Returns the rows' states."""

    def logits(self, states: Tensor) -> Tensor:
        """[rows, vocabulary], for some of the states."""


def _plant(backbone: Backbone, sources: Rows, projections: list[Any], heads: int) -> PrefixTree:
    """Encode each source, and project its cross-attention keys and values, once."""
    inputs = padded_inputs(sources, backbone.vocabulary.pad, backbone.model.device)
    encoded = backbone.model.get_encoder()(**inputs).last_hidden_state
    memory = [
        torch.stack([linear(encoded).unflatten(-1, (heads, -1)).transpose(1, 2) for linear in pair])
        for pair in projections
    ]
    return PrefixTree(memory, inputs["attention_mask"])


class T5Stepper:
    def __init__(self, backbone: Backbone, sources: Rows) -> None:
        self.model = model = backbone.model
        crossings = [block.layer[1].EncDecAttention for block in model.decoder.block]
        pairs = [(crossing.k, crossing.v) for crossing in crossings]
        self.tree = _plant(backbone, sources, pairs, model.config.num_heads)

    def step(self, sentences: Tensor, parents: Tensor, tokens: Tensor) -> Tensor:
        decoder, tree = self.model.decoder, self.tree
        tree.grow(sentences, parents)
        first = decoder.block[0].layer[0].SelfAttention
        tree.add_position_bias(first.compute_bias(1, tree.depth + 1, None, tree.depth)[0, :, 0])
        x = decoder.embed_tokens(tokens)
        for i, block in enumerate(decoder.block):
            own, cross, feed_forward = block.layer
            h, a = own.layer_norm(x), own.SelfAttention
            x = x + a.o(tree.attend_to_prefix(i, a.q(h), a.k(h), a.v(h), scale=1.0))
            h, a = cross.layer_norm(x), cross.EncDecAttention
            x = feed_forward(x + a.o(tree.attend_to_source(i, a.q(h), scale=1.0)))
        x = decoder.final_layer_norm(x)
        return x * self.model.config.d_model**-0.5 if self.model.config.scale_decoder_outputs else x

    def logits(self, states: Tensor) -> Tensor:
        return self.model.lm_head(states)


class BartStepper:
    """BART normalises after each sublayer; mBART before it, and once more at the end."""

    def __init__(self, backbone: Backbone, sources: Rows) -> None:
        self.model = model = backbone.model
        self.decoder = model.model.decoder
        self.norm_first = model.config.model_type == "mbart"
        pairs = [(one.encoder_attn.k_proj, one.encoder_attn.v_proj) for one in self.decoder.layers]
        self.tree = _plant(backbone, sources, pairs, model.config.decoder_attention_heads)

    def step(self, sentences: Tensor, parents: Tensor, tokens: Tensor) -> Tensor:
        decoder, tree = self.decoder, self.tree
        tree.grow(sentences, parents)
        position = decoder.embed_positions.weight[tree.depth + decoder.embed_positions.offset]
        x = decoder.layernorm_embedding(decoder.embed_tokens(tokens) + position)
        for i, layer in enumerate(decoder.layers):
            a, norm = layer.self_attn, layer.self_attn_layer_norm
            h = self._before(x, norm)
            h = tree.attend_to_prefix(i, a.q_proj(h), a.k_proj(h), a.v_proj(h), a.scaling)
            x = self._after(x + a.out_proj(h), norm)
            a, norm = layer.encoder_attn, layer.encoder_attn_layer_norm
            h = tree.attend_to_source(i, a.q_proj(self._before(x, norm)), a.scaling)
            x = self._after(x + a.out_proj(h), norm)
            h = layer.activation_fn(layer.fc1(self._before(x, layer.final_layer_norm)))
            x = self._after(x + layer.fc2(h), layer.final_layer_norm)
        return decoder.layer_norm(x) if self.norm_first else x

    def logits(self, states: Tensor) -> Tensor:
        return self.model.lm_head(states).add_(self.model.final_logits_bias)

    def _before(self, x: Tensor, norm: Any) -> Tensor:
        return norm(x) if self.norm_first else x

    def _after(self, x: Tensor, norm: Any) -> Tensor:
        return x if self.norm_first else norm(x)


class _Prompted:
    """A decoder-only model runs each prompt once, and the start that they share once for all."""

    def __init__(self, backbone: Backbone, sources: Rows) -> None:
        self.model, self.body = backbone.model, backbone.model.base_model
        inputs = padded_inputs(sources, backbone.vocabulary.pad, self.model.device)
        ids, mask = inputs["input_ids"], inputs["attention_mask"]
        shared = int((ids == ids[0]).all(0)[: min(map(len, sources)) - 1].cumprod(0).sum())
        cache = self.body(ids[:1, :shared], use_cache=True).cache if shared else None
        if cache is not None:
            cache.batch_repeat_interleave(len(sources))
        cache = self.body(ids[:, shared:], cache=cache, use_cache=True).cache
        memory = [torch.stack([layer.keys, layer.values]) for layer in cache.layers]
        self.tree, self.lengths = PrefixTree(memory, mask, is_prompt=True), mask.sum(1)

    def _grow(self, sentences: Tensor, parents: Tensor) -> Tensor:
        """Returns the new rows' positions."""
        self.tree.grow(sentences, parents)
        return self.lengths[sentences] + self.tree.depth

    def logits(self, states: Tensor) -> Tensor:
        return self.model.lm_head(states)


class Gpt2Stepper(_Prompted):
    def step(self, sentences: Tensor, parents: Tensor, tokens: Tensor) -> Tensor:
        x = self.body.wte(tokens) + self.body.wpe(self._grow(sentences, parents))
        for i, block in enumerate(self.body.h):
            a = block.attn
            q, k, v = a.c_attn(block.ln_1(x)).chunk(3, -1)
            x = x + a.c_proj(self.tree.attend_to_prefix(i, q, k, v, a.scaling))
            x = x + block.mlp(block.ln_2(x))
        return self.body.ln_f(x)


class LlamaStepper(_Prompted):
    def step(self, sentences: Tensor, parents: Tensor, tokens: Tensor) -> Tensor:
        x = self.body.embed_tokens(tokens)
        cos, sin = self.body.rotary_emb(x, self._grow(sentences, parents)[:, None])
        half = cos.shape[-1] // 2
        sin = torch.cat([-sin[..., :half], sin[..., half:]], -1)

        def turned(rows: Tensor) -> Tensor:
            heads = rows.view(len(rows), -1, 2 * half)
            return torch.addcmul(heads * cos, heads.roll(half, -1), sin).flatten(1)

        for i, layer in enumerate(self.body.layers):
            h, a = layer.input_layernorm(x), layer.self_attn
            q, k, v = turned(a.q_proj(h)), turned(a.k_proj(h)), a.v_proj(h)
            x = x + a.o_proj(self.tree.attend_to_prefix(i, q, k, v, a.scaling))
            x = x + layer.mlp(layer.post_attention_layernorm(x))
        return self.body.norm(x)


class AnyStepper:
    """Any other architecture, with transformers' own cache. Slower, but it obeys spans."""

    def __init__(self, backbone: Backbone, sources: Rows) -> None:
        self.backbone, self.sources, self.cache = backbone, sources, None
        self.prefixes: Rows = [[] for _ in sources]
        if not backbone.vocabulary.decoder_only:
            inputs = padded_inputs(sources, backbone.vocabulary.pad, backbone.model.device)
            self.encoded = backbone.model.get_encoder()(**inputs).last_hidden_state

    def step(self, sentences: Tensor, parents: Tensor, tokens: Tensor) -> Tensor:
        moves = zip(parents.tolist(), tokens.tolist(), strict=True)
        self.prefixes = [[*self.prefixes[parent], token] for parent, token in moves]
        # One more row holds the padding at its first width, after the longest source has finished.
        sources = [*(self.sources[s] for s in sentences.tolist()), max(self.sources, key=len)]
        inputs: dict[str, Any] = self.backbone.inputs(sources, [*self.prefixes, self.prefixes[0]])
        for key, rows in inputs.items():
            is_cached = self.cache is not None and key != "attention_mask"
            inputs[key] = rows[:-1, -1:] if is_cached else rows[:-1]
        if not self.backbone.vocabulary.decoder_only:
            inputs |= {"input_ids": None, "encoder_outputs": (self.encoded[sentences],)}
        if self.cache is not None:
            self.cache.reorder_cache(parents)
        output = self.backbone.model(**inputs, cache=self.cache, use_cache=True)
        self.cache = output.get("cache")
        return output.logits[:, -1]

    def logits(self, states: Tensor) -> Tensor:
        return states


STEPPERS: dict[str, type[Stepper]] = {
    "t5": T5Stepper,
    "bart": BartStepper,
    "mbart": BartStepper,
    "gpt2": Gpt2Stepper,
    "llama": LlamaStepper,
}


def begin(backbone: Backbone, sources: Rows) -> Stepper:
    """A stepper with a row for each source, which has read all of the prompt but its last token."""
    stepper = STEPPERS.get(backbone.model.config.model_type, AnyStepper)(backbone, sources)
    everyone = torch.arange(len(sources), device=backbone.model.device)
    for token in backbone.vocabulary.prompt[:-1]:
        stepper.step(everyone, everyone, torch.full_like(everyone, token))
    return stepper
