"""The dependency rules, as a table. They adapt Qiu et al. 2011 to Universal Dependencies.

`h -rel-> d` says that d depends on h by that relation, or by a subtype of it. `o` is an opinion
head, `a` a noun, and any other letter any word; `o:VERB` asks for that part of speech too. Each
opinion head takes its aspect from the first rule that fits, the nearest if there are several.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str
    # Examples, with the aspect in brackets.
    english: str
    chinese: str


# fmt: off
RULES = (
    Rule("v -amod-> o; v -cop-> c; v -nsubj-> a", "the [oven] is a fine tool", "[这店]是好的选择"),
    Rule("o:VERB -obj-> a",                       "we love the [view]",        "喜欢这家[酒店]"),
    Rule("o -nsubj-> a",                          "the [tea] is bitter",       "[房间]很干净"),
    Rule("a -amod|acl-> o",                       "a sturdy [hinge]",          "干净的[房间]"),
    Rule("v -xcomp|ccomp|compound:ext-> o; v -nsubj-> a",
                                                  "the [bread] smells stale",  "[地板]擦得很亮"),
    Rule("o -obl|obj-> a",                        "pleased with the [price]",  "对[服务]满意"),
    Rule("v -advmod-> o; v -nsubj-> a",           "the [fan] runs well",       "[系统]稳定运行"),
    Rule("v -advmod-> o; v -obj-> a",             "it plays [films] well",     "顺利办理[入住]"),
    Rule("a:VERB -advmod-> o",                    "it [boots] well",           "快速[发货]"),
)
# fmt: on

# An opinion with no aspect yet takes that of an opinion that it is joined to by one of these,
# and a noun joined to an aspect shares its opinion unless it has its own.
JOINING_OPINIONS = ("conj", "parataxis")
JOINING_ASPECTS = ("conj",)
# An opinion that is left with no aspect is a group by itself if it is one of these.
STANDING_ALONE = ("ADJ", "VERB")

# What is added to an aspect's head. A modifier that is an opinion head never is.
ASPECT_PARTS = ("compound", "flat", "amod")
# In Chinese, where it touches the head.
ADJACENT_ASPECT_PARTS = ("nmod",)

# What is added to an opinion's head, and to those words in turn.
OPINION_PARTS = ("advmod", "compound:prt")
NEGATING = ("advmod", "det", "aux")
NEGATORS = {
    "not", "n't", "n’t", "never", "no", "hardly", "barely", "不", "没", "没有", "未", "无", "别",
}  # fmt: skip
# A negation reaches the next conjunct only across these.
NEGATED_CONJUNCTIONS = {"or", "nor", "或", "或者"}
DISCOURSE_ADVERBS = {
    "also", "however", "then", "though", "even", "just", "still", "now", "here", "there", "overall",
    "when", "where", "how", "as", "也", "都", "就", "还", "又", "才", "而", "却", "但", "但是",
}  # fmt: skip
# These count or point, and judge nothing.
NO_OPINIONS = {
    "other", "more", "many", "much", "less", "least", "little", "few", "several", "whole", "first",
    "last", "next", "same", "such", "certain", "only", "own", "due", "real", "able", "definitely",
    "东西", "其实", "当然", "绝对", "知道",
}  # fmt: skip
# An adjective outside the lexicon, or a Chinese stative verb, is an opinion when it is graded.
DEGREE_ADVERBS = {
    "very", "too", "so", "really", "quite", "rather", "extremely", "super", "pretty", "most",
    "很", "太", "非常", "有点", "有点儿", "挺", "比较", "特别", "真", "蛮",
    "超", "超级", "十分", "相当", "最",
}  # fmt: skip
