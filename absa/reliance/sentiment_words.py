"""Whether an English word can carry sentiment, by the lexicons and by its stem."""

from absa.asw.lexicon import opinion_words

# Reviews judge with these, and the lexicons lack them. The list is model-written.
_IN_REVIEWS = """
    absorbing affordable amateurish atrocious attentive bargain believable bland bloated
    breathtaking buggy bulky captivating charismatic cheesy chewy chore classy cliche cliché clunky
    coherent comfy contrived convoluted corny courteous cozy cramped creamy cringe crisp crowded
    deft dependable derivative drab drag drivel durable dud effortless engrossing enthralling
    exquisite faulty flat flavorful flimsy fluff forgettable formulaic garbage gem glitch greasy
    gripping grubby hackneyed haunting headache heartwarming hilarious humdrum immaculate
    implausible inane incoherent inedible inept insightful insipid intuitive juicy junk lackluster
    lacklustre laggy laughable leak lifeless lightweight ludicrous lukewarm luminous marvellous
    masterful meandering mediocre mesmerizing mindless mouldy moldy mundane mushy must-see
    nonsensical nuanced overcooked overlong overpriced overrated plodding poignant pointless
    polished predictable preposterous pretentious pricey prompt quirky recommend refreshing refund
    reliable repetitive responsive ripoff rip-off riveting roomy rot rotten rubbery rubbish salty
    shallow shoddy skip sleek sloppy sluggish smelly snappy soggy solid spacious speedy spotless
    stale stellar stilted sturdy stylish sublime subpar subtle tacky tasteless tasty tedious
    timeless tiresome top-notch touching trash trite turgid underrated underwhelming uneven
    unforgettable unfunny unmissable unwatchable uplifting usable vapid vivid watery well-done
    wooden worthwhile wretched yawn
"""
_OWN = frozenset(_IN_REVIEWS.split())
_ENDINGS = ("s", "es", "ed", "ing", "ingly", "ly", "ily", "ness", "ier", "iest", "est", "less")


def can_carry_sentiment(word: str) -> bool:
    """Of a word in lower case: "ugliest" can, as "ugly" does, and so can "ill-conceived"."""
    forms = {word, *word.split("-")}
    forms |= {form.removeprefix(prefix) for form in forms for prefix in ("un", "dis")}
    for stem in [form.removesuffix(e) for form in forms for e in _ENDINGS if form.endswith(e)]:
        if len(stem) >= 4 or word.endswith(("ier", "iest")):
            forms |= {stem, stem + "e", stem + "y", stem[:-1] if stem[-1:] == stem[-2:-1] else stem}
    return any(form in opinion_words("en") or form in _OWN for form in forms)
