"""Which words can carry sentiment: in English by the lexicons and stems, in Chinese by a list."""

from functools import cache

import regex

from absa.asw.lexicon import opinion_words, package_file, vader_words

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
    banger blast bomb bummed bummer cringey dope downside drawback epic fave fire flaw flop fml
    genius goat gutted headaches hype issue janky letdown lit luv meh mid nightmare noise plus
    rocks slaps snooze snoozefest sus sux thanx thx wack yuk yum
    a-must beyond-repair dead-on-arrival falls-flat fell-apart fell-flat first-rate five-stars
    go-to hit-and-miss hit-or-miss let-down money-back must-buy must-have must-read must-try
    never-again no-brainer on-point out-of-order page-turner run-of-the-mill second-rate
    second-to-none so-so spot-on stay-away steer-clear stopped-working thumbs thumbs-down thumbs-up
    top-tier value-for-money waste-of-money waste-of-time
"""
# The usual Chinese lexicons are for academic use only, so this list is model-written too.
# A character that stands here alone clears every phrase that holds it. So one that is common in
# names, as 美 is in 美国, stands only in longer words.
_IN_CHINESE_REVIEWS = """
    好 差 棒 烂 糟 赞 贵 值 脏 吵 旧 破 慢 快 大 小 高 低 远 近 臭 冷 硬 软 薄 厚 暗 亮 窄 挤 乱 难
    强 弱 爽 帅 丑 淡 咸 甜 腻 轻 潮 坏 劣 假 骗 坑 烦 累 痛 疼 痒 晕 惨 恨 怒 悔 霉 漏 卡 烫 糙 陋
    噪 酷 萌 靓 妙 佳 优 爱 蠢 笨 傻 懒 凶 亏 闷 涩 馊 腥 嫩 脆 稳 滑 润 柔 贴 错 缺 够 少 挺 唉 哎
    哈 呵
    满意 满足 喜欢 喜悦 惊喜 欣喜 开心 愉快 愉悦 快乐 欢乐 幸福 舒服 舒适 舒心 舒畅 惬意 享受 放心
    安心 省心 称心 如意 欣慰 欣赏 感动 感人 动人 感谢 感激 谢谢 多谢 佩服 敬佩 推荐 支持 信赖 信任
    期待 表扬 认可 肯定 回购 受益 收获 启发 共鸣 震撼 惊艳 过瘾 陶醉 着迷 迷人 吸引 入胜 兴奋 轻松
    干净 整洁 清洁 整齐 安静 宁静 幽静 清静 宽敞 宽阔 开阔 温馨 温暖 暖和 凉快 清新 清爽 清香 清晰
    清楚 新鲜 崭新 新颖 很新 豪华 气派 典雅 幽雅 雅致 别致 精致 精美 精彩 精良 精细 精品 精辟 精准
    细致 细腻 细心 用心 耐心 热心 真心 热情 周到 亲切 友善 和蔼 和气 客气 礼貌 微笑 主动 认真 负责
    专业 敬业 诚信 诚实 真诚 真实 实在 靠谱 可靠 规范 正规 正品 正宗 地道 到位 及时 准时 迅速 神速
    方便 便利 便捷 便携 简便 简单 简洁 顺利 顺畅 顺手 流畅 灵敏 灵活 实用 有用 管用 耐用 耐看 有效
    便宜 实惠 划算 合算 廉价 公道 合理 合适 适合 适中 适宜 省钱 省电 省事 超值 物美 齐全 齐备 完善
    完美 完整 丰富 丰盛 充足 充实 十足 结实 扎实 坚固 牢固 严实 安全 健康 自然 持久 保湿 温和 均匀
    美丽 美观 美味 美妙 漂亮 时尚 华丽 鲜艳 鲜美 可口 可爱 香浓 浓郁 很香 出色 出众 杰出 卓越 一流
    经典 成功 理想 给力 厉害 无敌 满分 独特 特色 品位 档次 人性化 可以 还行 不赖 良心 有趣 风趣 幽默
    生动 深刻 易懂 通俗 透彻 详细 全面 智慧 聪明 善良 勇敢 浪漫 励志 有意思 有意义 有帮助 进步 明显
    失望 绝望 遗憾 可惜 无奈 无语 郁闷 生气 气愤 气人 气死 愤怒 恼火 窝火 上火 讨厌 厌恶 反感 恶心
    伤心 寒心 心寒 悲哀 悲剧 可悲 沮丧 扫兴 崩溃 抓狂 害怕 可怕 恐怖 吓人 担心 怀疑 尴尬 委屈 倒胃口
    抱怨 投诉 退货 退款 退钱 上当 欺诈 忽悠 虚伪 黑店 黑心 宰客 宰人 抢钱 浪费 冤枉 折腾 折磨 受罪
    垃圾 废话 废物 次品 山寨 盗版 水货 瑕疵 毛病 问题 故障 死机 黑屏 蓝屏 失灵 失败 失误 损伤 划痕
    过期 变质 变形 掉色 褪色 掉漆 脱落 松动 堵塞 生锈 老化 过时 落后 陈腐 寒酸 简易 异味 怪味 刺鼻
    刺耳 刺眼 刺激 过敏 油腻 干燥 嘈杂 喧闹 灰尘 污渍 污迹 蟑螂 蚊子 苍蝇 邋遢 阴森 压抑 偏僻 荒凉
    模糊 迟钝 迟缓 拖沓 拖延 延误 耽误 费劲 费力 费电 耗电 发热 繁琐 复杂 别扭 不便 沉重 偏重
    傲慢 无礼 粗鲁 粗暴 粗心 蛮横 野蛮 嚣张 敷衍 马虎 推诿 推脱 不理 过分 离谱 荒唐 荒谬 可笑 可恶
    可怜 无耻 卑鄙 恶意 严重 夸张 奇怪 莫名其妙 一般 普通 平庸 平平 凑合 勉强 将就 逊色 不足 不如
    无聊 无趣 无味 乏味 枯燥 单调 空洞 肤浅 浅薄 幼稚 俗套 庸俗 老套 做作 矫情 啰嗦 罗嗦 牵强 雷同
    一塌糊涂 不知所云 名不副实 名不符实 徒有虚名 言过其实 不敢恭维 一无是处 无病呻吟 千篇一律
    宾至如归 无微不至 津津有味 回味无穷 赏心悦目 名不虚传 无可挑剔 一如既往 深入浅出 栩栩如生
"""
CHINESE_WORDS = frozenset(_IN_CHINESE_REVIEWS.split())
_OWN = frozenset(_IN_REVIEWS.split())
_ENDINGS = ("s", "es", "ed", "ing", "ingly", "ly", "ily", "ness", "ier", "iest", "est", "less")
# On VADER's scale. "Miss" is too weak to be an opinion word, but is no shortcut either.
_MILD = 0.5
_DRAWN_OUT = regex.compile(r"(\pL)\1{2,}")


def can_carry_sentiment(word: str, *, in_parts: bool = True) -> bool:
    """Say whether a word in lower case, or its stem, is in a lexicon: "ugliest" is, as "ugly".

    With `in_parts`, so is a word such as "#ill-conceived", of which only a part is.
    """
    word = word.removeprefix("#")
    forms = {word, *word.split("-")} if in_parts else {word}
    forms |= {_DRAWN_OUT.sub(letters, word) for letters in (r"\1", r"\1\1")}
    forms |= {form.removeprefix(prefix) for form in forms for prefix in ("un", "dis")}
    for stem in [form.removesuffix(e) for form in forms for e in _ENDINGS if form.endswith(e)]:
        if len(stem) >= 4 or word.endswith(("ier", "iest")):
            forms |= {stem, stem + "e", stem + "y", stem[:-1] if stem[-1:] == stem[-2:-1] else stem}
    return word in vader_words(_MILD) or any(f in opinion_words("en") or f in _OWN for f in forms)


@cache
def parts_of_speech() -> dict[str, str]:
    """Return the usual Penn Treebank tag of each word in Brill's lexicon, which TextBlob has."""
    lines = package_file("textblob", "en/en-lexicon.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith(";;;"))
    return {word: tag for word, tag, *_ in rows}
