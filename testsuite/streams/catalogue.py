"""The guest's instructions, as forms.c lists them, and random streams of them."""

import random
from dataclasses import dataclass, field

MIN_LENGTH, MAX_LENGTH = 2, 40

# How often each kind is drawn.  "status" is any form that reads state which is not a register.
KIND_WEIGHTS = {
    "site": 8, "call": 3, "constant": 4, "shift": 4, "extension": 3, "splat": 2,
    "vector": 2, "branch": 2, "condition": 1, "status": 2, "memory": 0.5, "other": 2, "setup": 1,
}  # fmt: skip


@dataclass(frozen=True)
class Variant:
    code: str
    reads: frozenset[int]
    writes: frozenset[int]


Form = list[Variant]


@dataclass
class Mode:
    words: str  # as the emulator takes it
    forms: dict[str, list[Form]] = field(default_factory=dict)  # by kind, the simplest first


@dataclass(frozen=True)
class Stream:
    seed: int  # of the registers and memory
    mode: str
    codes: tuple[str, ...]

    def line(self) -> str:
        return f"stream {self.seed} {self.mode} {' '.join(self.codes)}\n"


class Catalogue:
    def __init__(self, text: str) -> None:
        self.preamble = ""  # what the emulator must read before any stream
        self.modes: list[Mode] = []
        self.registers: set[int] = set()
        form: Form = []
        setups: list[Form] = []
        for line in text.splitlines():
            word, _, rest = line.partition(" ")
            if word == "variant":
                inputs, outputs = rest.split(">")
                code, *reads = inputs.split()
                form.append(Variant(code, frozenset(map(int, reads)), frozenset(map(int, outputs.split()))))
            elif word == "form":
                form = []
                self.modes[-1].forms.setdefault(rest, []).append(form)
            elif word == "setups":
                setups = [[Variant(code, frozenset(), frozenset())] for code in rest.split()]
            elif word == "mode":
                self.modes.append(Mode(rest))
            else:
                self.preamble += line + "\n"
                self.registers |= set(map(int, rest.split())) if word == "registers" else set()
        for mode in self.modes:
            mode.forms["setup"] = list(setups)

    def calls(self) -> list[Stream]:
        """Each form that calls a helper, alone."""
        return [
            Stream(0, mode.words, (form[0].code,))
            for mode in self.modes
            for form in mode.forms.get("call", []) + mode.forms.get("site", [])
        ]

    def finish(self, unusable: set[Stream]) -> None:
        """Drops the forms whose streams those are, and the modes that then reach no emitter."""
        for mode in self.modes:
            for forms in mode.forms.values():
                forms[:] = [form for form in forms if Stream(0, mode.words, (form[0].code,)) not in unusable]
            every = [form for kind, forms in mode.forms.items() for form in forms if kind != "memory"]
            mode.forms["status"] = [form for form in every if form[0].reads - self.registers and form[0].writes & self.registers]
            mode.forms = {kind: forms for kind, forms in mode.forms.items() if forms}
        self.modes = [mode for mode in self.modes if "site" in mode.forms]

    def make_stream(self, rng: random.Random) -> Stream:
        mode = self.modes[0] if rng.random() < 0.5 else rng.choice(self.modes)
        palette = make_palette(mode, rng)
        length = rng.randint(MIN_LENGTH, rng.choice((8, 16, MAX_LENGTH)))
        forms = rng.choices(palette, k=length)
        forms[rng.randrange(length)] = palette[0]
        if "status" in mode.forms and length > MIN_LENGTH and rng.random() < 0.3:
            forms[-1] = rng.choice(mode.forms["status"])
        return Stream(rng.getrandbits(31), mode.words, chain(forms, self.registers, rng))


def make_palette(mode: Mode, rng: random.Random) -> list[Form]:
    """A few forms, of which the first has an emitter.

    A fault needs several particular instructions together.  That is far likelier when each stream
    repeats a few forms, from a few kinds, than when it draws from all."""
    kinds = rng.choices(list(mode.forms), [KIND_WEIGHTS[kind] for kind in mode.forms], k=rng.randint(2, 8))
    palette = [rng.choice(mode.forms["site"])]
    for kind in rng.choices(kinds, k=rng.randint(3, 16)):
        forms = mode.forms[kind]
        bias = 1 if kind in ("site", "call") else rng.choice((1, 4))  # toward the simplest
        palette.append(forms[int(len(forms) * rng.random() ** bias)])
    return palette


def chain(forms: list[Form], registers: set[int], rng: random.Random) -> tuple[str, ...]:
    """Chooses variants that mostly read a register that was just written, or else overwrite one just read."""
    codes = []
    last = before = Variant("", frozenset(), frozenset())
    for form in forms:
        candidates = rng.choices(form, k=rng.choice((1, 6, 6)))
        written, read = (last.writes & registers) or (before.writes & registers), last.reads & registers
        chosen = (
            next((variant for variant in candidates if variant.reads & written), None)
            or next((variant for variant in candidates if variant.writes & read), None)
            or candidates[0]
        )
        before, last = last, chosen
        codes.append(chosen.code)
    return tuple(codes)
