"""This table has the dependency rules. They adapt Qiu et al. 2011 to Universal Dependencies.

`h -rel-> d` says that d depends on h by that relation, or by a subtype of it. `o` is an opinion
head, `a` a noun, and any other letter any word; `o:VERB` asks for that part of speech too. Each
opinion head takes its aspect from the first rule that fits, the nearest if there are several.
"""

from typing import NamedTuple

from absa.data.words import APOSTROPHES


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
    Rule("v -obj-> o:ADJ; v -nsubj-> a",          "the [soup] tastes fine",    "[价格]不算贵"),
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
# A negator hangs from the word that it negates by one of these, or from its adverb or auxiliary.
NEGATING = ("advmod", "aux", "cop", "det", "case", "cc", "nsubj")
NEGATORS = {
    *(f"n{mark}t" for mark in APOSTROPHES),
    "not", "nt", "never", "no", "hardly", "barely", "scarcely", "neither", "nor",
    "none", "nothing", "without", "cannot", "cant", "wont", "aint", "dont", "doesnt", "didnt",
    "isnt", "arent", "wasnt", "werent", "hasnt", "havent", "couldnt", "wouldnt", "shouldnt",
    "不", "没", "没有", "未", "无", "别", "非",
    # Treebanks and segmenters differ on whether these are one word or two.
    "不是", "并非", "并不", "绝不", "毫不", "毫无", "从不", "从未", "不再", "不会", "不能", "不算",
    "算不上", "谈不上", "说不上", "不太", "不很", "不够", "不怎么", "没什么", "没那么", "不觉得",
}  # fmt: skip
# The negation of a word reaches down these: "not a good idea", "does n't taste fresh".
NEGATION_PASSES = ("amod", "acl", "advmod", "xcomp", "compound:ext")
# And down to the object or clause of a negator, or of these verbs: "do n't think it is clean".
COMPLEMENTS = ("obj", "ccomp")
NEGATION_RAISING = {
    "think", "thought", "believe", "feel", "felt", "find", "found", "say", "call", "consider",
    "have", "has", "had", "get", "got", "是", "有", "算", "觉得", "认为", "感觉", "感到",
}  # fmt: skip
# It reaches the next conjunct only across these.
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
    "超", "超级", "十分", "相当", "最", "较", "极", "不太", "不很",
}  # fmt: skip
# These grade an adjective, but go with any verb too.
COMPARING_ADVERBS = {"那么", "这么", "怎么", "更", "够"}
# A negator counts whatever the parse says if only these stand between it and the opinion.
AFTER_NEGATORS = DEGREE_ADVERBS | COMPARING_ADVERBS | {
    "that", "as", "all", "at", "even", "a", "an", "the", "是", "有", "算", "什么",
}  # fmt: skip
# Chinese adjectives of one character. Parsers often tag them as verbs, and segmenters often join
# them with an adverb, into a word that no lexicon has: 很差, 太贵了, 不大.
SHORT_ADJECTIVES = (
    "好差棒烂糟赞贵值脏吵旧新破慢快大小高低远香臭冷热软硬厚薄暗亮窄挤乱难强弱"
    "爽帅美丑淡咸甜重轻短潮够"
)
JOINED_ADVERBS = "很太挺真蛮超最较极更还不"
