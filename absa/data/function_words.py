"""Function words, which agreement with human rationales does not count."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from absa.data.corpora.conllu import read_conllu

_CLOSED_TAGS = {"ADP", "AUX", "CCONJ", "SCONJ", "DET", "PRON", "PART", "NUM", "PUNCT", "SYM"}
_CLOSED_CLASSES = {
    "determiners": """a an the this that these those each every either neither another some any no
        all both half such what which whose whatever whichever""",
    "pronouns": """i me my mine myself you your yours yourself yourselves he him his himself she
        her hers herself it its itself we us our ours ourselves they them their theirs themselves
        who whom whoever there somebody someone something anybody anyone anything everybody
        everyone everything nobody none nothing""",
    "adpositions": """aboard about above across after against along alongside amid among around as
        at before behind below beneath beside besides between beyond by despite down during except
        for from in inside into like near of off on onto out outside over past per since than
        through throughout till to toward towards under underneath unlike until up upon versus via
        with within without""",
    "conjunctions": """and or but nor yet so plus although because if once though unless when
        whenever where whereas wherever whether while how why""",
    "auxiliaries": """be am is are was were been being have has had having do does did will would
        shall should can cannot could may might must ought ca wo sha ai 's 're 'm 've 'd 'll""",
    "particles": "not n't",
    "numerals": """zero one two three four five six seven eight nine ten eleven twelve thirteen
        fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
        eighty ninety hundred thousand million billion""",
}


def closed_class_words(vocabulary: Iterable[str]) -> set[str]:
    """The English closed classes, with the vocabulary's numbers, punctuation and symbols."""
    listed = {word for words in _CLOSED_CLASSES.values() for word in words.split()}
    curly = {word.replace("'", "’") for word in listed}
    return listed | curly | {word for word in vocabulary if not any(map(str.isalpha, word))}


def treebank_words(paths: Sequence[Path]) -> set[str]:
    """Every form that CoNLL-U treebanks tag with a closed class even once, in lower case."""
    sentences = (sentence for path in paths for sentence in read_conllu(path, trees=False))
    nodes = (node for sentence in sentences for node in sentence.nodes)
    return {node.form.lower() for node in nodes if node.upos in _CLOSED_TAGS}
