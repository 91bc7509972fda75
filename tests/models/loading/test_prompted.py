import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from models import small
from models.small import TEXTS, answers
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, T5GemmaConfig

import absa
from absa.models.classifier import ModelError
from absa.models.tokens.prompt import Prompt, PromptTokenizer
from helpers import example

LABELS = ["bad", "very good", "very bad", "mixed"]
CHAT = (
    "<s>user\n{{ messages[0].content | trim }}</s>{% if add_generation_prompt %}<s>bot\n{% endif %}"
)
TURNS = (
    "{%% for turn in messages %%}{%% if turn.role == 'user' %%}[INST] {{ turn.content }} [/INST]"
    "{%% else %%}{{ '%s' + turn.content }}</s>{%% endif %%}{%% endfor %%}"
    "{%% if add_generation_prompt %%}{{ '%s' }}{%% endif %%}"
)
WORDS = small.tokenizer("bytes", decoder=True)


def by_loss(model, words, prompt, space):
    """From the loss that transformers gives for each answer, which is a mean over its tokens."""
    start, scores = words.encode(prompt), []
    for label in LABELS:
        answer = words.encode(space + label, add_special_tokens=False)
        ids, targets = start, answer
        if not model.config.is_encoder_decoder:
            ids, targets = start + answer, [-100] * len(start) + answer
        with torch.no_grad():
            loss = model(input_ids=torch.tensor([ids]), labels=torch.tensor([targets])).loss
        scores.append(-loss * len(answer))
    return torch.stack(scores).double().log_softmax(0)


@pytest.mark.parametrize(
    ("architecture", "prompt", "template", "options", "rendered", "space"),
    [
        ("gpt2", 'Review: "{text}" It was ', None, {}, 'Review: "{}" It was', " "),
        ("llama", "{{a}} {text}\n", None, {}, "{{a}} {}\n", ""),
        ("llama", "Rate: {text}", CHAT, {}, "<s>user\nRate: {}</s><s>bot\n", ""),
        ("llama", "{text}:", CHAT, {"chat_template": False}, "{}:", " "),
        ("llama", "{text}", TURNS % (" ", ""), {}, "[INST] {} [/INST]", " "),
        ("llama", "{text}", TURNS % (" ", " "), {}, "[INST] {} [/INST]", " "),
        ("llama", "{text}", TURNS % ("", ""), {}, "[INST] {} [/INST]", ""),
        (
            "llama",
            "{text}",
            TURNS % ("bot<s>final: ", "bot"),
            {},
            "[INST] {} [/INST]bot<s>final:",
            " ",
        ),
        ("llama", "{text}", TURNS % ("bot:", "bot<s>"), {}, "[INST] {} [/INST]bot<s>", ""),
        ("t5", "Rate: {text}", None, {}, "Rate: {}", ""),
    ],
)
def test_a_label_is_as_likely_as_the_model_is_to_write_it(
    architecture, prompt, template, options, rendered, space, tmp_path
):
    seq2seq = architecture == "t5"
    model = small.network(architecture, AutoModelForSeq2SeqLM if seq2seq else AutoModelForCausalLM)
    words = small.tokenizer("bytes", decoder=not seq2seq, chat_template=template)
    loaded = absa.load(small.saved(tmp_path, model, words), prompt=prompt, labels=LABELS, **options)
    expected = [by_loss(model, words, rendered.format(text), space) for text in TEXTS]
    np.testing.assert_allclose(np.log(answers(loaded)), expected, atol=1e-3)
    probabilities, gradient = small.gradients(loaded.classifier)
    np.testing.assert_allclose(probabilities.log(), expected, atol=1e-3)
    real = small.batch_of(loaded.classifier).real
    assert gradient.any(dim=-1).equal(real)
    assert small.attention(loaded.classifier).gt(0).equal(real)


def spelt(ids):
    return "".join(WORDS.convert_ids_to_tokens(ids.tolist())).replace("Ġ", " ")


@given(
    st.lists(st.sampled_from(["don't", "tea", "!", ".", "soups", "好"]), min_size=1, max_size=9),
    st.sampled_from(["left", "right"]),
    st.sampled_from([14, 99]),
    st.integers(0, 99),
)
def test_the_prompt_is_never_hidden_or_cut(parts, side, limit, seed):
    """The tokenizer joins each quote to a stop beside it."""
    WORDS.truncation_side = side
    opinion = example(" ".join(parts), aspect="tea")
    prompt = Prompt('A "{text}" {aspect}:', WORDS, chat=False, continued=True)
    table = PromptTokenizer(prompt, limit).tokenize(opinion)
    masks = np.random.default_rng(seed).random((8, len(opinion.words))) < 0.6
    rows = table.rows(masks, "delete")
    assert rows.lengths.max() <= limit
    assert (table.seen.stop == len(opinion.words)) if side == "left" else (table.seen.start == 0)
    for ids, length, mask in zip(rows.ids, rows.lengths, masks, strict=True):
        text = spelt(ids[:length])
        assert text.startswith('A "')
        assert text.endswith('" tea:')
        if limit == 99:
            kept = "".join(np.array(opinion.words)[mask])
            assert text[3:-6].replace(" ", "") == "".join(WORDS.tokenize(kept))


@pytest.mark.parametrize(("side", "seen"), [("right", range(5)), ("left", range(3, 8))])
def test_a_long_text_leaves_room_for_the_prompt_and_the_answer(side, seen):
    model = small.network("gpt2", AutoModelForCausalLM, max_position_embeddings=8)
    words = small.tokenizer("bytes", decoder=True, truncation_side=side)
    loaded = absa.load(model, tokenizer=words, prompt="A {text}:", labels=["bad", "very good"])
    long = example("the tea we had at noon was great")
    assert loaded.classifier.words_seen(long) == seen
    expected = answers(loaded, [" ".join(long.words[word] for word in seen)])
    np.testing.assert_allclose(answers(loaded, [long.text]), expected)
    wordy = absa.load(model, tokenizer=words, prompt="ABCDEFGH {text}", labels=["bad", "good"])
    with pytest.raises(ModelError, match="fits beside the prompt"):
        wordy.classifier.words_seen(long)


@pytest.mark.parametrize(
    ("architecture", "options", "message"),
    [
        ("gpt2", {"prompt": "Review:"}, r"needs \{text\} once"),
        ("gpt2", {"prompt": "{text} {text}"}, r"needs \{text\} once"),
        ("gpt2", {"prompt": "{txet}"}, "Did you mean 'text'"),
        ("gpt2", {"prompt": "{text} }"}, "brace"),
        ("gpt2", {"prompt": None}, "give a language model a prompt"),
        ("gpt2", {"labels": None}, "two or more different labels"),
        ("gpt2", {"labels": ["very", "very good"]}, "would count for both"),
        ("gpt2", {"labels": ["bad", "bad", "good"]}, "repeat a name"),
        ("gpt2", {"question": "{aspect}"}, "question does not apply"),
        ("gpt2", {"chat_template": True}, "no chat template"),
        ("bert", {}, "does not write text"),
    ],
)
def test_a_mistake_is_named(architecture, options, message):
    model = small.network(architecture, AutoModelForCausalLM)
    with pytest.raises(absa.AbsaError, match=message):
        absa.load(model, tokenizer=WORDS, **{"prompt": "{text}:", "labels": LABELS} | options)


def encoder_decoder(architecture):
    if architecture == "bart":
        model = small.network("bart", AutoModelForSeq2SeqLM)
        model.generation_config.forced_bos_token_id = 0
        return model
    sizes = small.network("gemma2").config.to_dict() | {"head_dim": 8}
    config = T5GemmaConfig(encoder=sizes, decoder=sizes, vocab_size=400)
    return AutoModelForSeq2SeqLM.from_config(config).eval()


@pytest.mark.parametrize("architecture", ["bart", "t5gemma"])
def test_an_answer_follows_the_tokens_that_generate_starts_with(architecture, tmp_path):
    model, words, labels = encoder_decoder(architecture), small.tokenizer(), ["bad", "good"]
    loaded = absa.load(small.saved(tmp_path, model, words), prompt="{text}", labels=labels)
    for text, found in zip(TEXTS, answers(loaded), strict=True):
        written = model.generate(
            torch.tensor([words.encode(text)]),
            max_new_tokens=2,
            output_logits=True,
            return_dict_in_generate=True,
        )
        first_free = written.logits[1 if architecture == "bart" else 0]
        expected = first_free[0, words.convert_tokens_to_ids(labels)].softmax(-1)
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_tokens_that_are_added_later_are_followed_unless_they_respell_a_label():
    model = small.network("gpt2", AutoModelForCausalLM)
    words = small.tokenizer("bytes", decoder=True)
    loaded = absa.load(model, tokenizer=words, prompt="{text}:", labels=LABELS)
    answers(loaded, ["unheard"])
    words.add_tokens(["unheard"])
    expected = by_loss(model, words, "unheard:", " ")
    np.testing.assert_allclose(np.log(answers(loaded, ["unheard"])[0]), expected, atol=1e-3)
    words.add_tokens([" mixed"])
    with pytest.raises(absa.AbsaError, match="Load the model again"):
        answers(loaded)
