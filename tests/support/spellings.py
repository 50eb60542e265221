"""Ways in which a code reaches a field: through a keyboard, and within a message."""

SITE = "https://days.example:8000"


def digits_from(zero):
    return lambda code: code.translate({ord("0") + n: ord(zero) + n for n in range(10)})


def full_width(code):
    return "".join(chr(ord(c) + 0xFEE0) for c in code)


KEYBOARDS = [
    *(str, str.lower, full_width, *map(digits_from, "٠۰०๐")),
    *(lambda code, dash=dash: code.replace("-", dash) for dash in "ーｰ‐‑–—−ـ_. \u00a0\u3000"),
    lambda code: full_width(code.lower()).replace("－", "ー"),
    lambda code: f"\u2066{code[:2]}\u200b{code[2:]}\u2069\u200f",
    lambda code: code.translate(str.maketrans("CHKMPTX", "СНКМРТХ")),
]
MESSAGES = [
    *("{}", " {}\r\n", "join my room {}", "HURRY up! room {}", "CHECK this: {}", "“{}”.", "*{}*"),
    *(
        "I am STUCK, use {} at 15:45",
        "{} hurry",
        "部屋は{}です",
        "房间号：{}，快来",
        "الرمز {} هيا",
    ),
    *("déjà là ? {} !", f"Go to {SITE}/join and enter {{}}", f"{SITE}/ code {{}}"),
]
