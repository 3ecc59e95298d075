"""Lays out a fuzzer's folder, and gives the command that runs it there."""

import random
from pathlib import Path

from .seeds import SEEDS, WORDS

BUILD = Path(__file__).resolve().parents[2] / "build" / "fuzz"
MOST_INPUT_BYTES = 1024


def prepare(target: str, folder: Path, program: str = "fuzz") -> list[str]:
    """The corpus grows in `folder`, and an input that fails is saved there."""
    corpus, dictionary = folder / "corpus", folder / "words"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target](random.Random(target))):
        (corpus / f"seed-{number}").write_bytes(seed)
    command = [str(BUILD / f"{program}_{target}"), str(corpus), f"-artifact_prefix={folder}/"]
    if target in WORDS:
        dictionary.write_text(
            "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in WORDS[target])
        )
        command.append(f"-dict={dictionary}")
    return [*command, f"-max_len={MOST_INPUT_BYTES}", "-print_final_stats=1", "-print_funcs=0"]
